"""Which of a board's events have been handled, so that a repeated one has no effect."""

from dataclasses import dataclass, field

_WINDOW = 512  # an event further behind the newest than this counts as repeated
_BOOTS_REMEMBERED = 8


@dataclass
class HandledEvents:
    boot: str | None = None
    newest: int | None = None
    missing: int = 0  # bit n: the event n before the newest has not come
    newest_position: dict[int, int] = field(default_factory=dict)  # per knob, its seq
    earlier_boots: list[str] = field(default_factory=list)

    def restart(self, boot: str) -> None:
        if self.boot is not None:
            self.earlier_boots = [each for each in [*self.earlier_boots, self.boot] if each != boot][
                -_BOOTS_REMEMBERED:
            ]
        self.boot, self.newest, self.missing, self.newest_position = boot, None, 0, {}

    def admit(self, seq: int) -> bool:
        """True the first time only. QoS 0 and QoS 1 events may overtake each other."""
        newest = -1 if self.newest is None else self.newest
        if seq > newest:
            ahead = min(seq - newest, _WINDOW)
            self.missing = ((self.missing << ahead) | ((1 << ahead) - 2)) & ((1 << _WINDOW) - 1)
            self.newest = seq
            return True
        behind = newest - seq
        if behind >= _WINDOW or not self.missing >> behind & 1:
            return False
        self.missing ^= 1 << behind
        return True

    def admit_position(self, knob: int, seq: int) -> bool:
        if seq < self.newest_position.get(knob, -1):
            return False
        self.newest_position[knob] = seq
        return True
