"""A real `knobnet up` on free loopback ports."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from knobnet.accounts import add_board
from knobnet.control import call
from knobnet.launcher.addresses import links
from knobnet.launcher.processes import is_alive, kill_all
from knobnet.launcher.readiness import wait_for_dashboard, wait_for_service
from knobnet.launcher.run_state import read_state, run_folder
from knobnet_shared.settings import DataFolder
from tests.support.board import Board
from tests.support.waiting import PATIENCE_SECONDS, wait_for

KNOBNET = (sys.executable, "-m", "knobnet")
AS_INSTALLED = os.pathsep.join(filter(None, [str(Path(__file__).with_name("as_installed")), os.getenv("PYTHONPATH")]))


def knobnet(*words, check=True, program=KNOBNET, **how):
    """Run a command. Returns the CompletedProcess, with text output."""
    done = subprocess.run([*program, *map(str, words)], capture_output=True, text=True, **how)
    assert not check or done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Launcher:
    """A command that runs until it is stopped: `up`, `service` or `dashboard`."""

    def __init__(self, *words, program=KNOBNET, **how):
        self._command = [*program, *map(str, words)]
        self._how = how
        self._log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        if "PYTEST_CURRENT_TEST" in os.environ:
            print(self.output)  # shown if the test has failed

    @property
    def output(self):
        """All that it and its parts have printed."""
        return Path(self._log.name).read_text()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=self._log, stderr=subprocess.STDOUT, **self._how)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)

    def processes(self):
        """The launcher, and all below it."""
        launcher = psutil.Process(self.process.pid)
        return [launcher, *launcher.children(recursive=True)]


class System(Launcher):
    """`with System(tmp_path / "data") as system:`; `dashboard=False` starts much faster.

    `links` has the URLs "host", "play" and "view", `tokens` their tokens, and `url` the dashboard's address.
    A port of 0 is any free one; None leaves the option out.
    """

    def __init__(
        self, data_dir, broker="mosquitto", challenge=None, args=(), dashboard=True, broker_port=0, web_port=0, **how
    ):
        self.data = DataFolder(Path(data_dir).resolve())
        self._boards = []
        self._challenge = ["--challenge", challenge] if challenge else []
        self._words = ["up", "--data", str(self.data.root), "--broker", broker, "--no-browser", *map(str, args)]
        self._words += [] if dashboard else ["--no-dashboard"]
        self.broker_port, self.web_port = broker_port, web_port
        how.setdefault("env", os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": AS_INSTALLED})
        super().__init__(**how)
        self._program = self._command

    def start(self):
        """Return once it is ready. A later start has the same ports, and resumes room main."""
        asked = {"--broker-port": self.broker_port, "--web-port": self.web_port}
        ports = [f"{option}={port}" for option, port in asked.items() if port is not None]
        self._command = [*self._program, self._words[0], *ports, *self._words[1:], *self._challenge]
        self._challenge = []
        super().start()
        self.wait_ready()

    def wait_ready(self):
        def ready():
            assert self.process.poll() is None, f"knobnet up has ended:\n{self.output}{self.crashes}"
            state = read_state(self.data, "main")
            return state and state.pid == self.process.pid and state.ready and state

        web = wait_for(ready, 2 * PATIENCE_SECONDS, what=lambda: f"knobnet up:\n{self.output}").web
        self.settings = self.data.read_broker()
        self.broker_port, self.web_port = self.settings.port, web.port if web else 0
        if self._program == list(KNOBNET):
            self.links = links(web, wait_for_service(self.data, PATIENCE_SECONDS))
            if web:
                wait_for_dashboard(web, PATIENCE_SECONDS)
        else:  # perhaps in another network namespace
            status = wait_for(lambda: self.cli("status", "--json", check=False).stdout, what="knobnet status")
            self.links = json.loads(status)["links"]
        self.tokens = {role: link.rpartition("/")[2] for role, link in self.links.items()}
        self.url = self.links["host"].rpartition("/h/")[0]

    def __exit__(self, *_):
        for board in self._boards:
            board.close()
        super().__exit__()

    @property
    def crashes(self):
        """The last traceback of each part that has crashed."""
        return "".join(file.read_text("utf-8") for file in run_folder(self.data).glob("*-crash.txt"))

    def restart(self):
        self.stop()
        self.start()

    def cli(self, *words, check=True, **how):
        """Run a command on this system's data folder."""
        return knobnet(*words, "--data", self.data.root, check=check, program=self._program, **self._how | how)

    def cli_json(self, *words):
        return json.loads(self.cli(*words, "--json").stdout)

    def call(self, command, file=b""):
        """Give a command as the command line does. Returns its Answer, with `result` and `file`."""
        return call(self.data, command, file)

    def account(self, board_id, room=None):
        return add_board(self.data, board_id, room)

    def board(self, board_id, room=None, **status):
        """A new board that has announced itself and has its first LCD."""
        board = Board(self.account(board_id, room), **status)
        self._boards.append(board)
        board.wait_lcd()
        return board

    def part(self, name):
        """The psutil.Process of "service", "dashboard" or "broker" (Mosquitto itself, where that is the broker)."""

        def find():
            for child in psutil.Process(self.process.pid).children():
                try:
                    if is_alive(child) and child.cmdline()[4:5] == [name]:
                        wraps = name == "broker" and self.settings.kind == "mosquitto"
                        return next(filter(is_alive, child.children()), None) if wraps else child
                except psutil.Error:
                    continue
            return None

        return wait_for(find, what=f"the {name}'s process")

    def kill(self, part, wait=True):
        """kill -9 a part, and wait until `up` has it back. After "all" or "up", nothing runs until `start`."""
        if part in ("all", "up"):
            kill_all(self.processes() if part == "all" else self.processes()[:1])
            self.process.wait()
            return
        kill_all([self.part(part)])
        if wait:
            self.part(part)
            self.wait_ready()
