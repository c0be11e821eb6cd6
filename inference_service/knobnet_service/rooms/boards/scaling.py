"""Value scaling: how a knob that stands in the wrong place moves a value without a jump."""

import math

from knobnet_service.tasks.grid import Grid
from knobnet_shared import limits
from knobnet_shared.messages import Param

MOST_GAIN = 2.0  # an 8-bit pot has just over two counts per step of ±3 by 0.05, so no step is skipped
FINE_DIVISOR = 10


def snap(value: float, step: float) -> float:
    return round(round(value / step) * step, 12) + 0.0  # adding zero turns -0.0 into 0.0


def span(grid: Grid, value: float, fine: bool) -> Grid:
    """The range that a knob covers: widened to reach past a value outside it, or in fine mode narrowed around it."""
    low, high, step = grid
    reach, most = (high - low) / 2, max(limits.VALUE, abs(value))
    if fine:
        step, reach = step / FINE_DIVISOR, reach / FINE_DIVISOR
    if fine or value < low:
        low = max(snap(value - reach, step), -most)
    if fine or value > high:
        high = min(snap(value + reach, step), most)
    return Grid(low, high, step)


class Grip:
    """One knob's hold on one parameter. It lasts until the cursor leaves, or something else changes the value."""

    def __init__(self, param: Param, value: float, usual: Grid, fine: bool) -> None:
        self.param = param
        self.value = value
        self.grid = span(usual, value, fine)
        self._usual, self._fine = usual, fine
        self._unsnapped = value  # without this, a slow turn would go nowhere

    def turn(self, before: float, after: float) -> float:
        """Map the knob's remaining travel onto the remaining range, until the two agree."""
        grid, turned = self.grid, after - before
        if turned:
            remaining, travel = (
                (grid.high - self._unsnapped, 1 - before) if turned > 0 else (self._unsnapped - grid.low, before)
            )
            self._unsnapped += turned * min(remaining / travel, MOST_GAIN * (grid.high - grid.low))
            self._move_to(snap(self._unsnapped, grid.step), turned)
        return self.value

    def click(self, delta: int) -> float:
        """An encoder's click is one step. From between two steps, the first click goes to the nearer one that way."""
        steps = round(self.value / self.grid.step, 6)
        start = math.floor(steps) if delta > 0 else math.ceil(steps)
        wanted = snap((start + delta) * self.grid.step, self.grid.step)
        outward = self.value > self._usual.high if delta > 0 else self.value < self._usual.low
        if outward and not self._fine:  # an encoder has no end to agree with, so the range can stay ahead of it
            ahead = span(self._usual, min(max(wanted, -limits.VALUE), limits.VALUE), fine=False)
            self.grid = Grid(min(self.grid.low, ahead.low), max(self.grid.high, ahead.high), ahead.step)
        self._move_to(wanted, delta)
        self._unsnapped = self.value
        return self.value

    def _move_to(self, value: float, direction: float) -> None:
        value = min(max(value, self.grid.low), self.grid.high)
        if (value - self.value) * direction > 0:  # snapping never moves a value against the turn
            self.value = value
