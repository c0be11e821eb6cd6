"""The upgrade happens whole or not at all."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from knobnet_service.service.migration import upgrade
from knobnet_service.store.schema import create_or_check, open_for_reading
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder
from tests.migration.old_folder import contents, unpacked

UPGRADE = """
import os, resource, signal, sqlite3, sys
from pathlib import Path
from knobnet_service.service.migration import upgrade
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

def die_at(text, count=1):
    '''At the count-th SQL statement or renamed file with this text in it.'''
    seen, connect = [], sqlite3.connect
    def notice(event):
        seen.extend([event] * (text in event))
        if len(seen) == count:
            os.kill(os.getpid(), signal.SIGKILL)
    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(notice)
        database.execute("PRAGMA cache_size = 1")  # so that uncommitted pages reach the disk
        return database
    sqlite3.connect = traced
    sys.addaudithook(lambda name, arguments: name == "os.rename" and notice(str(arguments[0])))

exec(sys.argv[2])
try:
    upgrade(DataFolder(Path(sys.argv[1])))
except KnobnetError as error:
    sys.exit(f"{error.kind}: {error}")
"""
WITHOUT_PRIVILEGES = ("unshare", "--map-user=1000", "--map-group=1000")  # root could write anyway


def upgrade_in_a_process(data, preparation="", prefix=()):
    command = [*prefix, sys.executable, "-B", "-c", UPGRADE, data.root, preparation]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def data(tmp_path):
    return unpacked(tmp_path / "data")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    data = unpacked(tmp_path_factory.mktemp("upgraded"))
    upgrade(data)
    return data


def test_a_whole_copy_goes_to_replaced_once(data, upgraded):
    after = contents(upgraded)
    upgrade(upgraded)
    (copy,) = upgraded.replaced.iterdir()
    assert contents(DataFolder(copy)) == contents(data)
    assert contents(upgraded) == after != contents(data)


def test_the_tables_are_those_of_a_new_database(upgraded, tmp_path):
    def tables(path):
        with open_for_reading(path) as database:
            names = sorted(name for (name,) in database.execute("SELECT name FROM sqlite_master"))
            columns = {name: database.execute(f"PRAGMA table_info({name})").fetchall() for name in names}
            return columns, database.execute("PRAGMA user_version").fetchone()

    create_or_check(tmp_path / "new.db")
    assert tables(upgraded.database) == tables(tmp_path / "new.db")


def test_a_new_or_empty_folder_is_left_alone(tmp_path):
    data = DataFolder(tmp_path)
    upgrade(data)
    data.database.touch()
    upgrade(data)
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [("knobnet.db", 0)]


@pytest.mark.parametrize(
    "moment",
    ["'.toml', 2", "'.unfinished'", "'ADD COLUMN', 2", "'.json', 5", "'INTO records', 20", "'COMMIT'"],
)
def test_killed_halfway_it_is_the_old_folder_and_upgrades_next_time(data, upgraded, moment):
    rows, files = contents(data)
    assert upgrade_in_a_process(data, f"die_at({moment})").returncode == -signal.SIGKILL
    assert contents(data)[0] == rows
    for database in data.replaced.glob("*/knobnet.db"):
        assert contents(DataFolder(database.parent)) == (rows, files)
    upgrade(data)
    assert contents(data)[0] == contents(upgraded)[0]
    assert contents(data)[1].keys() == contents(upgraded)[1].keys()


@pytest.mark.parametrize("room", [100, 50_000, "for the copy only"])
def test_a_full_disk_changes_nothing(data, room):
    before = contents(data)
    limit = room if isinstance(room, int) else data.database.stat().st_size + 20_000
    done = upgrade_in_a_process(data, f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))")
    assert ("cannot be opened" if room == 100 else "storage: ") in done.stderr
    assert "Traceback" not in done.stderr
    assert (contents(data), list(data.replaced.glob("*"))) == (before, [])


def test_a_read_only_folder_changes_nothing(data):
    before = contents(data)
    for path in (data.root, *data.root.iterdir()):
        path.chmod(0o500)
    done = upgrade_in_a_process(data, prefix=WITHOUT_PRIVILEGES)
    for path in (data.root, *data.root.iterdir()):
        path.chmod(0o700)
    assert "Nothing was changed. The folder must be writable" in done.stderr
    assert contents(data) == before


@pytest.mark.parametrize("document", ["{", "{}", "[]"])
def test_a_record_that_cannot_be_read_changes_nothing(data, document):
    with closing(sqlite3.connect(data.database, isolation_level=None)) as database:
        database.execute("UPDATE records SET document = ? WHERE kind = 'contest'", (document.encode(),))
    before = contents(data)
    with pytest.raises(KnobnetError) as refused:
        upgrade(data)
    assert (refused.value.kind, contents(data)) == ("damaged", before)
