"""Which lesson each room is on, and the runs that it can return to."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.rooms import Room, Run
from knobnet_service.store import Store
from knobnet_shared.allowance import Allowance
from knobnet_shared.messages import Param


@dataclass
class Attempt:
    """One run's go at a lesson."""

    KIND: ClassVar[str] = "lesson-attempt"

    lesson: str
    room: str  # its key
    run: int
    task: str  # the key of the lesson's own
    built: str = ""  # the key of the run's, which may have been built from that
    on: bool = False  # whether the room is on it now
    quit: bool = False  # the room went on with the run, but without the lesson
    frozen: frozenset[Param] = frozenset()
    gradients: bool = False  # as the lesson has it
    allowance: Allowance = field(default_factory=Allowance)
    began: int | None = None  # the first run, if building has led from there to this one
    raised_hints: bool = False
    answered: bool = False  # the goal's own question
    reached: bool = False  # the goal
    counted: dict[str, int] = field(default_factory=dict)  # each board's moves that are in the progress book

    @property
    def key(self) -> str:
        return f"{self.room}/{self.run}"


class Attempts:
    def __init__(self, store: Store) -> None:
        self._store, self._all = store, store.load(Attempt)
        self._on = {attempt.room: attempt for attempt in self._all.values() if attempt.on}

    def present(self, room: Room) -> Attempt | None:
        attempt = self._on.get(room.record.key)
        return attempt if attempt and attempt.run == room.run.id else None

    def of_run(self, room: Room, run: int | None) -> Attempt | None:
        """Unless the lesson was quit."""
        attempt = self._all.get(f"{room.record.key}/{run}")
        return attempt if attempt and not attempt.quit else None

    def latest(self, keys: Collection[str]) -> Attempt | None:
        return max(filter(None, map(self._all.get, keys)), key=lambda attempt: attempt.run, default=None)

    def latest_in(self, room: Room, lesson: str) -> Attempt | None:
        return self.latest([key for key, of in self._all.items() if (of.room, of.lesson) == (room.record.key, lesson)])

    def latest_by_room(self, lesson: str) -> dict[str, Attempt]:
        found = (attempt for attempt in self._all.values() if attempt.lesson == lesson)
        return {attempt.room: attempt for attempt in sorted(found, key=lambda attempt: attempt.run)}

    def enter(self, room: Room, attempt: Attempt) -> None:
        """The room is on the attempt's run. Moves that the run has already are not the lesson's."""
        self.leave(room)
        attempt.on, attempt.quit, attempt.built = True, False, room.run.task.key
        attempt.raised_hints = attempt.gradients and room.record.hints == "warmer"
        attempt.counted = moves_by_board(room.run)
        room.record.hints = "direction" if attempt.raised_hints else room.record.hints
        room.record.lent = attempt.allowance
        room.set_frozen(attempt.frozen | room.record.frozen_params, room.record.frozen_layers)
        self._on[attempt.room] = self._all[attempt.key] = attempt
        self.save(attempt)

    def leave(self, room: Room) -> None:
        if attempt := self._on.pop(room.record.key, None):
            if attempt.raised_hints and room.record.hints == "direction":
                room.record.hints = "warmer"
            attempt.on, room.record.lent = False, None
            self.save(attempt)
            room.save()

    def leave_if_replaced(self, room: Room) -> None:
        if self.present(room) is None:
            self.leave(room)

    def erase_rooms(self, rooms: Collection[str]) -> None:
        for attempt in [attempt for attempt in self._all.values() if attempt.room in rooms]:
            self._on.pop(attempt.room, None)
            self._delete(attempt)

    def save(self, attempt: Attempt) -> None:
        self._store.save(attempt.key, attempt)

    def _delete(self, attempt: Attempt) -> None:
        del self._all[attempt.key]
        self._store.delete(Attempt, attempt.key)


def moves_by_board(run: Run) -> dict[str, int]:
    return {board: share.moves for board, share in run.tally().shares.items()}
