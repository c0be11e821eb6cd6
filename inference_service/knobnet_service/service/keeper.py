"""Keeps the hub and the disk in step, also when the disk refuses."""

import json
import logging
import sqlite3

from knobnet_service.features.classroom.members import accounts
from knobnet_service.rooms.opening import ChallengeLostError
from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.jobs import Jobs
from knobnet_service.service.hub import Hub
from knobnet_service.service.wiring import open_hub
from knobnet_service.store import Store
from knobnet_service.store.schema import DamagedError, damaged
from knobnet_shared.commands.base import detach
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import encode
from knobnet_shared.passwords import write_passwords
from knobnet_shared.settings import BrokerSettings, DataFolder

log = logging.getLogger(__name__)

_CHORE_SECONDS = 1.0


class Keeper:
    def __init__(self, data: DataFolder, settings: BrokerSettings, store: Store, jobs: Jobs) -> None:
        self._data, self._settings, self._store, self._jobs = data, settings, store, jobs
        self._clock = Clock()
        self._next_chores = 0.0
        self._flushing = False
        self._storing = True  # also while only the password file fails: what is under way then must still be stored
        self.hub = self._open_hub()
        self.commit()

    def commit(self) -> bool:
        """Store what has changed. True if that failed, so that `hub` is a new one, read back from the disk."""
        if self._storing:
            try:
                self._store.commit()
            except (sqlite3.Error, OSError) as error:
                self._fall_back(_cannot_save(error))
                return True
            if self.hub.accounts_changed and not self.hub.problem and (problem := self._write_accounts()):
                self._set_problem(problem)
        if self._clock.now() >= self._next_chores:
            self._do_chores()
        return False

    def _open_hub(self) -> Hub:
        try:
            return open_hub(self._data, self._store, self._jobs, self._clock)
        except (DamagedError, ChallengeLostError):
            raise
        except (sqlite3.Error, ValueError, LookupError, TypeError, KnobnetError) as error:  # sound pages, bad rows
            raise damaged(self._store.path, str(error).partition("\n")[0]) from None

    def _fall_back(self, problem: str) -> None:
        """Forget all that was not stored, confirm none of it, and refuse changes until the disk is back."""
        lost, self._storing = self.hub, False
        self._jobs.abandon(problem)
        self._store.discard()
        hub = self.hub = self._open_hub()
        self._set_problem(problem)
        refusal: dict[str, object] = {"ok": False, "error": problem}
        for board_id, request, _ in lost.replies:
            hub.reply(board_id, request, refusal)
        for client, answer in lost.answers:
            hub.answers.append((client, encode({"id": json.loads(detach(answer)[0])["id"], **refusal})))
        for board in hub.boards.values():
            if known := lost.boards.get(board.id):
                board.online, board.links, board.display = known.online, known.links, known.display
                board.session = known.session  # its refused events were handled, and must not count if repeated
                board.save_session()
        hub.urgent_lcds.update(board for board in hub.boards.values() if board.online)

    def _set_problem(self, problem: str | None) -> None:
        log.warning(problem or "The data folder takes writes again.")
        self.hub.problem = problem
        self.hub.changed()
        for room in self.hub.rooms.values():
            room.changed()

    def _do_chores(self) -> None:
        self._next_chores = self._clock.now() + _CHORE_SECONDS
        if self.hub.problem and not self._write_accounts() and self._store.is_writable():
            self._storing = True
            self._set_problem(None)
        if not self._flushing:
            self._flushing = True
            self._jobs.run("urgent", self._flush)

    def _flush(self) -> None:
        self._store.flush_to_disk()
        self._flushing = False

    def _write_accounts(self) -> str | None:
        """Gives the problem, if there is one."""
        try:
            write_passwords(self._data.passwords, [*self._settings.accounts.values(), *accounts(self.hub)])
        except OSError as error:
            return _cannot_save(error)
        self.hub.accounts_changed = False
        return None


def _cannot_save(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return (
        f"Nothing can be saved in the data folder ({cause}), so nothing can be changed. "
        "Free some space, or make the folder writable, and Knobnet carries on by itself."
    )
