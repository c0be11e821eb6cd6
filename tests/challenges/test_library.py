"""Keeping, retitling and removing challenges, and noticing that one has changed."""

import os
import shutil

import pytest

from knobnet_service.tasks.challenges import Library, imported, variant
from knobnet_service.tasks.lost import LostTask
from tests.challenges.support import XOR, csv_file, facts, mnist_files, refusal, write_folder

TABLE = csv_file("x,y", [(n, 2 * n) for n in range(200)])
NAMES_A_TABLE = 'version = 1\ntitle = "Mine"\n[data]\nsource = "table"\nfile = "mine.csv"\noutputs = ["y"]\n'


def write(library, files):
    library.folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (library.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def filenames(library):
    return sorted(path.name for path in library.folder.glob("[!.]*"))


def fingerprint(library, name):
    (listed,) = (each.fingerprint for each in library.list() if each.name == name)
    assert listed == library.load(name).origin.fingerprint
    return listed


def test_a_fingerprint_follows_the_content_and_not_the_dates(library, tmp_path):
    write(library, {"mine.toml": NAMES_A_TABLE, "mine.csv": TABLE})
    first = fingerprint(library, "mine")
    copy = Library(shutil.copytree(library.folder, tmp_path / "copy"))
    os.utime(copy.folder / "mine.csv", (1e9, 1e9))
    assert fingerprint(copy, "mine") == first
    write(library, {"mine.csv": TABLE + b"\n1,1"})
    write(copy, {"mine.toml": NAMES_A_TABLE + "seed = 1\n"})
    assert len({first, fingerprint(library, "mine"), fingerprint(copy, "mine")}) == 3


@pytest.mark.parametrize("name", ["forward-pass", "circle", "digits-3-8", "transformer"])
def test_a_kept_challenge_equals_its_task(library, name):
    base = library.load(name)
    for task in (base, variant(base, hidden=[3]), imported(base.start(), "model", base)):
        kept = library.keep("Ours", task)
        assert facts(Library(library.folder).load(kept.name)) == facts(task)
    assert [each.name for each in library.list() if not each.built_in] == ["ours", "ours-2", "ours-3"]
    assert not list(library.folder.glob("*.npz"))


def test_a_task_can_be_kept_after_its_data_has_changed(library, tmp_path):
    write(library, {"mine.toml": NAMES_A_TABLE, "mine.csv": TABLE})
    tasks = [library.load("mine"), library.fetch("mnist", write_folder(tmp_path / "first", mnist_files()))]
    write(library, {"mine.csv": "x,y\n1,2\n"})
    library.fetch("mnist", write_folder(tmp_path / "second", mnist_files(200, 50)))
    assert fingerprint(library, "mnist") != tasks[1].origin.fingerprint
    for task in tasks:
        assert facts(library.keep("xor", task)) == facts(task)
    assert "is gone" in refusal(library.keep, "Lost", LostTask.because("a", "A", "its file is gone"))


@pytest.mark.parametrize("title", ["Klasse 7b · Häuser", "房子", ' "a" \\ b ', "é" * 80])
def test_a_title_stays_as_typed(library, title):
    added = library.add_table("table", TABLE, "t.csv", ["y"], title=title)
    library.add_toml("file", XOR)
    library.retitle("file", title)
    assert added.title == library.load("file").title == library.keep(title, added).title == title
    assert variant(variant(added, hidden=[2]), hidden=[3]).title in (f"{title} · 1-3-1", "é" * 80)


@pytest.mark.parametrize(("title", "cause"), [(" ", "empty"), ("a\nb", "one line"), ("é" * 81, "at most 80")])
def test_a_bad_title_changes_nothing(library, title, cause):
    xor = library.add_toml("file", XOR)
    assert cause in refusal(library.retitle, "file", title)
    assert cause in refusal(library.keep, title, xor)
    assert cause in refusal(library.add_table, "table", TABLE, "t.csv", ["y"], title=title)
    assert (filenames(library), library.load("file").title) == (["file.toml"], xor.title)


def test_retitling_keeps_comments_and_layout(library):
    text = "# ours\r\nversion = 1\r\ntitle   = \"Old\"  # for 7b\r\n\r\n[data]\r\nsource = 'sums'\r\n"
    write(library, {"mine.toml": text, "typo.toml": text + "cuont = 3"})
    library.retitle("mine", "New")
    assert (library.folder / "mine.toml").read_bytes().decode() == text.replace("Old", "New")
    assert "did you mean count?" in refusal(library.retitle, "typo", "New")
    assert "built in" in refusal(library.retitle, "xor", "New")


def test_removing_deletes_only_what_knobnet_stored_for_that_challenge(library):
    stored = library.add_table("table", TABLE, "t.csv", ["y"]).spec.data.file
    text = (library.folder / "table.toml").read_text("utf-8")
    own = {"mine.csv": TABLE, "mine-12345678.safetensors": "a model"}
    handwritten = NAMES_A_TABLE + '[network]\nfile = "mine-12345678.safetensors"'
    write(library, {"Broken copy.toml": text + "oops", "mine.toml": handwritten, "xor.toml": XOR, **own})
    library.remove("table")
    assert stored in filenames(library)
    for name in ("Broken copy", "mine", "xor"):
        library.remove(name)
    assert filenames(library) == sorted(own)
    (removed,) = library.folder.parent.glob("replaced/challenges/mine-*.toml")
    assert removed.read_text("utf-8") == handwritten
