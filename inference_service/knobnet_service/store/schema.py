"""The database's tables and version, and the checks that keep a file we do not understand untouched."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from typing import Literal
from urllib.parse import quote

from knobnet_shared.errors import KnobnetError

VERSION = 2
_APPLICATION_ID = 0x4B4E4F42  # "KNOB"
_LEAST_BYTES = 512  # one page

# NORMAL survives any crash of ours; against a power cut, Store.flush_to_disk runs every second.
WRITING = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
PRAGMA wal_autocheckpoint = 16000;
PRAGMA journal_size_limit = {80 << 20};
"""

_TABLES = f"""
BEGIN;
-- Rooms, boards, contests and the like: few, small, and all held in memory. Each is a dataclass as JSON.
CREATE TABLE records (kind TEXT, key TEXT, document BLOB NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
-- A run is one room's time on one task. The columns are the fields of rooms.archive.RunInfo.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, challenge TEXT NOT NULL, architecture TEXT NOT NULL, at REAL NOT NULL,
    task TEXT NOT NULL DEFAULT '', parent INTEGER, parent_move INTEGER, resumable INTEGER NOT NULL DEFAULT 1);
CREATE INDEX runs_of_room ON runs (room);
-- The columns are the fields of rooms.moves.Move.
CREATE TABLE moves (
    run INTEGER, number INTEGER, board TEXT, how TEXT NOT NULL, place INTEGER, before REAL, after REAL,
    at REAL NOT NULL, seconds REAL NOT NULL, loss REAL NOT NULL, gain REAL NOT NULL,
    best REAL, best_seconds REAL, solved_seconds REAL, solved_moves INTEGER, undoes INTEGER, receipt TEXT,
    PRIMARY KEY (run, number)) WITHOUT ROWID;
CREATE UNIQUE INDEX receipts ON moves (receipt) WHERE receipt IS NOT NULL;
-- All weights as of a move: at the start, whenever all changed at once, and now and then to keep opening quick.
CREATE TABLE checkpoints (
    run INTEGER, number INTEGER, state BLOB NOT NULL, weights BLOB NOT NULL, PRIMARY KEY (run, number));
CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, name TEXT NOT NULL, run INTEGER NOT NULL, loss REAL NOT NULL,
    at REAL NOT NULL, weights BLOB NOT NULL);
CREATE INDEX snapshots_of_room ON snapshots (room);
-- For each room, the weights of the best epoch of its newest training run.
CREATE TABLE best_epochs (room TEXT PRIMARY KEY, weights BLOB NOT NULL);
-- The answers to the newest commands that changed something, so that a repeated one is not applied again.
CREATE TABLE answers (number INTEGER PRIMARY KEY, request TEXT NOT NULL UNIQUE, result BLOB NOT NULL);

PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


def connect(path: Path, mode: Literal["ro", "rw"], timeout: float = 1) -> sqlite3.Connection:
    return sqlite3.connect(f"{sqlite_uri(path.resolve())}?mode={mode}", uri=True, isolation_level=None, timeout=timeout)


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a Windows share's server goes into the path."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}"


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def open_for_reading(path: Path) -> "closing[sqlite3.Connection]":
    return closing(connect(path, "ro"))


def damaged(path: Path, cause: object) -> KnobnetError:
    return KnobnetError(
        f"The database {path} is damaged ({cause}), and was left as it is. "
        "Bring a backup back with `knobnet restore`, or move it and the folder tasks away to start afresh.",
        "damaged",
    )


def check_database(path: Path) -> None:
    """Raise a KnobnetError unless the file is empty, or a sound database that this Knobnet understands."""
    # SQLite would take such a file for a new one, and delete its log.
    if path.exists() and path.stat().st_size < _LEAST_BYTES and any(map(_has_content, (path, log_of(path)))):
        raise damaged(path, "it is cut short")
    try:
        with open_for_reading(path) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            (application,) = database.execute("PRAGMA application_id").fetchone()
            if database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
                return
            if application != _APPLICATION_ID:
                raise damaged(path, "it is not Knobnet's")
            if version > VERSION:
                raise KnobnetError(
                    f"The database {path} is from a newer Knobnet (format {version}; this one reads {VERSION}), "
                    "and was left as it is. Upgrade Knobnet.",
                    "newer",
                )
            (finding,) = database.execute("PRAGMA quick_check(1)").fetchone()
            if finding != "ok":
                raise damaged(path, finding.splitlines()[-1])
    except sqlite3.OperationalError as error:
        raise KnobnetError(f"The database {path} cannot be opened: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from None


def create_or_check(path: Path) -> None:
    """Writes only to a file that is new."""
    try:
        if not path.exists():
            path.touch(0o600)  # it holds the links and passwords
        check_database(path)
        with open_for_reading(path) as database:
            is_new = database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,)
        if is_new:
            with closing(connect(path, "rw")) as database:
                database.executescript(WRITING + _TABLES)
    except (sqlite3.Error, OSError) as error:
        raise KnobnetError(f"The database {path} cannot be written: {error}.") from None


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
