"""A class on real processes, and rounds in which something breaks while everyone tunes. See docs/reliability.md."""

import random
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from knobnet.launcher.supervisor import MOST_QUICK_DEATHS, QUICK_KILL_SECONDS
from knobnet_shared.commands.classroom import MoveBoard, NewClass
from knobnet_shared.commands.rooms import MakeRoom, SwitchChallenge
from tests.dashboard.web_client import WebClient
from tests.faults.agent import Agent
from tests.faults.boards import Clicker, Tuner
from tests.faults.pages import Page, Phone
from tests.faults.proxy import Proxy
from tests.faults.stored import StoredRoom
from tests.faults.trainers import Player, Stepper
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS, wait_for

KILLS = ("kill service", "kill broker", "kill dashboard", "kill agent")
LINK_FAULTS = {
    "reset": {"refuses": True},
    "silent cut": {"blocks": ("up", "down")},
    "dead connection": {"blocks": ("up", "down")},
    "lost replies": {"blocks": ("down",)},
    "loss": {"loss": 0.3},
    "delay": {"delay": 0.4},
}
FAULTS = (*KILLS, *LINK_FAULTS)
_ACT_SECONDS = 0.03
_LONG_CUT_SECONDS = 6  # past everyone's keepalive
_HIDDEN_BIASES, _OUTPUT_BIAS = (4, 5), (8,)  # as places


class Outcome(NamedTuple):
    fault: str
    recovery: float  # seconds from the kill, or from the link's mending, until all agreed
    last: str  # who was the last to agree
    confirmed: dict[str, int]  # by actor


