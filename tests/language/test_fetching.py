"""Fetching the model: from a folder, and from a hub on loopback that serves the tiny one."""

import hashlib
import json
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from filelock import FileLock
from safetensors.numpy import load_file, save_file

from knobnet.launcher.archive import write_backup
from knobnet_service.tasks.challenges import Library
from knobnet_service.tasks.language import fetching, model_file
from knobnet_shared.errors import KnobnetError
from tests.language.tiny import write_hub_files
from tests.support.system import knobnet


@pytest.fixture
def hub(hub_files, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            server.asked.append((self.path, self.headers.get("Authorization")))
            content = (hub_files / name).read_bytes() if (hub_files / name).is_file() else None
            self.send_response(404 if content is None or name == server.lacks else 200)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", f'"{hashlib.sha256(name.encode()).hexdigest()}"')
            self.send_header("Content-Length", len(content or b""))
            self.end_headers()
            return content or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    digest = hashlib.sha256((hub_files / "model.safetensors").read_bytes()).hexdigest()
    monkeypatch.setattr(fetching, "WEIGHTS_SHA256", digest)
    monkeypatch.setenv("HF_TOKEN", "made-up")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.lacks, server.address = [], None, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def left_in(models):
    return [path.name for path in models.iterdir() if path.name != ".lock"]


def test_a_download_tells_its_progress_and_sends_no_token(hub, tmp_path, tiny_model):
    steps = {}
    fetching.fetch(tmp_path, address=hub.address, progress=lambda step, done, size: steps.update({step: done / size}))
    assert steps == dict.fromkeys([*model_file.HUB_FILES, "installing"], 1)
    assert left_in(tmp_path) == [tiny_model.name]
    assert all(path.startswith("/distilbert/distilgpt2/") and token is None for path, token in hub.asked)


def test_a_download_that_fails_is_interrupted_or_is_of_another_model_leaves_nothing(hub, tmp_path, monkeypatch):
    hub.lacks = "model.safetensors"
    with pytest.raises(KnobnetError, match=r"model\.safetensors could not be downloaded \(.*404"):
        fetching.fetch(tmp_path, address=hub.address)
    assert left_in(tmp_path) == []
    hub.lacks = None
    for last in ("model.safetensors", "installing"):

        def interrupt(step, *_, last=last):
            if step == last:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            fetching.fetch(tmp_path, address=hub.address, progress=interrupt)
        assert left_in(tmp_path) == []
    monkeypatch.setattr(fetching, "WEIGHTS_SHA256", "0" * 64)
    with pytest.raises(KnobnetError, match="is not distilgpt2's"):
        fetching.fetch(tmp_path, address=hub.address)
    assert left_in(tmp_path) == []


def _config(**changes):
    def edit(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return edit


def _cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-9])


def _poison(folder):
    tensors = load_file(folder / "model.safetensors")
    save_file(tensors | {"transformer.ln_f.bias": np.full(24, np.nan, np.float32)}, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b""), "model.safetensors is cut short"),
        (lambda folder: (folder / "model.safetensors").write_text("version 1\noid"), "not a safetensors file"),
        (_cut("model.safetensors"), "model.safetensors is cut short"),
        (_cut("tokenizer.json"), "tokenizer.json is damaged"),
        (_cut("config.json"), "config.json is damaged"),
        (_config(n_layer=12), "n_layer in config.json is 12, not 6"),
        (_config(activation_function="relu"), "activation_function"),
        (_config(n_embd=48), "does not fit config.json"),
        (_config(n_embd=[]), "config.json is damaged"),
        (_poison, "not finite"),
    ],
)
def test_a_bad_folder_is_refused_by_its_cause_and_the_earlier_model_stays(hub_files, tmp_path, damage, cause):
    models, folder = tmp_path / "models", shutil.copytree(hub_files, tmp_path / "bad")
    fetching.fetch(models, hub_files)
    before = left_in(models)
    damage(folder)
    with pytest.raises(KnobnetError, match=cause):
        fetching.fetch(models, folder)
    assert left_in(models) == before


def test_a_fetch_clears_what_a_crash_has_left_and_mends_a_cut_model(hub_files, tiny_model, tmp_path):
    (tmp_path / "fetching").mkdir()
    (tmp_path / tiny_model.name).write_bytes(tiny_model.read_bytes()[:-1])
    assert model_file.present(tmp_path) is None
    with FileLock(tmp_path / ".lock"), pytest.raises(KnobnetError, match="being fetched already"):
        fetching.fetch(tmp_path, hub_files)
    fetching.fetch(tmp_path, hub_files)
    assert left_in(tmp_path) == [model_file.present(tmp_path).name]


def test_a_start_clears_what_a_killed_fetch_has_left(rig):
    (rig.data.models / "fetching").mkdir(parents=True)
    (rig.data.models / "fetching" / "draft").write_bytes(b"half")
    rig.restart()
    assert left_in(rig.data.models) == []


def test_another_model_makes_another_challenge(hub_files, tmp_path):
    library = Library(tmp_path / "challenges")
    first = library.fetch("language", hub_files)
    second = library.fetch("language", write_hub_files(tmp_path / "other", seed=1))
    assert first.origin != second.origin
    assert (bool(first.problem), second.problem) == (True, None)


def test_the_command_takes_a_folder_and_nothing_is_fetched_unasked(hub_files, tmp_path):
    library = Library(tmp_path / "challenges")
    with pytest.raises(KnobnetError, match=r"^The language model has not been fetched"):
        library.load("language")
    assert not (tmp_path / "models").exists()
    done = knobnet("challenge", "fetch", "language", "--from", hub_files, "--data", tmp_path)
    assert "installing: 100%" in done.stderr
    assert [each.ready for each in library.list() if each.kind == "language"] == [True] * 3


def test_a_backup_leaves_the_model_out(rig, hub_files, tmp_path_factory):
    rig.library.fetch("language", hub_files)
    write_backup(rig.data, path := tmp_path_factory.mktemp("backup") / "backup.zip")
    with zipfile.ZipFile(path) as archive:
        assert not [name for name in archive.namelist() if name.endswith(".safetensors")]
