"""Getting MNIST, from a server on loopback or from a folder. The real address is never contacted."""

import gzip
import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from knobnet import cli
from knobnet_service.tasks.challenges.sources import idx, mnist
from tests.challenges.support import idx_file, mnist_files, refusal, write_folder

FILES = mnist_files(200, 50)
IMAGES, LABELS = "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """The folder of a server that stands in for the real one."""
    folder = write_folder(tmp_path / "served", FILES)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(mnist, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(
            mnist, "CHECKSUMS", {name: hashlib.md5(FILES[name]).hexdigest() for name in mnist.CHECKSUMS}
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


def is_ready(library):
    return next(each.ready for each in library.list() if each.name == "mnist")


def test_it_downloads_once_with_progress(library):
    assert "must be fetched" in refusal(library.load, "mnist")
    reports = []
    challenge = library.fetch("mnist", progress=lambda *report: reports.append(report))
    assert (len(challenge.train), len(challenge.test), len(challenge.hidden)) == (190, 50, 10)
    assert challenge.test.targets.argmax(axis=1).tolist() == list(range(10)) * 5
    assert {(name, len(content), len(content)) for name, content in FILES.items()} < set(reports)
    assert is_ready(library)
    reports.clear()
    library.fetch("mnist", progress=lambda *report: reports.append(report))
    assert reports == []


def test_a_wrong_checksum_keeps_nothing(library, served):
    (served / LABELS).write_bytes(gzip.compress(idx_file(np.zeros(50))))
    assert f"{LABELS} arrived with the wrong checksum" in refusal(library.fetch, "mnist")
    assert not is_ready(library)


def test_a_failed_download_names_the_way_round_and_keeps_the_old_data(library, served):
    library.fetch("mnist")
    (served / IMAGES).unlink()
    message = refusal(library.fetch, "mnist", address=mnist.ADDRESS)
    assert f"Could not download {IMAGES}" in message
    assert "--from FOLDER" in message
    assert library.load("mnist").rows == 250


def test_the_command_shows_a_bar_or_prints_json(tmp_path, capsys):
    cli.main(["challenge", "fetch", "mnist", "--data", str(tmp_path)])
    printed = capsys.readouterr()
    assert f"{IMAGES}: 100%" in printed.err
    assert "ready, with 250 cases" in printed.out
    cli.main(["challenge", "fetch", "mnist", "--again", "--json", "--data", str(tmp_path)])
    assert json.loads(capsys.readouterr().out) == {"rows": 250}


def test_a_folder_may_hold_one_pair_unpacked(library, tmp_path):
    files = {name.removesuffix(".gz").replace("-idx", ".idx"): gzip.decompress(FILES[name]) for name in FILES}
    folder = write_folder(tmp_path / "mine", {name: files[name] for name in files if name.startswith("train")})
    challenge = library.fetch("mnist", folder)
    assert (len(challenge.train), len(challenge.test), len(challenge.hidden)) == (160, 30, 10)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "has none of train-images"),
        ({IMAGES: FILES[IMAGES]}, f"{LABELS} is missing"),
        ({IMAGES: FILES[LABELS], LABELS: FILES[LABELS]}, f"{IMAGES}: this is not an IDX file of images"),
        ({IMAGES: FILES[IMAGES][:500], LABELS: FILES[LABELS]}, f"{IMAGES}: it is damaged or cut short"),
        ({IMAGES: FILES[IMAGES], LABELS: idx_file(np.zeros(49))}, "a label from 0 to 9 for each"),
        ({IMAGES: FILES[IMAGES], LABELS: idx_file(np.full(50, 10))}, "a label from 0 to 9 for each"),
    ],
)
def test_a_wrong_folder_is_explained(library, tmp_path, files, cause):
    assert cause in refusal(library.fetch, "mnist", write_folder(tmp_path / "mine", files))
    assert not is_ready(library)


def test_idx_sizes_must_be_true_and_modest():
    assert "are allowed" in refusal(idx.parse, b"\0\0\x08\x03" + b"\xff" * 12, 3)
    assert "does not hold the 3 values" in refusal(idx.parse, idx_file(np.zeros(3)) + b"\0", 1)
