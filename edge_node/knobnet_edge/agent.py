"""The running board: opens the hardware, polls it, and chooses what the screen says."""

import logging
import threading
import time
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Self

from knobnet_edge.actuators import Actuators
from knobnet_edge.hardware import Hardware
from knobnet_edge.midi import MidiController
from knobnet_edge.parts import Encoder, MidiKnob
from knobnet_edge.pins import PinButton, PinEncoder
from knobnet_edge.pots import Pots
from knobnet_edge.sensors import Sensors
from knobnet_edge.service_client import ServiceClient
from knobnet_edge.signals import exit_on_signals
from knobnet_edge.sources import FunctionKnob, Screen, Source
from knobnet_shared.messages import Status
from knobnet_shared.settings import Login

log = logging.getLogger(__name__)

POLL_SECONDS = 0.01
_HIDE_FAULT_SECONDS = 3.0  # after a move, so that the knobs that still work can be used


def open_sources(hardware: Hardware) -> Iterator[Source]:
    knobs = dict(enumerate(hardware.all_knobs))
    of_knobs, of_inputs = hardware.converters, hardware.input_pots
    yield from (Pots(of_knobs.get(chip, {}), of_inputs.get(chip, {}).values()) for chip in of_knobs | of_inputs)
    yield from (PinEncoder(number, knob) for number, knob in knobs.items() if isinstance(knob, Encoder))
    yield from (FunctionKnob(number, knob) for number, knob in knobs.items() if callable(knob))
    yield from (PinButton(button, pin) for button, pin in hardware.buttons.items())
    midi_knobs = {number: knob for number, knob in knobs.items() if isinstance(knob, MidiKnob)}
    if midi := hardware.controller:
        yield MidiController(midi, midi_knobs)


class Agent:
    """Runs in the background inside a `with`, or in `run()` until Ctrl-C or `stop()`."""

    client: ServiceClient

    def __init__(
        self, login: Login, hardware: Hardware, sources: Sequence[Source] = (), screen: Screen | None = None
    ) -> None:
        self._login = login
        self._hardware = hardware
        self._sources = list(sources)
        self._screen = screen
        self._lines: Sequence[str] = ()
        self._logged: tuple[str, str] | None = None
        self._logged_problem: str | None = None
        self._answered: tuple[int | None, float] = (None, 0.0)  # the newest event's seq, and when it was answered
        self._drawing = threading.Lock()
        self._stopped = threading.Event()
        self._failure: Exception | None = None
        self._is_open = False

    def __enter__(self) -> Self:
        hardware = self._hardware
        with ExitStack() as stack:
            if hardware.outputs:
                stack.enter_context(exit_on_signals())
            self._actuators = stack.enter_context(closing(Actuators(hardware.outputs)))
            if hardware.lcd and not self._screen:
                from knobnet_edge.lcd import LcdScreen  # RPLCD imports only on Linux

                self._screen = stack.enter_context(closing(LcdScreen(hardware.lcd)))
            for source in self._sources:
                stack.callback(source.close)
            self._sources += [stack.enter_context(closing(source)) for source in open_sources(hardware)]
            positions = ChainMap(*(source.positions for source in self._sources if isinstance(source, Pots)))
            self._sensors = stack.enter_context(closing(Sensors(hardware.inputs, positions)))
            display = self._screen.size if self._screen else None
            status = Status(True, "", hardware.kinds, display, hardware.layout, tuple(hardware.bindings))
            status = replace(status, inputs=hardware.input_names, outputs=hardware.output_names)
            stack.callback(self._show, ("Knobnet", "Board stopped"))
            self.client = stack.enter_context(closing(ServiceClient(self._login, status, self._draw)))
            self._poll_once()  # the first announcement then already says where the pots stand
            self.client.connection.start()
            poller = threading.Thread(target=self._poll, name="knobs", daemon=True)
            poller.start()
            stack.callback(poller.join)
            self._opened, self._is_open = stack.pop_all(), True
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._opened.close()
        self._is_open = False
        if self._failure:
            raise self._failure

    def run(self) -> None:
        with self, suppress(KeyboardInterrupt):
            while not self.stopped(within=0.5):  # on Windows, Ctrl+C does not end a wait
                pass

    def stop(self) -> None:
        self._stopped.set()

    def stopped(self, within: float = 0) -> bool:
        return self._stopped.wait(within)

    def _poll(self) -> None:
        try:
            with closing(self._actuators):  # nothing stays on once nobody polls
                while not self._stopped.is_set():
                    now = time.monotonic()
                    self._poll_once()
                    time.sleep(max(now + POLL_SECONDS - time.monotonic(), POLL_SECONDS / 5))
        except Exception as error:
            self._failure = error
            self.stop()

    def _poll_once(self) -> None:
        self.client.connection.require_subscriptions()
        now = time.monotonic()
        for source in self._sources:
            source.poll(self.client, now)
        if self._hardware.inputs:
            self.client.feed(self._sensors.read())
        self.client.flush()
        self._actuators.drive(self.client.outputs, now)
        self._draw()

    def _draw(self) -> None:
        with self._drawing:
            lcd, trouble, now = self.client.lcd, self.client.trouble, time.monotonic()
            if trouble != self._logged:
                log.info("%s", " / ".join(trouble or ["Ready"]))
                self._logged = trouble
            if (problem := self.client.outputs_problem) != self._logged_problem:
                self._logged_problem = problem
                if problem:
                    log.info("The outputs rest. %s", problem)
            if lcd and lcd.seq != self._answered[0]:
                self._answered = (lcd.seq, now)
            fault = next((source.fault for source in self._sources if source.fault), None)
            in_use = now - self._answered[1] < _HIDE_FAULT_SECONDS
            self._show(trouble or (None if in_use else fault) or (lcd.lines if lcd else ()))

    def _show(self, lines: Sequence[str]) -> None:
        if self._screen and lines != self._lines:
            self._lines = lines
            self._screen.show(lines)
