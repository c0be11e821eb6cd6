"""Windows Python under Wine, from Git's checkout to Ctrl-C. Wine says nothing about the firewall or real shares."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.language.tiny import write_hub_files
from tests.platforms import lesson
from tests.platforms.tools import FOLDER, windows_python
from tests.platforms.wine import ENVIRONMENT, inside, share, wine, wine_running
from tests.support.checkout import copy_of_repository, git
from tests.support.system import Launcher
from tests.support.waiting import PATIENCE_SECONDS, wait_for

KNOBNET, PYTHON = r".venv\Scripts\knobnet.exe", r".venv\Scripts\python.exe"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """Installed as the README says."""
    python = windows_python()
    with tempfile.TemporaryDirectory(prefix="windows-", dir=FOLDER) as home, wine_running():
        folder, source = Path(home, "Zoë's Knobnet"), copy_of_repository(tmp_path_factory.mktemp("repository"))
        git("clone", "--quiet", "--config", "core.autocrlf=true", source, folder, cwd=home)
        wine(python, r"scripts\prepare_venv.py", cwd=folder)
        yield folder


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.parametrize("place", ["drive", "share"])
def test_a_class_joins_tunes_is_backed_up_and_restored_and_stops(checkout, open_page, place):
    (folder := checkout.parent / place).mkdir()
    data = (share(folder) if place == "share" else rf"..\{place}") + r"\class #7b 100%"

    def knobnet(*words):
        return wine(KNOBNET, *words, "--data", data, cwd=checkout)

    how = {"cwd": checkout, "env": ENVIRONMENT, "stdin": subprocess.DEVNULL, "start_new_session": True}
    options = ["--data", data, "--no-browser", "--broker-port=0", "--web-port=0"]
    with Launcher("up", *options, program=inside("wine", KNOBNET), **how) as up:
        wait_for(lambda: "Knobnet is running" in up.output or up.process.poll() is not None, 5 * PATIENCE_SECONDS)
        host_link = json.loads(knobnet("status", "--json"))["links"]["host"]
        host, phone = lesson.join(open_page, host_link)
        saved = lesson.tune(phone)
        lesson.open_the_file_forms(host)
        knobnet("backup", f"{place}.zip")
        assert lesson.tune(phone) != saved
        knobnet("restore", f"{place}.zip")
        expect(lesson.first_weight(phone)).to_have_text(saved)

        os.killpg(up.process.pid, signal.SIGINT)  # Wine makes it a Ctrl-C
        up.process.wait(PATIENCE_SECONDS)
        wait_for(lambda: is_closed(urlsplit(host_link).port))
        state = folder / "class #7b 100%/run/main.json"
        wait_for(lambda: json.loads(state.read_bytes())["pid"] == -1, what="the launcher's orderly end")
        wait_for(lambda: "python.exe" not in wine("tasklist"), what="every part to end")
        assert "Traceback" not in up.output


def test_every_kind_of_model_file_is_read(checkout):
    lesson.check_readers(lambda code: wine(PYTHON, "-c", code, cwd=checkout), checkout)


def test_files_that_are_open_or_mapped_and_a_tunnel_left_behind(checkout):
    (checkout / "hub").mkdir()
    write_hub_files(checkout / "hub")
    wine(PYTHON, shutil.copy(Path(__file__).with_name("on_windows.py"), checkout), cwd=checkout)
