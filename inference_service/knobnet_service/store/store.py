"""Collects what one batch of messages has changed, and commits it in one transaction."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from pydantic import ValidationError

from knobnet_service.runtime.parsing import adapter
from knobnet_service.store.schema import WRITING, connect, create_or_check, damaged, log_of

_PUT_RECORD = "INSERT OR REPLACE INTO records VALUES (?, ?, ?)"
_DELETE_RECORD = "DELETE FROM records WHERE kind = ? AND key = ?"


class Record(Protocol):
    """A dataclass that can be stored. KIND is part of the file format; a field added later needs a default."""

    KIND: ClassVar[str]


R = TypeVar("R", bound=Record)


class Store:
    """Only reads until the first commit, so a file that turns out to be damaged while it is loaded keeps its bytes.

    `lock` is called before any writing, and raises an OSError if that is not possible yet.
    """

    def __init__(self, path: Path, lock: Callable[[], None] = lambda: None) -> None:
        create_or_check(path)
        self.path = path
        self.problem: str | None = None  # while the disk refuses writes, nothing may change
        self.database = connect(path, "ro")
        self._lock = lock
        self._writing = False
        self._pending: dict[Hashable, tuple[str, Callable[[], Sequence[object]]]] = {}
        self._scrub = self._rebuild = False

    def write(self, key: Hashable, statement: str, values: Callable[[], Sequence[object]]) -> None:
        """Run a statement at the next commit, with the values of that moment. The last one per key counts."""
        self._pending[key] = (statement, values)

    def pending(self, key: Hashable) -> Sequence[Any] | None:
        """The values that wait to be written under a key."""
        return self._pending[key][1]() if key in self._pending else None

    def save(self, key: str, record: Record) -> None:
        kind = type(record)
        self.write((kind.KIND, key), _PUT_RECORD, lambda: (kind.KIND, key, adapter(kind).dump_json(record)))

    def delete(self, kind: type[Record], key: str) -> None:
        self.write((kind.KIND, key), _DELETE_RECORD, lambda: (kind.KIND, key))

    def load(self, kind: type[R]) -> dict[str, R]:
        rows = self.database.execute("SELECT key, document FROM records WHERE kind = ?", (kind.KIND,))
        try:
            return {key: adapter(kind).validate_json(document) for key, document in rows}
        except ValidationError:
            raise damaged(self.path, f"a stored {kind.KIND} cannot be read") from None

    def commit(self) -> None:
        """Raises sqlite3.Error or OSError if the disk refuses; nothing is stored then, and all stays pending."""
        try:
            if not self._writing:
                self._start_writing()
            if self._pending:
                self.database.execute("BEGIN IMMEDIATE")
                for statement, values in self._pending.values():
                    self.database.execute(statement, values())
                self.database.execute("COMMIT")
        except sqlite3.Error as error:
            with contextlib.suppress(sqlite3.Error):
                self.database.rollback()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise damaged(self.path, error) from None
            if code == sqlite3.SQLITE_READONLY:  # this connection would stay so
                self._writing = False
            raise
        self._pending.clear()
        if self._rebuild:
            self._rebuild = False
            with contextlib.suppress(sqlite3.Error):  # it needs room for a copy; the rows themselves are zeroed already
                self.database.execute("VACUUM")
        if self._scrub:
            self._scrub = not self._empty_log()

    def discard(self) -> None:
        self._pending.clear()

    def scrub_after_commit(self, rebuild: bool = False) -> None:
        """Leave no trace of deleted text in the log; with `rebuild`, which is slow, nor in the gaps of pages."""
        self._scrub, self._rebuild = True, self._rebuild or rebuild

    def probe(self) -> None:
        """Have the next commit fail unless the disk takes a good deal, so that recovery does not flicker."""
        self.write("probe", _PUT_RECORD, lambda: ("probe", "", os.urandom(256 * 1024)))
        self.write("end probe", _DELETE_RECORD, lambda: ("probe", ""))

    def is_writable(self) -> bool:
        try:
            self.probe()
            self.commit()
        except (sqlite3.Error, OSError):
            return False
        return True

    def flush_to_disk(self) -> None:
        """Sync the log, and move it into the database. Slow, so for another thread."""
        # SQLite syncs only what it moves, and while a backup or an export is reading it moves nothing.
        with contextlib.suppress(OSError), log_of(self.path).open("r+b") as log:
            os.fsync(log)
        with contextlib.suppress(sqlite3.Error), contextlib.closing(connect(self.path, "rw")) as database:
            database.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        self.database.close()

    def _empty_log(self) -> bool:
        """It does not wait for a reader, and failing is no refusal: all is stored, and the next commit tries again."""
        with contextlib.suppress(sqlite3.Error), contextlib.closing(connect(self.path, "rw", timeout=0)) as database:
            busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not busy
        return False

    def _start_writing(self) -> None:
        self._lock()
        self.database.close()  # first, or the new connection would share its read-only index of the log
        self.database = connect(self.path, "rw")
        self.database.executescript(WRITING)
        self._writing = True
