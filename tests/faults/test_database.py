"""A database that cannot be used is named, and not one byte of it or of its log changes."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder
from tests.service.rig import Rig
from tests.support.system import System, knobnet

PAGE = 4096


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """A data folder as kill -9 leaves it: with a log beside the database."""
    with System(tmp_path_factory.mktemp("crashed"), dashboard=False) as system:
        system.restart()  # so that the database itself has its tables
        assert system.board("pi").tune(0, "weight", [0, 0], 1.5)["ok"]
        system.kill("all")
    return system.data.root


@pytest.fixture
def data(crashed, tmp_path):
    return DataFolder(shutil.copytree(crashed, tmp_path / "data"))


def files(data):
    return [data.database, data.root / "knobnet.db-wal"]


def content(data):
    return [path.read_bytes() if path.exists() else b"" for path in files(data)]


def in_the_log(statement):
    """A change that has not reached the database itself, which closing the file for writing would bring about."""

    def spoil(data):
        with closing(sqlite3.connect(data.database, isolation_level=None)) as database:
            database.execute(statement)
            before = content(data)
        for path, stored in zip(files(data), before, strict=True):
            path.write_bytes(stored)

    return spoil


def in_the_file(change, keep_log=False):
    def spoil(data):
        if not keep_log:
            with closing(sqlite3.connect(data.database)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        data.database.write_bytes(change(data.database.read_bytes()))

    return spoil


CASES = {
    "newer": (in_the_log("PRAGMA user_version = 99"), "is from a newer Knobnet"),
    "another program's": (in_the_log("PRAGMA application_id = 7"), "is damaged"),
    "a table is gone": (in_the_log("DROP TABLE moves"), "is damaged"),
    "a record is garbled": (in_the_log("UPDATE records SET document = '{' WHERE kind = 'room'"), "is damaged"),
    "weights are cut": (in_the_log("UPDATE checkpoints SET weights = x'000000'"), "is damaged"),
    "checkpoints are gone": (in_the_log("DELETE FROM checkpoints"), "is damaged"),
    "a run is gone": (in_the_log("DELETE FROM runs"), "is damaged"),
    "a move points nowhere": (in_the_log("UPDATE moves SET place = 999"), "is damaged"),
    "text": (in_the_file(lambda _: b"not a database" * 100), "is damaged"),
    "one byte": (in_the_file(lambda stored: stored[:1]), "is damaged"),
    "half": (in_the_file(lambda stored: stored[: len(stored) // 2]), "is damaged"),
    "a page of zeros": (in_the_file(lambda stored: stored[:PAGE] + bytes(PAGE) + stored[2 * PAGE :]), "is damaged"),
    "emptied beside its log": (in_the_file(lambda _: b"", keep_log=True), "is damaged"),
}


def open_service(data):
    Rig(data.root).close()


def test_the_unspoiled_database_opens(data):
    assert all(content(data))
    open_service(data)
    with closing(sqlite3.connect(data.database)) as database:
        assert database.execute("SELECT after FROM moves").fetchall() == [(1.5,)]


@pytest.mark.parametrize("case", CASES)
def test_it_is_named_and_kept(data, case):
    spoil, words = CASES[case]
    spoil(data)
    before = content(data)
    with pytest.raises(KnobnetError, match=words) as refusal:
        open_service(data)
    assert str(data.database) in str(refusal.value)
    assert content(data) == before


@pytest.mark.parametrize("case", ["newer", "weights are cut"])
def test_up_fails_with_that_one_message(data, case):
    spoil, words = CASES[case]
    spoil(data)
    before = content(data)
    failed = knobnet("up", "--data", data.root, "--broker-port", 0, "--no-dashboard", check=False)
    assert failed.returncode != 0
    [message] = failed.stderr.splitlines()
    assert f"{data.database} {words}" in message
    assert content(data) == before
