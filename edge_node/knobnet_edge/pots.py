"""Reads the pots of one converter."""

import logging
from collections.abc import Iterable, Mapping

from knobnet_edge.knob_filter import KnobFilter
from knobnet_edge.parts import Pot
from knobnet_edge.sources import Controls, Source

log = logging.getLogger(__name__)

_FAILURES_IN_AN_OUTAGE = 5  # fewer are a glitch, too brief for a knob to have gone far


class Pots(Source):
    """`knobs` are reported by their numbers. The positions of all, `inputs` too, are kept in `positions`."""

    def __init__(self, knobs: Mapping[int, Pot], inputs: Iterable[Pot] = ()) -> None:
        self.positions: dict[Pot, float] = {}  # empty while the converter does not answer
        self._knobs, self._pots = knobs, [*knobs.values(), *inputs]
        first = self._pots[0]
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
        self.positions.update(positions)
        of_knobs = {knob: positions[pot] for knob, pot in self._knobs.items()}
        if self._placed:
            for knob, position in of_knobs.items():
                controls.turn(knob, position)
        else:
            controls.place(of_knobs)  # not as turns: what moved while they could not be read is ignored
            self._placed = True

    def close(self) -> None:
        self._converter.close()

    def _read(self) -> dict[Pot, float]:
        found = {pot: self._filters[pot].update(self._converter.read(pot.channel)) for pot in self._pots}
        return {pot: position for pot, position in found.items() if position is not None}

    def _failed(self, controls: Controls, error: OSError) -> None:
        self._failures += 1
        if self._failures == _FAILURES_IN_AN_OUTAGE:
            name = f"{self._chip.upper()} at 0x{self._address:02X}"
            log.warning("The %s does not answer (%s). Check its wires.", name, error.strerror)
            self.fault = (name, "Check its wires")
            self.positions.clear()
            controls.place(dict.fromkeys(self._knobs))
            self._filters, self._placed = self._new_filters(), False

    def _new_filters(self) -> dict[Pot, KnobFilter]:
        return {pot: KnobFilter(pot) for pot in self._pots}
