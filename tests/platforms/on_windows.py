"""Run by Windows Python: files that are open or mapped while Knobnet replaces them, and a program left behind."""

import subprocess
import sys
import threading
from pathlib import Path

from knobnet.launcher.processes import end_leftovers
from knobnet_dashboard.sharing.leftover import note_program
from knobnet_service.tasks.language import fetching, model_file
from knobnet_shared.files import write_atomically
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder

WRITER = """
from pathlib import Path
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder
for port in range(300):
    Reach(shared=True, server_port=port).write(DataFolder(Path("busy")))
"""


def refusal(action):
    try:
        action()
    except OSError as error:
        return str(error)
    raise AssertionError("Windows allowed it")


def an_open_file_is_replaced_once_it_is_closed():
    path, other = Path("results.csv"), Path("other.csv")
    path.write_bytes(b"old")
    other.touch()
    with path.open("rb") as reader:
        refusal(lambda: other.replace(path))  # so Wine is as strict as Windows
        assert "open in another program" in refusal(lambda: write_atomically(path, b"new"))
        threading.Timer(0.2, reader.close).start()
        write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def a_reader_never_misses_a_file_that_another_process_rewrites():
    data = DataFolder(Path("busy"))
    data.reach_file.parent.mkdir(parents=True)
    Reach(shared=True).write(data)
    with subprocess.Popen([sys.executable, "-c", WRITER]) as writer:
        while writer.poll() is None:
            assert Reach.read(data).shared
            threading.Event().wait(0.002)
    assert (writer.returncode, Reach.read(data).server_port) == (0, 299)


def a_model_that_is_in_use_can_be_fetched_again():
    models = Path("models")
    fetching.fetch(models, Path("hub"))
    in_use, _ = model_file.load(path := model_file.present(models))
    fetching.fetch(models, Path("hub"))
    assert model_file.present(models) == path
    del in_use


def the_tunnel_of_a_dead_dashboard_is_ended():
    data = DataFolder(Path("tunnel"))
    data.tunnel_file.parent.mkdir(parents=True)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as tunnel:
        note_program(data, tunnel.pid)
        end_leftovers(data, ["dashboard"])
        assert tunnel.poll() is not None


an_open_file_is_replaced_once_it_is_closed()
a_reader_never_misses_a_file_that_another_process_rewrites()
a_model_that_is_in_use_can_be_fetched_again()
the_tunnel_of_a_dead_dashboard_is_ended()
