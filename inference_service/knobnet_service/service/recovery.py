"""Keeps the core and the disk in step, also when the disk refuses."""

import logging
import sqlite3
from collections.abc import Iterable
from concurrent.futures import Future

from knobnet_service.rooms import archive
from knobnet_service.runtime import Clock, Jobs, Revision
from knobnet_service.service.wiring import Core
from knobnet_service.store import Store
from knobnet_service.store.schema import damaged
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import move
from knobnet_shared.passwords import write_passwords
from knobnet_shared.settings import Account, DataFolder

log = logging.getLogger(__name__)

_CHORE_SECONDS = 1.0


class Recovery:
    """`own_accounts` are those of Knobnet's parts. They share the broker's password file with the boards."""

    def __init__(
        self, data: DataFolder, own_accounts: Iterable[Account], store: Store, jobs: Jobs, clock: Clock
    ) -> None:
        self._data, self._own_accounts, self._store, self._jobs = data, list(own_accounts), store, jobs
        self._clock = clock
        self._view_versions = Revision(int(1e6 * clock.date()))  # above those of a service that ran before
        self._next_chores = 0.0
        self._flush: Future[None] | None = None
        self._storing = True  # False after a failed commit. A failed password file leaves it True
        self._accounts_written: list[Account] | None = None
        if not archive.last_run_id(store.database) and data.tasks.exists():  # they are another database's
            move(data.tasks, data.new_replaced_folder("new-database") / data.tasks.name)
        self.core = self._load()
        if self.commit():
            TaskStore(data.tasks).sweep(archive.tasks_in_use(store.database) | self.core.contests.tasks_in_use())

    def commit(self) -> bool:
        """Store what has changed. False if that failed, so that `core` is a new one, read back from the disk."""
        if self._storing:
            try:
                self._store.commit()
            except (sqlite3.Error, OSError) as error:
                self._fall_back(_cannot_save(error))
                return False
            if self._accounts_checked != self.core.context.listing.number and not self._store.problem:
                self._set_problem(self._write_accounts())
        if self._clock.now >= self._next_chores:
            self._do_chores()
        return True

    def _load(self) -> Core:
        self._accounts_checked = -1
        try:
            return Core(self._data, self._store, self._jobs, self._clock, self._view_versions)
        except (sqlite3.Error, ValueError, LookupError, TypeError, KnobnetError) as error:  # sound pages, bad rows
            if isinstance(error, KnobnetError) and error.kind in ("damaged", "newer"):
                raise
            raise damaged(self._store.path, str(error).partition("\n")[0]) from None

    def _fall_back(self, problem: str) -> None:
        """Forget all that was not stored, confirm none of it, and refuse changes until the disk is back."""
        lost, self._storing, refusal = self.core, False, KnobnetError(problem, "storage")
        self._jobs.cancel_all()
        self._store.discard()
        core = self.core = self._load()
        self._set_problem(problem)
        for reply in lost.inbox.take_replies():
            core.inbox.refuse(reply.board, reply.fields["id"], refusal)
        for answer in lost.router.take_answers():
            core.router.refuse(answer.client, answer.request, refusal)
        for board in core.boards:
            if board.id in lost.boards.by_id:
                board.carry_over(lost.boards.get(board.id))

    def _set_problem(self, problem: str | None) -> None:
        if problem != self._store.problem:
            log.warning(problem or "The data folder takes writes again.")
            self._store.problem = problem
            for room in self.core.rooms:
                room.members_changed()

    def _do_chores(self) -> None:
        self._next_chores = self._clock.now + _CHORE_SECONDS
        if self._store.problem and not self._write_accounts() and self._store.is_writable():
            self._storing = True
            self._set_problem(None)
        if self._flush is None or self._flush.done():
            self._flush = self._jobs.submit("urgent", self._store.flush_to_disk)

    def _write_accounts(self) -> str | None:
        """Gives the problem, if there is one."""
        accounts = self.core.roster.accounts()
        try:
            if accounts != self._accounts_written:
                write_passwords(self._data.passwords, [*self._own_accounts, *accounts])
        except OSError as error:
            return _cannot_save(error)
        self._accounts_written, self._accounts_checked = accounts, self.core.context.listing.number
        return None


def _cannot_save(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return (
        f"Nothing can be saved in the data folder ({cause}), so nothing can be changed. "
        "Free some space, or make the folder writable, and Knobnet carries on by itself."
    )
