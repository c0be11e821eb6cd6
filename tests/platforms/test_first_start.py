"""The first command, on the newest Python and on one that is too old."""

import os
import shutil
import subprocess

from tests.platforms import lesson
from tests.platforms.tools import from_conda, run
from tests.support.checkout import copy_of_repository
from tests.support.system import System

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def test_an_old_python_asks_for_a_new_one_and_then_finds_it(tmp_path, open_page):
    old, newest = from_conda("py39", "python=3.9") / "bin/python", from_conda("py315", "python=3.15") / "bin/python3.15"
    checkout, programs = copy_of_repository(tmp_path / "knobnet"), tmp_path / "bin"
    how = {"cwd": checkout, "env": ENVIRONMENT | {"PATH": str(programs)}}
    refused = subprocess.run([old, "scripts/prepare_venv.py"], capture_output=True, text=True, **how)
    assert refused.returncode == 1
    assert refused.stderr.startswith("Install the standard 64-bit Python 3.15,")
    assert not (checkout / ".venv").exists()

    programs.mkdir()
    (programs / newest.name).symlink_to(newest)
    run(old, "-m", "venv", "--without-pip", ".venv", **how)  # as a failed install leaves it
    run(old, "scripts/prepare_venv.py", **how)
    python = checkout / ".venv/bin/python"
    assert run(python, "--version").startswith("Python 3.15")
    assert run(old, "scripts/prepare_venv.py", **how) == ""

    how = {"cwd": tmp_path, "env": ENVIRONMENT}
    with System(tmp_path / "data", "embedded", program=[checkout / ".venv/bin/knobnet"], **how) as system:
        host, phone = lesson.join(open_page, system.links["host"])
        lesson.tune(phone)
        lesson.open_the_file_forms(host)
    assert "Traceback" not in system.output
    lesson.check_readers(lambda code: run(python, "-c", code, **how), tmp_path)
    shutil.rmtree(checkout)
