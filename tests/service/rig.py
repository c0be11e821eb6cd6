"""The service's core on real SQLite, with a clock that the test moves, and jobs that run at once."""

import json
import random
from concurrent.futures import Future

from knobnet_service.rooms.boards import inbox
from knobnet_service.runtime.jobs import Jobs, Pending
from knobnet_service.service.wiring import open_hub
from knobnet_service.store import Store
from knobnet_shared.commands.base import attach, detach
from knobnet_shared.commands.classroom import AddBoard, Watch
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, encode
from knobnet_shared.settings import DataFolder

XOR = {
    **{Param(0, "weight", (unit, source)): 1.0 for unit in range(2) for source in range(2)},
    Param(0, "bias", (0,)): 0.0,
    Param(0, "bias", (1,)): -1.0,
    Param(1, "weight", (0, 0)): 1.0,
    Param(1, "weight", (0, 1)): -2.0,
    Param(1, "bias", (0,)): 0.0,
}


class HandClock:
    def __init__(self):
        self.seconds = 1000.0
        self.offset = 1.8e9

    def now(self):
        return self.seconds

    def date(self):
        return self.seconds + self.offset


class InlineJobs(Jobs):
    """While `held` is a list, jobs wait there until `let_go`."""

    held = None

    def run(self, lane, function, *args, **kwargs):
        future = Future()

        def work():
            try:
                future.set_result(function(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)

        work() if self.held is None else self.held.append(work)
        return Pending(future)

    def let_go(self):
        held, self.held = self.held, None
        for work in held:
            work()


class Rig:
    def __init__(self, folder):
        random.seed(1)  # deals and contests' starts
        self.data = DataFolder(folder)
        self.clock = HandClock()
        self.lcds, self.replies, self.feeds, self.answers, self.lcd_counts = {}, {}, {}, [], {}
        self.boards = {}
        self._open()

    def _open(self):
        self.store = Store(self.data.database)
        self.jobs = InlineJobs(lambda: None)
        self.hub = open_hub(self.data, self.store, self.jobs, self.clock)
        self.turn()

    def restart(self):
        """As after kill -9: only what was committed is left, and the boards announce themselves again."""
        self.store.close()
        self._open()
        for board in self.boards.values():
            if board.id in self.hub.boards:
                board.announce()

    def turn(self):
        """One turn of the loop, and another for whatever waited for its commit."""
        for _ in range(2):
            self.hub.settle()
            self.store.commit()
            for board, payload in self.hub.collect_lcds():
                self.lcds[board] = json.loads(payload)
                self.lcd_counts[board] = self.lcd_counts.get(board, 0) + 1
            for board, payload in self.hub.collect_replies():
                self.replies.setdefault(board, []).append(json.loads(payload))
            self.answers += [payload for _, payload in self.hub.answers]
            self.hub.answers.clear()
            self.feeds |= {name: json.loads(payload) for name, payload in self.hub.feeds.collect()[0].items()}
            self.hub.confirm_commit()

    def wait(self, seconds, step=0.25):
        while seconds > 1e-9:
            self.clock.seconds += min(step, seconds)
            seconds -= step
            self.turn()

    def give(self, command, actor=None, file=b""):
        """Through the wire format. The answer's file is left in `self.file`."""
        request = {"id": "t", "op": type(command).__name__, "args": command, "actor": actor}
        self.hub.desk.receive("cli", attach(encode(request), file))
        self.turn()
        document, self.file = detach(self.answers.pop())
        answer = json.loads(document)
        if not answer["ok"]:
            raise KnobnetError(answer["error"])
        return answer["result"]

    def feed(self, name):
        self.feeds.pop(name, None)
        self.clock.seconds += 0.1
        self.give(Watch((name,), (name,)))
        return self.feeds[name]

    def board(self, board_id="pi", room="main", **status):
        self.give(AddBoard(board_id, room))
        return self.attach(board_id, **status)

    def attach(self, board_id, **status):
        board = self.boards[board_id] = Hands(self, board_id, status)
        board.announce()
        return board

    def value(self, param, room="main"):
        return self.hub.rooms[room].run.network.get(param)

    def weights(self, room="main"):
        return self.hub.rooms[room].run.network.vector().tolist()


class Hands:
    """A board, as its messages."""

    def __init__(self, rig, board_id, status):
        self.rig, self.id, self.status = rig, board_id, status
        self.boot, self.seq = "b1", 0

    @property
    def lcd(self):
        return self.rig.lcds[self.id]

    @property
    def text(self):
        return "|".join(self.lcd["lines"])

    @property
    def param(self):
        shown = self.lcd["param"]
        return Param(shown["layer"], shown["kind"], tuple(shown["index"]))

    def send(self, leaf, payload, retained=False):
        payload = payload if isinstance(payload, bytes) else json.dumps(payload, default=vars).encode()
        inbox.receive(self.rig.hub, self.id, leaf, payload, retained)
        self.rig.turn()

    def announce(self, boot=None):
        if boot:
            self.boot, self.seq = boot, 0
        self.send("status", {"online": True, "boot": self.boot, **self.status})

    def leave(self):
        self.send("status", {"online": False, "boot": self.boot})

    def event(self, leaf, **fields):
        self.seq += 1
        self.send(leaf, {"boot": self.boot, "seq": self.seq, **fields})

    def turn(self, knob, *positions):
        for position in positions:
            self.event("knob", knob=knob, position=position)

    def press(self, button, press="short"):
        self.event("button", button=button, press=press)

    def dial(self, param, value):
        """Go to a parameter and click it to a value, as an on-screen board does."""
        self.event("cursor", param=param)
        clicks = round((value - self.lcd["value"]) / self.lcd["grid"][2])
        self.event("knob", knob=int(param.kind == "bias"), delta=clicks)

    def solve(self, solution=XOR):
        for param, value in solution.items():
            self.dial(param, value)

    def ask(self, leaf, **fields):
        self.send(leaf, {"id": "r", **fields})
        return self.rig.replies[self.id].pop()

    def tune(self, param, value, **fields):
        return self.ask("tune", **vars(param), value=value, **fields)
