"""The backup file: a zip of the database, tasks, challenges, lessons, and the broker's settings and key."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from knobnet.launcher.external import SETTINGS_BYTES, pack_settings, save_settings, unpack_settings
from knobnet.launcher.own_broker import stored_settings
from knobnet_service.store.schema import check_database, open_for_reading
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import move, write_atomically
from knobnet_shared.settings import DataFolder
from knobnet_shared.trust import host_context

VERSION = 2  # version 1 has no tasks/ and no key
MOST_FILES = 200_000
MOST_BYTES = 16 * 1024**3
_MANIFEST = "knobnet-backup.json"
_SETTINGS = "broker-settings.json"


def write_backup(data: DataFolder, path: Path) -> None:
    """Safe while the service writes: SQLite copies the database as of one moment, when its tasks were stored."""
    if not data.database.exists():
        raise KnobnetError(f"There is nothing to back up in {data.root}: Knobnet has not run there.")
    check_database(data.database)
    with tempfile.TemporaryDirectory(prefix=".knobnet-", dir=path.parent) as scratch:
        copy, draft = Path(scratch, data.database.name), Path(scratch, "draft")
        _copy_database(data.database, copy)
        draft.touch(0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.writestr(_MANIFEST, json.dumps({"version": VERSION}))
                archive.write(copy, copy.name)
                for each in sorted(each for folder in _folders(data) for each in folder.rglob("*") if each.is_file()):
                    with suppress(FileNotFoundError):  # the draft of a file that is being written
                        archive.write(each, each.relative_to(data.root))
                if settings := stored_settings(data):
                    archive.writestr(_SETTINGS, pack_settings(settings))
                if data.host_key.exists():
                    host_context(data.host_key)  # a damaged key would make the whole backup useless
                    archive.write(data.host_key, data.host_key.name)
                _check_size(archive, path)
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)


def unpack_backup(path: Path, into: DataFolder, home: DataFolder) -> None:
    """Unpack and check all of it, for use in `home`, which is not touched."""
    try:
        with zipfile.ZipFile(path) as archive:
            if not all(map(_is_readable, archive.infolist())):
                raise ValueError("its index is wrong")
            if _MANIFEST not in archive.namelist():
                raise KnobnetError(f"{path} is not a Knobnet backup.")
            version = json.loads(_read_small(archive, _MANIFEST))["version"]
            if version > VERSION:
                cause = f"{path} is from a newer Knobnet (format {version}; this one reads {VERSION})"
                raise KnobnetError(f"{cause}. Upgrade Knobnet.", "newer")
            if _check_size(archive, path) > shutil.disk_usage(into.root).free:
                raise KnobnetError(f"The disk has too little room to unpack {path}.")
            _extract(archive, into)
            if into.host_key.name in archive.namelist():
                _extract_key(archive, into)
            if _SETTINGS in archive.namelist():
                settings, authority = unpack_settings(_read_small(archive, _SETTINGS), path)
                if _same_sort_of_broker(home, settings.kind):
                    save_settings(into, home, settings, authority)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError) as error:
        raise KnobnetError(f"{path} is damaged, or not a Knobnet backup ({error}). Nothing was changed.") from None
    try:
        check_database(into.database)
    except KnobnetError as error:
        fault = "from a newer Knobnet" if error.kind == "newer" else "damaged"
        raise KnobnetError(f"The database in {path} is {fault}. Nothing was changed.", error.kind) from None


def _folders(data: DataFolder) -> tuple[Path, ...]:
    return data.challenges, data.lessons, data.tasks


def _copy_database(source: Path, target: Path) -> None:
    try:
        with open_for_reading(source) as live, closing(sqlite3.connect(target)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no log beside it
    except sqlite3.Error as error:
        raise KnobnetError(f"The database {source} could not be copied: {error}.") from None


def _check_size(archive: zipfile.ZipFile, path: Path) -> int:
    size = sum(member.file_size for member in archive.infolist())
    if size > MOST_BYTES or len(archive.infolist()) > MOST_FILES:
        raise KnobnetError(f"{path} is too large: a backup holds up to {MOST_BYTES >> 30} GB in {MOST_FILES} files.")
    return size


def _is_readable(member: zipfile.ZipInfo) -> bool:
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and member.header_offset >= 0


def _read_small(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(SETTINGS_BYTES)


def _extract(archive: zipfile.ZipFile, into: DataFolder) -> None:
    folders = _folders(into)
    for folder in folders:
        folder.mkdir()
    for member in archive.infolist():
        name = PurePosixPath(member.filename)
        inside = into.root / name.parts[0] in folders and ".." not in PureWindowsPath(name).parts
        if not inside and member.filename not in (into.database.name, into.host_key.name, _MANIFEST, _SETTINGS):
            raise ValueError(f"it holds {member.filename!r}")
        if inside:
            archive.extract(member, into.root)
    archive.extract(into.database.name, into.root)
    into.database.chmod(0o600)
    if into.database.stat().st_size == 0:
        raise ValueError("its database is empty")


def _extract_key(archive: zipfile.ZipFile, into: DataFolder) -> None:
    write_atomically(into.host_key, _read_small(archive, into.host_key.name), private=True)
    try:
        host_context(into.host_key)
    except KnobnetError:
        raise ValueError("its key cannot be read") from None


def _same_sort_of_broker(home: DataFolder, kind: str) -> bool:
    """A restore does not move a folder between its own broker and somebody else's."""
    try:
        current = stored_settings(home)
    except KnobnetError:  # damaged, which the backup mends
        return True
    return current is None or (current.kind == "external") == (kind == "external")
