"""Reads the pots of one converter."""

import logging
from collections.abc import Mapping

from knobnet_edge.knob_filter import KnobFilter
from knobnet_edge.parts import Pot
from knobnet_edge.sources import Controls, Source

log = logging.getLogger(__name__)

_FAILURES_IN_AN_OUTAGE = 5  # fewer are a glitch, too brief for a knob to have gone far


class Pots(Source):
    def __init__(self, pots: Mapping[int, Pot]) -> None:
        self._pots = pots
        first = next(iter(pots.values()))
        self._chip, bus, self._address = first.device
        self._converter = first.driver(bus, self._address)
        self._failures = 0
        self._placed = False
        self._filters = self._new_filters()

    def poll(self, controls: Controls, now: float) -> None:
        try:
            positions = self._read()
            while len(positions) < len(self._pots):  # new filters: fill them at once, so that no early turn is lost
                positions = self._read()
        except OSError as error:
            self._failed(controls, error)
            return
        self._failures, self.fault = 0, None
        if self._placed:
            for knob, position in positions.items():
                controls.turn(knob, position)
        else:
            controls.place(positions)  # not as turns: what moved while they could not be read is ignored
            self._placed = True

    def close(self) -> None:
        self._converter.close()

    def _read(self) -> dict[int, float]:
        found = {
            knob: self._filters[knob].update(self._converter.read(pot.channel)) for knob, pot in self._pots.items()
        }
        return {knob: position for knob, position in found.items() if position is not None}

    def _failed(self, controls: Controls, error: OSError) -> None:
        self._failures += 1
        if self._failures == _FAILURES_IN_AN_OUTAGE:
            name = f"{self._chip.upper()} at 0x{self._address:02X}"
            log.warning("The %s does not answer (%s). Check its wires.", name, error.strerror)
            self.fault = (name, "Check its wires")
            controls.place(dict.fromkeys(self._pots))
            self._filters, self._placed = self._new_filters(), False

    def _new_filters(self) -> dict[int, KnobFilter]:
        return {knob: KnobFilter(pot) for knob, pot in self._pots.items()}
