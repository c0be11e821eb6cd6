"""The steps of the upgrade. Until its one transaction commits, the folder is a whole folder of format 1."""

import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from knobnet_service.service.migration.old_records import convert_records
from knobnet_service.service.migration.old_tasks import OldTasks
from knobnet_service.store.schema import check_database, connect, damaged, open_for_reading
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import move, sync_folder, write_atomically
from knobnet_shared.settings import DataFolder

log = logging.getLogger(__name__)

_SCHEMA_CHANGES = (
    "ALTER TABLE runs ADD COLUMN task TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE runs ADD COLUMN parent INTEGER",
    "ALTER TABLE runs ADD COLUMN parent_move INTEGER",
    "ALTER TABLE runs ADD COLUMN resumable INTEGER NOT NULL DEFAULT 1",
    "CREATE TABLE answers (number INTEGER PRIMARY KEY, request TEXT NOT NULL UNIQUE, result BLOB NOT NULL)",
    "CREATE TABLE best_epochs (room TEXT PRIMARY KEY, weights BLOB NOT NULL)",
    "PRAGMA user_version = 2",
)


def upgrade(data: DataFolder) -> None:
    """Does nothing unless the database is of format 1. Nothing else may be writing to the folder."""
    if not data.database.exists() or _format(data.database) not in (1, None):
        return
    check_database(data.database)  # says why, if it cannot be read
    if _format(data.database) != 1:
        return
    copy = None
    try:
        copy = data.new_replaced_folder("upgrade")
        _copy_folder(data, copy)
        _convert(data)
    except (OSError, sqlite3.Error, KnobnetError) as error:
        if copy and _format(data.database) == 1:
            shutil.rmtree(copy, ignore_errors=True)
            TaskStore(data.tasks).sweep(())
        if isinstance(error, KnobnetError):
            raise
        raise KnobnetError(
            f"{data.root} is from an earlier Knobnet, and could not be upgraded: {error}. Nothing was changed. "
            "The folder must be writable, and its disk must have room for a copy of it.",
            "storage",
        ) from None
    log.warning("Upgraded the data folder. A copy for the earlier Knobnet is in %s.", copy)


def _format(path: Path) -> int | None:
    with suppress(OSError, sqlite3.Error):
        if path.stat().st_size >= 512:  # SQLite would take a smaller file for a new one, and delete its log
            with open_for_reading(path) as database:
                return int(database.execute("PRAGMA user_version").fetchone()[0])
    return None


def _copy_folder(data: DataFolder, into: Path) -> None:
    """The database comes last, so a copy that has one is whole."""
    files = (*data.challenges.rglob("*"), *data.lessons.rglob("*"), data.passwords, *data.root.glob("broker*"))
    for file in filter(Path.is_file, files):
        target = into / file.relative_to(data.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, file.read_bytes(), private=True)
    draft = into / ".unfinished"
    draft.touch(0o600)
    with open_for_reading(data.database) as live, closing(sqlite3.connect(draft)) as copy:
        live.backup(copy)
    move(draft, DataFolder(into).database)
    for folder in (into, data.replaced, data.root):
        sync_folder(folder)


def _convert(data: DataFolder) -> None:
    tasks = OldTasks(data)
    with closing(connect(data.database, "rw", timeout=5)) as database:
        database.execute("PRAGMA secure_delete = ON")  # or erasing names would miss the old records
        database.execute("BEGIN IMMEDIATE")
        for statement in _SCHEMA_CHANGES:
            database.execute(statement)
        try:
            for run in database.execute("SELECT DISTINCT challenge, architecture FROM runs ORDER BY 1").fetchall():
                statement = "UPDATE runs SET task = ? WHERE challenge = ? AND architecture = ?"
                database.execute(statement, (tasks.keep(*run), *run))
            convert_records(database, tasks)
        except (ValueError, LookupError, TypeError) as error:
            raise damaged(data.database, f"a stored record cannot be read: {error!r}") from None
        database.execute("COMMIT")