class Class(ExitStack):
    """Two rooms on XOR. In each, one tuner stays clear of the link faults, so those who are cut off miss something.

    Beside them are a car, two rooms that train, and a student of another class who does homework.

    With `shared_broker`, the link faults instead hit the service's and the dashboard's link to the broker.
    """

    def __init__(self, folder, seed, shared_broker=False):
        super().__init__()
        self._folder, self._seed, self._shared_broker = folder, seed, shared_broker
        self._random = random.Random(seed)
        self._actors = []
        self._kills = Counter()

    def __enter__(self):
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise
        return self

    def play(self, fault):
        """One round. Fails with an AssertionError if a promise is broken."""
        if fault in KILLS and fault != "kill agent":
            self._let_it_settle(fault.removeprefix("kill "))
        states = self._states()
        for actor in self._actors:
            actor.begin(states[actor.room])
        with self._hands_on():
            time.sleep(self._random.uniform(0.2, 0.5))
            mended = self._kill(fault.removeprefix("kill ")) if fault in KILLS else self._spoil_links(fault)
            time.sleep(self._random.uniform(0, 0.5))
        last = self._agree()
        recovery = time.monotonic() - mended
        for actor in self._actors:
            actor.drain()
        self._agree()
        return Outcome(fault, recovery, last, self._audit())

    def _set_up(self):
        system = self._system = self.enter_context(System(self._folder / "data"))
        self._proxies = [self.enter_context(Proxy(port, self._seed)) for port in (system.broker_port, system.web_port)]
        to_broker, to_dashboard = (proxy.port for proxy in self._proxies)
        student, own_room = self._send_a_student_home()
        far = {name: replace(system.account(name), port=to_broker) for name in ("pi", "clicker", "far")}
        near = {room: system.account(f"near-{room}", room) for room in ("main", "phones")}
        main, phones = (StoredRoom(system.data, room) for room in near)

        def dice():
            return random.Random(self._random.random())

        self._agent = self._add(Agent(far["pi"], main, dice(), self._folder))
        self._add(Clicker(far["clicker"], main, dice()))
        self._add(Tuner(far["far"], main, dice(), _HIDDEN_BIASES))
        for room in (main, phones):
            self._add(Tuner(near[room.id], room, dice(), _OUTPUT_BIAS))
        self._add(Page(system, "view", main, to_dashboard))
        phone = self._add(Phone(system, "play", phones, to_dashboard))
        system.call(MoveBoard(wait_for(lambda: phone.seen.get("status", {}).get("board")), phones.id))
        self._add(Phone(system, "homework", own_room, to_dashboard, student))
        car, learning, stepping = (self._room_on(challenge) for challenge in ("track", "circle", "blobs"))
        for room in (car, learning):
            self._add(Tuner(replace(system.account(f"in-{room.id}", room.id), port=to_broker), room, dice(), range(6)))
        self._add(Player(system, learning, system.web_port))
        self._add(Stepper(system, stepping, system.web_port))
        self._rooms = {actor.room for actor in self._actors}
        if self._shared_broker:
            self._move_broker_away()
        self._agree()

    def _send_a_student_home(self):
        system, student = self._system, WebClient(self._system)
        assert student.call(student.open(system.links["play"]), "SetHomework", on=True)[0] == 200
        system.call(NewClass())
        system.wait_ready()
        live = student.live("/play")
        live.socket.close()
        return student, StoredRoom(system.data, live.seen["status"]["room"])

    def _room_on(self, challenge):
        room = self._system.call(MakeRoom(challenge)).result["room"]
        self._system.call(SwitchChallenge(room, challenge))
        return StoredRoom(self._system.data, room)

    def _move_broker_away(self):
        system = self._system
        proxy = self.enter_context(Proxy(system.broker_port, self._seed))
        self._proxies = [proxy]
        system.data.write_broker(replace(system.settings, port=proxy.port, kind="external"))
        for part in ("service", "dashboard"):
            system.kill(part)

    def _add(self, actor):
        self._actors.append(self.enter_context(closing(actor)))
        return actor

    @contextmanager
    def _hands_on(self):
        """On another thread, so that a fault finds messages under way."""
        off = threading.Event()

        def act():
            while not off.wait(_ACT_SECONDS):
                for actor in self._actors:
                    actor.act()

        with ThreadPoolExecutor(1) as pool:
            acting = pool.submit(act)
            try:
                yield
            finally:
                off.set()
            acting.result()

    def _let_it_settle(self, part):
        """Knobnet stops after three quick deaths in a row, so every second one is not quick."""
        self._kills[part] += 1
        if self._kills[part] % (MOST_QUICK_DEATHS - 1) == 0:
            born = self._system.part(part).create_time()
            wait_for(lambda: time.time() > born + QUICK_KILL_SECONDS + 2)

    def _kill(self, part):
        victim = self._agent if part == "agent" else self._system.part(part)
        killed = time.monotonic()
        victim.kill()
        return killed

    def _spoil_links(self, fault):
        long = fault == "silent cut" and self._random.random() < 0.25
        with ExitStack() as spoiled:
            for proxy in self._proxies:
                spoiled.enter_context(proxy.weather(**LINK_FAULTS[fault]))
                if fault == "reset":
                    proxy.reset()
                elif fault == "dead connection":
                    proxy.strand()
                elif fault == "lost replies":
                    spoiled.callback(proxy.reset)
            time.sleep(_LONG_CUT_SECONDS if long else self._random.uniform(0.3, 2))
        return time.monotonic()

    def _states(self):
        return {room: room.state() for room in self._rooms}

    def _agree(self):
        """Wait, touching nothing, until every LCD and page shows what is stored."""
        deadline, last = time.monotonic() + PATIENCE_SECONDS, ""
        while behind := self._disagreements():
            assert time.monotonic() < deadline, f"No agreement: {behind}. Stored: {list(self._states().values())}"
            last = ", ".join(behind)
            time.sleep(_ACT_SECONDS)
        return last

    def _disagreements(self):
        for actor in self._actors:
            actor.keep_going()
        try:
            states = self._states()
        except sqlite3.OperationalError as error:  # a new service is reading the log back
            return {"the database": str(error)}
        return {actor.id: why for actor in self._actors if (why := actor.disagreement(states[actor.room]))}

    def _audit(self):
        states, moves = self._states(), {room: room.moves() for room in self._rooms}
        for room in self._rooms:
            assert list(room.replay(moves[room])) == list(states[room].weights), f"{room.id}'s moves give other weights"
        assert "Traceback" not in self._system.output
        assert not self._system.crashes
        return {actor.id: actor.audit(states[actor.room], moves[actor.room]) for actor in self._actors}
