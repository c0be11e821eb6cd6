"""Converts a pot's flickering readings into a position that holds still when the knob does."""

from collections import deque

from knobnet_edge.parts import Pot

WINDOW = 24  # readings: a quarter of a second

# The filter counts in half the pot's noise, which on an 8-bit converter is one count.
_NOISE = 2
_LEAST_MARGIN = 0.4  # how far the average of a full window may be off
_MOST_WARM_UP = 4 * WINDOW
_END_ZONE = _NOISE + 1  # this close to an end stop is the end


class KnobFilter:
    """Averages the newest readings that one resting position could explain.

    A real turn leaves few such readings, so the average follows at once. At rest there are many, so it is exact.
    It never overshoots: value scaling has a different gain in each direction, so an overshoot and its correction
    would not cancel out.

    Once the level has held still for a whole window, it changes again only for readings that noise cannot explain.
    """

    def __init__(self, pot: Pot) -> None:
        self._unit = max(1.0, pot.effective_noise / _NOISE)
        self._low = pot.low / self._unit + _END_ZONE
        self._high = pot.effective_high / self._unit - _END_ZONE
        self._reverse = pot.reverse
        self._window: deque[float] = deque(maxlen=WINDOW)
        self._level = 0
        self._readings = 0
        self._warmed_up = False
        self._still_for = 0
        self._lowest = self._highest = 0.0  # since it came to rest

    def update(self, reading: int) -> float | None:
        """The position, from 0 to 1; None for the first few dozen readings, until it has held still."""
        sample = reading / self._unit
        self._window.append(sample)
        self._readings += 1
        if self._still_for < WINDOW:
            self._follow()
        elif self._is_turned(sample):
            self._window = deque([sample], maxlen=WINDOW)
            self._still_for = 0
            self._follow()
        self._warmed_up = self._warmed_up or self._still_for == WINDOW or self._readings > _MOST_WARM_UP
        return self._position() if self._warmed_up else None

    def _position(self) -> float:
        position = min(max((self._level - self._low) / (self._high - self._low), 0.0), 1.0)
        return round(1 - position if self._reverse else position, 4)

    def _follow(self) -> None:
        window = self._window
        while max(window) - min(window) > 2 * _NOISE:
            window.popleft()
        average = sum(window) / len(window)
        margin = _NOISE - (_NOISE - _LEAST_MARGIN) * len(window) / WINDOW
        self._lowest, self._highest = min(window), max(window)
        at_least = round(max(self._highest - _NOISE, average - margin))
        at_most = round(min(self._lowest + _NOISE, average + margin))
        level = min(max(self._level, at_least), at_most)
        self._still_for = self._still_for + 1 if level == self._level else 0
        self._level = level

    def _is_turned(self, sample: float) -> bool:
        spread = self._highest - self._lowest
        self._lowest, self._highest = min(self._lowest, sample), max(self._highest, sample)
        away = abs(sample - self._level)
        return (
            self._highest - self._lowest > 2 * _NOISE  # wider than noise
            or away > _NOISE + 0.5 + spread / 2  # far from the level, for a pot this quiet
            or (away >= _NOISE and all(abs(old - sample) <= 0.5 for old in self._window))  # a small lasting step
        )
