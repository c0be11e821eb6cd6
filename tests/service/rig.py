"""The Service on real SQLite, with a time that the test moves, and jobs that run at once."""

import asyncio
import itertools
import json
import random
from concurrent.futures import Executor, Future
from dataclasses import replace

from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.jobs import Jobs
from knobnet_service.service.service import Service
from knobnet_service.store import Store
from knobnet_service.tasks.challenges import Library
from knobnet_shared.batches import SeatMessage, Update
from knobnet_shared.commands.base import ReplacesRun, attach, detach
from knobnet_shared.commands.classroom import AddBoard, Watch
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, encode
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import Topics
from tests.support.patches import patched

TOPICS = Topics()
_REQUESTS = itertools.count()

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
        self.work = 0.0  # processor seconds
        self._worked = self.each_look = 0.0

    def stopwatch(self):
        """Work takes no time, unless a test sets what `each_look` at the stopwatch takes."""
        self._worked += self.each_look
        return self._worked

    def date(self):
        return self.seconds + self.offset


class InlineExecutor(Executor):
    """While `held` is a list, jobs wait there until `let_go`."""

    held = None

    def submit(self, function, *args, **kwargs):
        future = Future()

        def work():
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*args, **kwargs))
                except Exception as error:
                    future.set_exception(error)

        if getattr(function, "__func__", None) is not Store.flush_to_disk:  # too slow for each simulated second
            work() if self.held is None else self.held.append(work)
        return future

    def let_go(self):
        held, self.held = self.held, None
        for work in held:
            work()


class JobsBesidePlaywright(Jobs):
    """Playwright leaves its own event loop marked as running in the tests' thread."""

    def run_ready(self):
        theirs = asyncio._get_running_loop()
        asyncio._set_running_loop(None)
        try:
            super().run_ready()
        finally:
            asyncio._set_running_loop(theirs)

    def close(self):
        """Without ending the child processes, which are other tests' here."""
        self.cancel_all()
        self._loop.close()


class Rig:
    def __init__(self, folder):
        random.seed(1)  # deals and contests' starts
        self.data = DataFolder(folder)
        self.library = Library(self.data.challenges)
        self.clock = HandClock()
        self.lcds, self.replies, self.feeds, self.answers, self.lcd_counts = {}, {}, {}, {}, {}
        self.boards, self.outputs = {}, {}
        self.drops = lambda message: False
        self._open()

    def _open(self):
        self.store, self.jobs = Store(self.data.database), InlineExecutor()
        self._jobs = JobsBesidePlaywright(lambda: setattr(self, "_woken", True), lambda lane: self.jobs)
        settings = BrokerSettings("127.0.0.1", 0, {}, "embedded")
        clock = Clock(self.clock.seconds, self.clock.date, self.clock.stopwatch, work=lambda: self.clock.work)
        self.service = Service(self.data, settings, self.store, self._jobs, clock)
        self.service.connected()
        self.turn()

    def close(self):
        self._jobs.close()
        self.store.close()

    def restart(self):
        """As after kill -9: only what was committed is left, and the boards announce themselves again."""
        self.close()
        self._open()
        for board in self.boards.values():
            if board.id in self.core.boards.by_id:
                board.announce()

    @property
    def core(self):
        return self.service.core

    def room(self, room="main"):
        return self.core.rooms.get(room)

    def turn(self, *messages):
        """One batch, and more for as long as the service asks to be woken."""
        self._woken = True
        while self._woken:
            self._woken = False
            for outgoing in self.service.handle(messages, self.clock.seconds):
                for message in outgoing:
                    self.service.not_sent(message) if self.drops(message) else self._take(message)
            messages = ()

    def _take(self, message):
        match TOPICS.split(message.topic):
            case ["boards", board, "lcd"]:
                self.lcds[board] = json.loads(message.payload)
                self.lcd_counts[board] = self.lcd_counts.get(board, 0) + 1
            case ["boards", board, "reply"]:
                self.replies.setdefault(board, []).append(json.loads(message.payload))
            case ["boards", board, "outputs"]:
                self.outputs.setdefault(board, []).append(json.loads(message.payload))
            case ["control", _, "answer"]:
                document, file = detach(message.payload)
                answer = json.loads(document)
                self.answers[answer["id"]] = answer, file
            case ["feeds", "directory"]:
                self.feeds["directory"] = json.loads(message.payload)
            case ["feeds", "seats"]:
                for board, leaf, payload in map(SeatMessage.of, message.payload.splitlines()):
                    self._take(message._replace(topic=TOPICS.board(board, leaf), payload=payload))
            case ["feeds", "updates"]:
                for name, _, _, patch, whole in map(Update.of, message.payload.splitlines()):
                    if whole or name in self.feeds:
                        self.feeds[name] = json.loads(whole) if whole else patched(self.feeds[name], json.loads(patch))

    def wait(self, seconds, step=0.25):
        while seconds > 1e-9:
            self.clock.seconds += min(step, seconds)
            seconds -= step
            self.turn()

    def request(self, command, actor=None, file=b"", request=None):
        """A command's id and message. A guest is of the present class, and a page has seen the present run."""
        if actor and actor.classroom is None:
            actor = replace(actor, classroom=self.core.rooms.classroom.key)
        if actor and isinstance(command, ReplacesRun) and command.seen is None:
            command = replace(command, seen=self.room(command.room).run.id)
        request = request or f"r{next(_REQUESTS)}"
        document = encode({"id": request, "op": type(command).__name__, "args": command, "actor": actor})
        return request, (TOPICS.request("cli"), attach(document, file), False)

    def send(self, command, actor=None, file=b"", request=None):
        """Without waiting for the answer. Gives the request's id."""
        request, message = self.request(command, actor, file, request)
        self.turn(message)
        return request

    def result(self, request):
        """The answer's file is left in `self.file`."""
        answer, self.file = self.answers.pop(request)
        if not answer["ok"]:
            raise KnobnetError(answer["error"], answer["kind"])
        return answer["result"]

    def give(self, command, actor=None, file=b"", request=None):
        return self.result(self.send(command, actor, file, request))

    def feed(self, name):
        self.feeds.pop(name, None)
        self.clock.seconds += 0.1
        self.give(Watch((name,)))
        return self.feeds[name]

    def board(self, board_id="pi", room="main", **status):
        self.give(AddBoard(board_id, room))
        return self.attach(board_id, **status)

    def attach(self, board_id, **status):
        board = self.boards[board_id] = Hands(self, board_id, status)
        board.announce()
        return board

    def value(self, param, room="main"):
        return self.room(room).run.network.get(param)

    def weights(self, room="main"):
        return self.room(room).run.network.vector().tolist()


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
        self.rig.turn((TOPICS.board(self.id, leaf), payload, retained))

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
