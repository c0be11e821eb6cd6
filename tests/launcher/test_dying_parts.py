"""Which deaths `knobnet up` recovers from, and which make it stop."""

import os
import signal

import psutil
import pytest

from knobnet.launcher.processes import is_alive
from knobnet.launcher.supervisor import MOST_QUICK_DEATHS
from tests.support.system import System, knobnet
from tests.support.waiting import PATIENCE_SECONDS, wait_for

RAISE_ON_SIGUSR1 = """
import signal

def fail(*_):
    raise ZeroDivisionError("a bug\\nin two lines")

signal.signal(signal.SIGUSR1, fail)
"""
NOTHING_IS_QUICK = """
from knobnet.launcher import supervisor

supervisor.QUICK_SECONDS = supervisor.QUICK_KILL_SECONDS = 0
"""
ALL_IS_QUICK = NOTHING_IS_QUICK.replace("= 0", "= 600")  # however long a start takes on a busy computer
SERVICE_IS_KILLED_AS_IT_STARTS = """
import os, signal, sys

if "service" in sys.orig_argv:
    os.kill(os.getpid(), signal.SIGKILL)
"""


def running_first(code, folder):
    """An environment in which every Python process begins with `code`."""
    (folder / "sitecustomize.py").write_text(code)
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def end_repeatedly(system, part, number, times):
    """Send the signal each time that the system is ready."""
    for _ in range(times):
        process = system.part(part)
        system.wait_ready()
        process.send_signal(number)
        wait_for(lambda process=process: not is_alive(process))


@pytest.mark.parametrize(
    ("part", "number", "error"),
    [
        ("service", signal.SIGUSR1, "ZeroDivisionError: a bug in two lines"),
        ("service", signal.SIGSEGV, "signal 11"),
        ("broker", signal.SIGSEGV, "SIGSEGV"),
        ("broker", signal.SIGKILL, "it was killed"),
    ],
)
def test_three_crashes_after_good_starts_end_up_with_one_message(tmp_path, part, number, error):
    environment = running_first(RAISE_ON_SIGUSR1 + ALL_IS_QUICK, tmp_path)
    with System(tmp_path / "data", dashboard=False, env=environment, cwd=tmp_path) as up:
        end_repeatedly(up, part, number, 3)
        assert up.process.wait(PATIENCE_SECONDS) == 1
    (message,) = [line for line in up.output.splitlines() if line.startswith("knobnet:")]
    assert f"The {part} keeps dying" in message
    assert error in message
    assert up.output.count("Starting it again") == 2
    assert "Traceback" not in up.output
    assert ("in fail" in up.crashes) == (number == signal.SIGUSR1)
    assert not [each for each in psutil.process_iter(["cmdline"]) if str(up.data.root) in (each.info["cmdline"] or [])]


@pytest.mark.parametrize(("number", "said"), [(signal.SIGUSR1, "crashed (ZeroDivision"), (signal.SIGKILL, "stopped")])
def test_deaths_that_are_far_apart_never_end_up(tmp_path, number, said):
    environment = running_first(RAISE_ON_SIGUSR1 + NOTHING_IS_QUICK, tmp_path)
    with System(tmp_path / "data", dashboard=False, env=environment) as up:
        end_repeatedly(up, "service", number, MOST_QUICK_DEATHS)
        up.wait_ready()
        assert up.output.count(f"The service has {said}") == MOST_QUICK_DEATHS


def test_a_part_that_is_killed_at_every_start_fails_the_start(tmp_path):
    environment = running_first(SERVICE_IS_KILLED_AS_IT_STARTS, tmp_path)
    failed = knobnet(
        "up", "--data", tmp_path / "data", "--broker-port=0", "--no-dashboard", check=False, env=environment
    )
    assert failed.returncode == 1
    assert failed.stderr.startswith("knobnet: The service keeps dying, so Knobnet has stopped. ")
    assert failed.stderr.count("\n") == 1
