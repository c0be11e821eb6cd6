"""What each room has spent of its budget for training. Nothing gives it back: no undo, no new network, no restart."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from knobnet_service.rooms import Room
from knobnet_service.store import Store
from knobnet_shared.allowance import Budget
from knobnet_shared.training_views import BudgetLeft

_ACCOUNTS_KEPT = 50  # a room that comes back from a lesson or a contest goes on where it was


@dataclass
class _Spent:
    seconds: float = 0.0
    work: int = 0


@dataclass
class SpendingRecord:
    """Under the room's key."""

    KIND: ClassVar[str] = "training-spent"

    accounts: dict[str, _Spent] = field(default_factory=dict)  # the latest one is last


class Spending:
    def __init__(self, store: Store) -> None:
        self._store, self._records = store, store.load(SpendingRecord)

    def seconds_left(self, room: Room, budget: Budget | None) -> float:
        if budget is None or budget.seconds is None:
            return math.inf
        return max(0.0, budget.seconds - self._spent(room).seconds)

    def work_left(self, room: Room, budget: Budget | None) -> int | None:
        return None if budget is None or budget.work is None else max(0, budget.work - self._spent(room).work)

    def view(self, room: Room) -> BudgetLeft | None:
        """For the room's players, if they may train."""
        allowance = room.allowance
        if "train" not in allowance.permits:
            return None
        seconds, work = allowance.budget.seconds, allowance.budget.work
        return BudgetLeft(
            None if seconds is None else (math.ceil(self.seconds_left(room, allowance.budget)), seconds),
            None if work is None else (self.work_left(room, allowance.budget) or 0, work),
        )

    def charge(self, room: Room, seconds: float = 0.0, work: int = 0) -> None:
        key, account = room.record.key, room.allowance.account
        record = self._records.setdefault(key, SpendingRecord())
        spent = record.accounts.pop(account, _Spent())
        record.accounts[account] = _Spent(spent.seconds + seconds, spent.work + work)
        if len(record.accounts) > _ACCOUNTS_KEPT:
            del record.accounts[next(iter(record.accounts))]
        self._store.save(key, record)

    def erase(self, room_key: str) -> None:
        if self._records.pop(room_key, None):
            self._store.delete(SpendingRecord, room_key)

    def _spent(self, room: Room) -> _Spent:
        record = self._records.get(room.record.key)
        return record.accounts.get(room.allowance.account, _Spent()) if record else _Spent()
