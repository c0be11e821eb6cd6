"""Examines a board, and names the cause and the cure of what is wrong."""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import NamedTuple

from knobnet_edge import scan
from knobnet_edge.actuators import open_actuator
from knobnet_edge.board_file import BoardFile
from knobnet_edge.hardware import Hardware
from knobnet_edge.live_parts import Input, LightSensor, Output, Switch, type_of
from knobnet_edge.midi import find_port
from knobnet_edge.parts import LCD_ADDRESSES, Lcd, Midi, Pot
from knobnet_edge.pins import open_switch
from knobnet_edge.sensors import FIRST_LIGHT_SECONDS, open_light_sensor
from knobnet_edge.service_client import ServiceClient
from knobnet_edge.twins import BRIEF_SECONDS
from knobnet_shared.connection import Connection, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonName, Status
from knobnet_shared.settings import Login

CONTRAST = "If it is lit but blank, or shows only blocks, turn the small contrast screw on its back."
_CONNECT_SECONDS = 10.0
_OUTPUTS_SECONDS = 5.0


class Finding(NamedTuple):
    ok: bool
    text: str


def examine(board: BoardFile) -> Iterator[Finding]:
    hardware = board.hardware
    checks: list[Callable[[], Iterator[Finding]]] = [partial(_pots, pots) for pots in hardware.converters.values()]
    checks += [partial(_pots, pots, "Input") for pots in hardware.input_pots.values()]
    if hardware.lcd:
        checks.append(partial(_lcd, hardware.lcd))
    checks += [partial(_button, button, pin) for button, pin in hardware.buttons.items()]
    checks += [partial(_pin_input, number, each) for number, each in enumerate(hardware.inputs)]
    checks += [partial(_output, n, each) for n, each in enumerate(hardware.outputs) if isinstance(each, Output)]
    if midi := hardware.controller:
        checks.append(partial(_midi, midi))
    checks += [_wifi, partial(_broker, board.login, board.instance, hardware)]
    problems = set()
    for check in checks:
        try:
            yield from check()
        except KnobnetError as error:
            if (problem := Finding(False, str(error))) not in problems:  # a bus that is off stops several checks
                problems.add(problem)
                yield problem


def _require_answer(what: str, bus: int, address: int, possible: list[int]) -> None:
    found = scan.answering(bus, possible)
    if address not in found:
        cure = "Check its power, ground, SDA and SCL wires."
        if found:
            cure = (
                f"Something answers at 0x{found[0]:02X}: if that is it, put `address = 0x{found[0]:02X}` in the file."
            )
        raise KnobnetError(f"Nothing answers at 0x{address:02X}, where the {what} should be. {cure}")


def _pots(pots: Mapping[int, Pot], role: str = "Knob") -> Iterator[Finding]:
    first = next(iter(pots.values()))
    chip, bus, address = first.device
    name, interface = chip.upper(), first.driver.interface
    if interface == "I2C":
        _require_answer(name, bus, address, scan.converter_addresses())
    verdicts = scan.recognise(interface, bus, address)
    if not verdicts[chip] and (other := next((other for other, sure in verdicts.items() if sure), None)):
        raise KnobnetError(f'The chip at 0x{address:02X} is no {name} but a {other.upper()}. Set `type = "{other}"`.')
    if interface == "SPI" and not verdicts[chip]:
        raise KnobnetError(f"Every channel of the {name} reads the same. Centre a knob, or check the SPI wires.")
    try:
        with closing(first.driver(bus, address)) as converter:
            levels = scan.measure({number: (converter, pot.channel) for number, pot in pots.items()})
    except OSError:
        raise KnobnetError(f"The {name} at 0x{address:02X} answers only at times. One of its wires is loose.") from None
    for number, level in levels.items():
        pot = pots[number]
        knob = f"{role} {number} ({name} channel {pot.channel})"
        if level.noise <= pot.effective_noise:
            yield Finding(True, f"{knob} is steady at {level.middle} of {pot.driver.full_scale}.")
        elif level.floats(pot.driver):
            yield Finding(
                False, f"{knob} is floating. Wire the pot's middle leg there, the others to 3.3 V and ground."
            )
        else:
            cure = f"Put 100 nF from its middle leg to ground, shorten its wires, or set `noise = {level.noise + 1}`."
            yield Finding(False, f"{knob} is noisy: it strays by {level.noise} counts at rest. {cure}")


def _lcd(lcd: Lcd) -> Iterator[Finding]:
    found = scan.answering(lcd.bus, LCD_ADDRESSES)
    from knobnet_edge.lcd import OTHER_ADDRESS, LcdPainter

    if OTHER_ADDRESS.get(lcd.address) not in found:
        _require_answer("LCD", lcd.bus, lcd.address, list(LCD_ADDRESSES))
    with closing(LcdPainter(lcd)) as painter:
        painter.paint(("Knobnet doctor", "Can you read me?"), time.monotonic())
    name = f"The LCD at 0x{painter.address or lcd.address:02X}"
    if painter.error:
        raise KnobnetError(f"{name} answers only at times. One of its wires is loose.")
    yield Finding(True, f'{name} answers, and should say "Knobnet doctor". {CONTRAST}')


def _button(button: ButtonName, pin: int) -> Iterator[Finding]:
    with closing(open_switch(pin)) as switch:
        if switch.wait_for_inactive(timeout=0.2):
            yield Finding(True, f"Button {button} (GPIO {pin}) is up.")
        else:
            cure = "If it has four legs, turn it by a quarter: they are joined in pairs."
            yield Finding(False, f"Button {button} (GPIO {pin}) is stuck down. {cure}")


