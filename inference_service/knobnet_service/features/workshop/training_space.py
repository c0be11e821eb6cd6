"""Keeps trainers from filling the disk. Each of their moves stores all the weights, and is paid for by waiting."""

import math
import shutil
from pathlib import Path

from knobnet_service.rooms import Room
from knobnet_service.runtime import Clock
from knobnet_shared.errors import KnobnetError

STORED_BYTES_PER_SECOND = 55_000  # by one room,
LONGEST_WAIT_SECONDS = 30  # unless one move would take longer than this to pay for
ALL_STORED_BYTES_PER_SECOND = 165_000  # by all rooms together
CREDIT_SECONDS = 30  # how far a player's presses may run ahead
RESERVE_BYTES = 200_000_000  # of the disk, left for the knobs and the marks


class Space:
    def __init__(self, database: Path, clock: Clock) -> None:
        self._folder, self._clock = database.parent, clock
        self._paid_at: dict[str, float] = {}  # by the keys of the rooms that are still paying

    def has_paid(self, room: Room) -> bool:
        return self._wait(room) <= 0

    def charge(self, room: Room) -> None:
        """For one more move."""
        now, size = self._clock.now, max(room.run.checkpoint_bytes, 4 * room.run.network.size)
        self._paid_at = {key: at for key, at in self._paid_at.items() if at > now}
        paid_at = self._paid_at.setdefault(room.record.key, now)
        own = min(size / STORED_BYTES_PER_SECOND, LONGEST_WAIT_SECONDS)
        self._paid_at[room.record.key] = paid_at + max(own, size * len(self._paid_at) / ALL_STORED_BYTES_PER_SECOND)

    def charge_press(self, room: Room) -> None:
        """For a move that a player asks for."""
        if (wait := self._wait(room) - CREDIT_SECONDS) > 0:
            raise KnobnetError(f"This room has stored many weights just now. Try again in {math.ceil(wait)} s.", "busy")
        self.charge(room)

    def check_reserve(self) -> None:
        if shutil.disk_usage(self._folder).free < RESERVE_BYTES:
            megabytes = RESERVE_BYTES // 1_000_000
            raise KnobnetError(f"Training needs {megabytes} MB free on the host's disk. The knobs still work.", "busy")

    def _wait(self, room: Room) -> float:
        return self._paid_at.get(room.record.key, -math.inf) - self._clock.now
