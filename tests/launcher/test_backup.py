"""`knobnet backup` and `knobnet restore`."""

import json
import sqlite3
import stat
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from knobnet.cli import main
from knobnet.launcher.archive import unpack_backup
from knobnet.launcher.restoring import finish_restore, pending_folder
from knobnet_shared.files import move
from knobnet_shared.settings import DataFolder
from tests.support.board import Board
from tests.support.client import Client
from tests.support.system import System

FILES = {"challenges/notes/kept.txt": "a challenge's file", "lessons/kept.txt": "a lesson's file"}


def first_weight(login):
    with Board(login) as board:
        return board.wait_lcd()["value"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """A running system, its board's login, and a backup from when the first weight was 1.5."""
    folder = tmp_path_factory.mktemp("backup")
    with System(folder / "data", dashboard=False) as system:
        for name, text in FILES.items():
            (system.data.root / name).parent.mkdir(parents=True, exist_ok=True)
            (system.data.root / name).write_text(text)
        with Board(system.account("pi")) as board:
            board.wait_lcd()
            assert board.tune(0, "weight", [0, 0], 1.5)["ok"]
            file = Path(system.cli_json("backup", folder)["file"])
            assert board.tune(0, "weight", [0, 0], -2.0)["ok"]
        yield system, board.login, file


def test_a_backup_is_private_and_replaces_no_file(backed_up):
    system, _, file = backed_up
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with pytest.raises(SystemExit, match="exists"):
        main(["backup", str(file), "--data", str(system.data.root)])


def test_a_backup_into_a_folder_that_is_not_there_is_refused(backed_up, tmp_path):
    with pytest.raises(SystemExit, match="no folder"):
        main(["backup", f"{tmp_path}/stick/", "--data", str(backed_up[0].data.root)])


def test_a_live_restore_goes_back_and_keeps_what_it_replaced(backed_up):
    system, login, file = backed_up
    later = system.account("later")
    (system.data.lessons / "kept.txt").write_text("edited since")
    replaced = Path(system.cli_json("restore", file)["replaced"])
    assert first_weight(login) == 1.5
    with pytest.raises(PermissionError):
        Client(later)
    assert {name: (system.data.root / name).read_text() for name in FILES} == FILES
    assert (replaced / "lessons/kept.txt").read_text() == "edited since"
    with System(replaced, dashboard=False) as earlier:
        assert first_weight(earlier.account("pi")) == -2.0


def test_a_restore_mends_a_damaged_folder_with_the_same_accounts(backed_up, tmp_path):
    system, login, file = backed_up
    for name in ("knobnet.db", "broker.json"):
        (tmp_path / name).write_text("ruined")
    main(["restore", str(file), "--data", str(tmp_path)])
    assert DataFolder(tmp_path).read_broker() == system.settings
    assert stat.S_IMODE((tmp_path / "knobnet.db").stat().st_mode) == 0o600
    with System(tmp_path, dashboard=False) as restored:
        assert restored.tokens == system.tokens
        assert restored.account("pi").password == login.password
        assert restored.board("new").lcd["value"] == 1.5


def test_the_next_start_finishes_an_interrupted_restore(backed_up, tmp_path):
    data = DataFolder(tmp_path)
    pending_folder(data).mkdir()
    unpack_backup(backed_up[2], DataFolder(pending_folder(data)), data)
    (pending_folder(data) / "challenges").rename(data.challenges)
    with System(tmp_path, dashboard=False) as system:
        assert system.board("new").lcd["value"] == 1.5
        assert {name: (tmp_path / name).read_text() for name in FILES} == FILES


def test_a_swap_that_is_cut_off_anywhere_sets_aside_one_whole_folder(backed_up, tmp_path, monkeypatch):
    before = {"knobnet.db": "rooms", "tasks/old.json": "task", "lessons/old.toml": "lesson"}
    for steps in range(8):
        data, left = DataFolder(tmp_path / str(steps)), iter(range(steps))
        for name, text in before.items():
            (data.root / name).parent.mkdir(parents=True, exist_ok=True)
            (data.root / name).write_text(text)
        pending_folder(data).mkdir()
        unpack_backup(backed_up[2], DataFolder(pending_folder(data)), data)
        incoming = contents(pending_folder(data) / "tasks")
        with monkeypatch.context() as patch, suppress(StopIteration):
            patch.setattr("knobnet.launcher.restoring.move", lambda *paths, left=left: (next(left), move(*paths)))
            finish_restore(data)
        assert pending_folder(data).exists()
        kept = finish_restore(data)
        assert {name: (kept / name).read_text() for name in before} == before
        assert contents(data.tasks) == incoming


def rewritten(file, target, changes):
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(target, "w") as copy:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            if content is not None:
                copy.writestr(name, content)
    return target


def assert_refused(file, tmp_path, cause):
    data = tmp_path / "data"
    data.mkdir(exist_ok=True)
    (data / "knobnet.db").write_text("precious")
    with pytest.raises(SystemExit, match=cause):
        main(["restore", str(file), "--data", str(data)])
    assert contents(data) == {"knobnet.db": b"precious"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"knobnet-backup.json": json.dumps({"version": 3})}, "newer Knobnet"),
        ({"knobnet-backup.json": "[]"}, "damaged"),
        ({"knobnet-backup.json": None}, "not a Knobnet backup"),
        ({"knobnet.db": None}, "damaged"),
        ({"knobnet.db": b""}, "damaged"),
        ({"knobnet.db": b"rubbish" * 1000}, "database .* is damaged"),
        ({"broker-settings.json": "{}"}, "damaged"),
        ({"challenges/../../outside": "x"}, "damaged"),
        ({"passwords": "x"}, "damaged"),
    ],
)
def test_a_bad_backup_changes_nothing(backed_up, tmp_path, changes, cause):
    assert_refused(rewritten(backed_up[2], tmp_path / "bad.zip", changes), tmp_path, cause)


def test_a_newer_database_is_refused(backed_up, tmp_path):
    with zipfile.ZipFile(backed_up[2]) as archive:
        database = Path(archive.extract("knobnet.db", tmp_path))
    with closing(sqlite3.connect(database)) as newer:
        newer.execute("PRAGMA user_version = 99")
    file = rewritten(backed_up[2], tmp_path / "newer.zip", {"knobnet.db": database.read_bytes()})
    assert_refused(file, tmp_path, "newer Knobnet")


def test_a_cut_or_scratched_file_is_refused(backed_up, tmp_path):
    content = backed_up[2].read_bytes()
    for broken in (b"", content[: len(content) // 2], content[50:], content[:300] + bytes(50) + content[350:]):
        (tmp_path / "broken.zip").write_bytes(broken)
        assert_refused(tmp_path / "broken.zip", tmp_path, "damaged")


def test_an_unused_folder_has_nothing_to_back_up(tmp_path):
    with pytest.raises(SystemExit, match="nothing to back up"):
        main(["backup", str(tmp_path), "--data", str(tmp_path)])
