"""A person at the real edge agent, who turns the first layer's weights and sees only the LCD's glass."""

import json
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

from knobnet_edge.board_writer import save_account
from knobnet_shared.labels import label
from tests.faults.boards import assert_one_way
from tests.support.waiting import wait_for

_REPOSITORY = Path(__file__).parents[2]
_RESTART_SECONDS = float(
    re.search(r"RestartSec=([\d.]+)", (_REPOSITORY / "edge_node/knobnet-board.service").read_text())[1]
)
_TRAVEL = 0.012  # of the pot, at each act
_PRESS_SECONDS = 0.2  # quicker presses would be taken for bounce


class Agent:
    def __init__(self, login, room, random, folder):
        self.id, self.room, self._random = login.username, room, random
        self._file = folder / "board.toml"
        save_account(self._file, login)
        self._places = {label(room.places.param(place)): place for place in range(room.places.size)}
        self._position, self._pressed_at, self._shown = 0.5, 0.0, []
        self._lock = threading.Lock()
        self._start()

    def close(self):
        self._process.kill()
        self._reader.join()
        self._process.wait()
        self._process.stdin.close()
        self._process.stdout.close()

    def kill(self):
        """kill -9, and start it again as late as systemd would."""
        with self._lock:
            self.close()
        time.sleep(_RESTART_SECONDS)
        with self._lock:
            self._start()

    def begin(self, state):
        self._start_state, self._shown = state, []
        self._direction = 1 if self._position < 0.5 else -1

    def act(self):
        self._position = min(max(self._position + self._direction * _TRAVEL, 0), 1)
        self._do(f"turn {self._position}")
        if self._random.random() < 0.1 and time.monotonic() > self._pressed_at + _PRESS_SECONDS:
            self._pressed_at = time.monotonic()
            self._do("tap param_next")

    def keep_going(self):
        assert self._process.poll() is None, "The agent has ended."

    def disagreement(self, state):
        glass = self.glass
        reading, loss = self._read(glass), re.match(r"L(?:oss )?(\d*\.?(\d*))", glass[1])
        if (
            reading
            and loss
            and abs(reading[1] - state.weights[reading[0]]) <= 0.0051
            and abs(float(loss[1]) - state.loss) <= 0.51 * 10 ** -len(loss[2])
        ):
            return None
        return f"its glass shows {glass}"

    def drain(self):
        """The page of predictions can only appear after all earlier events. A button that does nothing fails here."""
        self._do("rest")
        self._do("tap action")
        wait_for(lambda: "want" in self.glass[1], what=lambda: f"{self.id}'s action button; it shows {self.glass}")
        self._do("tap param_prev")
        wait_for(lambda: "want" not in self.glass[1], what=lambda: f"{self.id}'s next button; it shows {self.glass}")

    def audit(self, state, _moves):
        shown = self._shown.copy()
        assert_one_way(self.id, self._start_state, shown, state, self._direction)
        return len(set(shown)) - len({place for place, _ in shown})

    def _start(self):
        self.glass = ["", ""]
        words = ["-m", "tests.faults.kit_process", str(self._position), "board", "run", "--config", self._file]
        self._process = subprocess.Popen(
            [sys.executable, *words],
            cwd=_REPOSITORY,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )
        self._reader = threading.Thread(target=self._watch, args=[self._process.stdout], daemon=True)
        self._reader.start()

    def _watch(self, output):
        for line in output:
            glass = json.loads(line)
            if reading := self._read(glass):
                self._shown.append(reading)
            self.glass = glass

    def _read(self, glass):
        """The place and the value."""
        found = re.match(r"(\S+) +([-+]\d+\.\d+)", glass[0])
        return found and (self._places[found[1]], float(found[2]))

    def _do(self, command):
        with self._lock:
            if not self._process.stdin.closed:
                print(command, file=self._process.stdin)