def _pin_input(number: int, part: Input) -> Iterator[Finding]:
    sensor = part.sensor
    if isinstance(sensor, Switch):
        with closing(open_switch(sensor.pin)) as switch:
            state = "closed" if switch.value else "open"
            yield Finding(
                True, f"Input {number} (GPIO {sensor.pin}) is {state}, which is {part.value(switch.value):g}."
            )
    elif isinstance(sensor, LightSensor):
        with closing(open_light_sensor(sensor.pin)) as light:
            time.sleep(FIRST_LIGHT_SECONDS)
            name, reading = f"Input {number} (GPIO {sensor.pin})", round(light.value, 2)
        if reading:
            yield Finding(True, f"{name} sees light, which is {part.value(reading):g}.")
        else:
            cure = "Shine a light on it. If that changes nothing, check its wires to 3.3 V and the pin, and its 1 µF."
            yield Finding(False, f"{name} sees no light. {cure}")


def _output(number: int, part: Output) -> Iterator[Finding]:
    """Nothing is moved or sounded, since nobody can know what it is attached to."""
    open_actuator(part).close()
    yield Finding(True, f"Output {number} ({type_of(part)} on GPIO {part.pin}) has its pin, and is at rest.")


def _live_outputs(login: Login, hardware: Hardware) -> Iterator[Finding]:
    status = Status(True, knobs=(), display=None, inputs=hardware.input_names, outputs=hardware.output_names)
    with closing(ServiceClient(login, status, lambda: None)) as client:
        client.feed([each.value(0) for each in hardware.inputs])
        client.connection.start()
        deadline = time.monotonic() + _OUTPUTS_SECONDS
        while not (client.outputs or client.outputs_problem) and time.monotonic() < deadline:
            client.flush()
            time.sleep(0.02)
        count, problem = len(client.outputs), client.outputs_problem
    if problem:
        cure = "Choose a challenge that fits, or record a case on the room's page to begin a network for this board."
        yield Finding(False, f"The outputs would rest. {problem} {cure}")
    elif not count:
        cure = "Upgrade Knobnet on the host. On a shared broker, run `knobnet acl` there again."
        yield Finding(False, f"No outputs come back for this board's inputs. {cure}")
    elif count < len(hardware.outputs):
        yield Finding(False, f"Of the board's {len(hardware.outputs)} outputs, the room's network drives only {count}.")
    else:
        yield Finding(True, "The room's network takes this board's inputs, and its outputs come back.")


def _midi(midi: Midi) -> Iterator[Finding]:
    if (name := find_port(midi)) is None:
        raise KnobnetError("The MIDI controller is not there. Plug it in, or mend `port` under `[midi]`.")
    yield Finding(True, f"The MIDI controller {name} is plugged in.")


def _wifi() -> Iterator[Finding]:
    iw = shutil.which("iw") or shutil.which("iw", path="/usr/sbin:/sbin")
    for _, interface in socket.if_nameindex() if iw else ():
        answer = subprocess.run([str(iw), "dev", interface, "get", "power_save"], capture_output=True, text=True).stdout
        if "Power save: on" in answer:
            cure = f"Run `sudo iw dev {interface} set power_save off`; `make board` turns it off for good."
            yield Finding(False, f"Wi-Fi power saving is on, which makes every turn lag. {cure}")
        elif "Power save: off" in answer:
            yield Finding(True, f"Wi-Fi power saving is off on {interface}.")


def _broker(login: Login | None, instance: str, hardware: Hardware) -> Iterator[Finding]:
    if login is None:
        raise KnobnetError("This board has no account yet. Run `knobnet board pair`.")
    if instance and not login.tls:
        cure = "Run `knobnet board pair` once."
        yield Finding(False, f"This board sends its password unencrypted, and cannot follow its host. {cure}")
    states: list[State] = []
    presences: list[bytes] = []
    with closing(
        Connection(login, [login.topics.presence], lambda got: presences.append(got.payload), states.append)
    ) as connection:
        for count, seconds in ((1, _CONNECT_SECONDS), (2, BRIEF_SECONDS)):  # to log in; then to be evicted
            deadline = time.monotonic() + seconds
            while len(states) < count and states in ([], [State.READY]) and time.monotonic() < deadline:
                connection.pump(0.1)
    connection.require_subscriptions()
    broker = f"The broker at {login.host}:{login.port}"
    again = "Run `knobnet board pair` for a new account."
    match states:
        case [State.READY]:
            yield Finding(True, f"{broker} accepts the board {login.username}.")
        case [State.READY, *_]:
            raise KnobnetError(f"Another board uses the id {login.username}: was this SD card cloned? {again}")
        case [State.REFUSED, *_]:
            raise KnobnetError(f"{broker} says the password is wrong, or the board was removed. {again}")
        case [State.UNTRUSTED, *_] if login.certificate:
            raise KnobnetError(
                f"{broker} is not the host that this board was paired with, and was sent no password. If the host has "
                "moved, `knobnet board run` finds it. If it has a new data folder, run `knobnet board pair`."
            )
        case [State.UNTRUSTED, *_]:
            raise KnobnetError(f"{broker} {State.UNTRUSTED.value}. Check `ca_file`, and this machine's date.")
        case _:
            raise KnobnetError(
                f"{broker} is unreachable. The host needs Mosquitto, `knobnet up --lan` and a firewall that lets the "
                "port through, on the same network as this board, with no Wi-Fi client isolation."
            )
    if presences and json.loads(presences[-1] or "{}").get("online"):
        yield Finding(True, "The service is online.")
        if hardware.inputs:
            yield from _live_outputs(login, hardware)
    else:
        yield Finding(False, "The service is not running. Start `knobnet up` on the host.")
