"""A phone's page without the browser. tests/room_page/test_like_the_benchmark.py holds it like the real one."""

import asyncio
import math
import time
from collections import Counter, deque
from typing import Any

from pydantic_core import from_json

from benchmarks.lecture.socket import Socket
from tests.support.patches import patched

MOVES_PER_SECOND, DRAG_SECONDS, REST_SECONDS = 20, 2, 2
TURN = b'{"send":"knob","payload":{"knob":0,"delta":%d,"held":true}}'
LET_GO = b'{"send":"knob","payload":{"knob":0,"delta":0,"held":false}}'


def feeds_for(status: dict[str, Any], views: dict[str, Any], place: int | None) -> set[str]:
    """What a page watches with the network, the picture and the loss curve all in view at once."""
    names, layout, frame = ["layout", "frame"], views.get("layout"), views.get("frame")
    lesson = views.get("lesson") and views["lesson"]["lesson"]
    curved = place is not None and (not lesson or "curve" in lesson["controls"])
    if layout and frame:
        names += ["training", "lesson"]
        names += ["pictures/output"] * (math.prod(layout["architecture"]["input_shape"]) <= 2)
        names += [f"coach/{status['board']}"] * (frame["hints"] != "off")
        names += [f"curve/{place}"] * (frame["hints"] in ("direction", "full") and curved)
    return {f"rooms/{status['room']}/{name}" for name in names} if status.get("room") else set()


class Phone:
    """Each drag goes one way, so a value tells which of its moves have arrived."""

    def __init__(self, panel: tuple[str, ...] = ()) -> None:
        """`panel` has the feeds of one that is open."""
        self.panel = panel
        self.arrivals: Counter[str] = Counter()  # of each feed's views
        self.socket = Socket(self._read)
        self.status: dict[str, Any] = {}
        self.views: dict[str, Any] = {}  # by the last part of the feed's name but for ids
        self.lcd: dict[str, Any] = {}
        self.ready = asyncio.Event()  # it shows its room, and its LCD
        self.first: dict[str, float] = {}  # when it first had a "hint", and a "curve"
        self.to_lcd: list[tuple[float, float]] = []  # when a move was made, and how long it took
        self.to_frame: list[tuple[float, float]] = []
        self.to_picture: list[tuple[float, float]] = []
        self.dragged_seconds, self.updates = 0.0, 0  # of the network, while it dragged
        self.unanswered: deque[tuple[float, float, int]] = deque()  # when, the value that it leads to, and which way
        self._not_in_frame: deque[tuple[float, float, int]] = deque()
        self._not_pictured: deque[tuple[float, int]] = deque()  # when, and the version of the frame that had it
        self._watched: set[str] = set()
        self._place: int | None = None
        self._dragging = False

    async def drag_until(self, end: float, start: float) -> None:
        while start + DRAG_SECONDS <= end:
            await asyncio.sleep(start - time.monotonic())
            value, (low, high, step) = self.lcd["value"], self.lcd["grid"]
            way, self._dragging = 1 if value < (low + high) / 2 else -1, True
            value = step * (math.floor if way > 0 else math.ceil)(round(value / step, 6))  # the first click snaps
            for number in range(1, MOVES_PER_SECOND * DRAG_SECONDS + 1):
                self.socket.send(TURN % way)
                move = time.monotonic(), value + way * (number - 1e-3) * step, way
                self.unanswered.append(move)
                self._not_in_frame.append(move)
                await asyncio.sleep(start + number / MOVES_PER_SECOND - time.monotonic())
            self.socket.send(LET_GO)
            self._dragging, self.dragged_seconds = False, self.dragged_seconds + DRAG_SECONDS
            start += DRAG_SECONDS + REST_SECONDS

    def never_in_frame(self) -> list[float]:
        return [move[0] for move in self._not_in_frame]

    def never_pictured(self) -> list[float]:
        return [move[0] for move in (*self._not_in_frame, *self._not_pictured)]

    def _read(self, text: bytes) -> None:
        now = time.monotonic()
        for message in map(from_json, text.split(b"\n")):
            if "lcd" in message:
                self._take_lcd(message["lcd"], now)
            elif message.get("feed") in self._watched:
                self._take_view(message["feed"].split("/")[2], message, now)
            elif "status" in message:
                if message["status"].get("room", self.status.get("room")) != self.status.get("room"):
                    self.views.clear()
                self.status |= message["status"]
                self._follow()

    def _take_lcd(self, lcd: dict[str, Any], now: float) -> None:
        moved, self.lcd = lcd["param"] != self.lcd.get("param"), lcd
        self.to_lcd += [(at, now - at) for at in _reached(self.unanswered, lcd["value"])]
        if moved:
            self._follow()

    def _take_view(self, name: str, message: dict[str, Any], now: float) -> None:
        old = self.views.get(name)
        if "patch" in message and old is None:
            return
        view = self.views[name] = patched(old, message["patch"]) if "patch" in message else message["view"]
        if view is None:
            return
        self.arrivals[name] += 1
        if name in ("layout", "lesson") or (name == "frame" and (old is None or old["hints"] != view["hints"])):
            self._follow()
        if name == "curve" or (name == "coach" and view["hint"] and view["hint"]["sign"] != "thinking"):
            self.first.setdefault("curve" if name == "curve" else "hint", now)
        if name == "frame" and self._not_in_frame:
            reached = _reached(self._not_in_frame, view["weights"][self._place])
            self.to_frame += [(at, now - at) for at in reached]
            self._not_pictured += ((at, view["version"]) for at in reached)
        if name in ("frame", "pictures"):
            last = "pictures" if "pictures" in self.views else "frame"
            self.updates += self._dragging and name == "frame"
            while self._not_pictured and self._not_pictured[0][1] <= self.views[last]["version"]:
                at = self._not_pictured.popleft()[0]
                self.to_picture.append((at, now - at))

    def _follow(self) -> None:
        layout, frame, param = self.views.get("layout"), self.views.get("frame"), self.lcd.get("param")
        if layout and frame and param:
            self._place = _place_of(param, layout)
            self.ready.set()
        wanted = feeds_for(self.status, self.views, self._place)
        wanted |= {f"rooms/{self.status['room']}/{name}" for name in self.panel if wanted}
        for verb, feeds in ((b"unwatch", self._watched - wanted), (b"watch", wanted - self._watched)):
            for feed in feeds:
                self.socket.send(b'{"%b":"%b"}' % (verb, feed.encode()))
        self._watched = wanted


def _reached(moves: deque[tuple[float, float, int]], value: float) -> list[float]:
    times = []
    while moves and (value - moves[0][1]) * moves[0][2] > 0:
        times.append(moves.popleft()[0])
    return times


def _place_of(param: dict[str, Any], layout: dict[str, Any]) -> int:
    tensor = next(
        each for each in layout["tensors"] if (each["layer"], each["kind"]) == (param["layer"], param["kind"])
    )
    place = 0
    for index, size in zip(param["index"], tensor["shape"], strict=False):
        place = place * size + index
    return int(tensor["offset"] + place)
