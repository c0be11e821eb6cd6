"""Carries feeds from the service to the sockets that may read them, and the seats' events the other way."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from knobnet_dashboard.outbox import Outbox
from knobnet_dashboard.seat import Seat
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import Visitor
from knobnet_shared import limits
from knobnet_shared.access import may_read
from knobnet_shared.commands import Actor
from knobnet_shared.control import unreachable
from knobnet_shared.dashboard_views import PageStatus, StudentStatus
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import find_feed
from knobnet_shared.messages import encode
from knobnet_shared.views import HOST_BOARD, Directory

MOST_FEEDS = 64  # on a guest's socket
EMBEDDED_TURNS_PER_SECOND = 15
_REFRESH_SECONDS = 1


@dataclass(eq=False)
class Client:
    """One socket."""

    visitor: Visitor
    tunes: bool  # whether its page has an on-screen board
    outbox: Outbox = field(default_factory=Outbox)
    actor: Actor | None = None
    board: str | None = None
    feeds: dict[str, bool | None] = field(default_factory=dict)  # what it asked for, and whether it may read that
    status: str = ""


class Relay:
    """`makers` has a function for each feed that the dashboard makes itself."""

    def __init__(self, uplink: Uplink, makers: dict[str, Callable[[], object]]) -> None:
        self.clients: set[Client] = set()
        self._uplink = uplink
        self._makers = makers
        self._made: dict[str, bytes] = {}
        self._versions = itertools.count(1)
        self._readers: defaultdict[str, set[Client]] = defaultdict(set)
        self._seated: defaultdict[str, set[Client]] = defaultdict(set)
        self._seats: dict[str, Seat] = {}
        self._was_ready = False

    def join(self, client: Client) -> None:
        self.clients.add(client)
        self._review(client)

    def leave(self, client: Client) -> None:
        self.clients.discard(client)
        self._seat(client, None)
        for feed in list(client.feeds):
            self.unwatch(client, feed)

    def watch(self, client: Client, feed: str) -> None:
        is_host = client.actor is not None and client.actor.role == "host"
        if find_feed(feed)[0] is None or (len(client.feeds) >= MOST_FEEDS and not is_host):
            raise ValueError("not a feed's name, or too many feeds")
        client.feeds[feed] = None
        self._review_feed(client, feed)

    def unwatch(self, client: Client, feed: str) -> None:
        client.feeds.pop(feed, None)
        client.outbox.forget("feed " + feed)
        self._stop_reading(client, feed)

    def send(self, client: Client, leaf: str, payload: dict[str, object]) -> None:
        """Turns made while the service is away are dropped, as a wired board's are."""
        if client.board and self._uplink.ready:
            self._seats[client.board].send(leaf, payload, client)
        elif "id" in payload:
            error = unreachable() if client.board else KnobnetError("This page can only watch.", "forbidden")
            reply = {"id": payload["id"], "ok": False, "error": str(error), "kind": error.kind}
            client.outbox.reply(encode({"reply": reply}).decode())

    def refresh(self) -> None:
        """Send those of the dashboard's own feeds that have changed."""
        for feed in self._makers.keys() & self._readers.keys():
            view = encode(self._makers[feed]())
            if view != self._made.get(feed):
                self._made[feed] = view
                self.feed_came(feed, next(self._versions), view)

    async def keep_refreshing(self) -> None:
        """Networks come and go, and pairing runs out, without any event."""
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            self.refresh()

    def feed_came(self, feed: str, version: int, view: bytes) -> None:
        readers, directory = self._readers.get(feed), self._uplink.directory
        if readers and directory:
            text = _envelope(feed, version, view)
            for client in readers:
                if client.actor and may_read(client.actor, feed, directory):
                    client.outbox.put("feed " + feed, text)

    def board_output_came(self, board: str, leaf: str, payload: bytes) -> None:
        if board not in self._seats:
            return
        text = f'{{"{leaf}":{payload.decode()}}}'
        if leaf == "lcd":
            self._seats[board].lcd = payload
        for client in self._seated.get(board, ()):
            if leaf == "lcd":
                client.outbox.put(leaf, text)
            else:
                client.outbox.reply(text)

    def directory_changed(self) -> None:
        returned, self._was_ready = self._uplink.ready and not self._was_ready, self._uplink.ready
        directory = self._uplink.directory
        if returned and directory:
            for board in self._seated:
                self._seats[board].announce()
            for entry in directory.boards.values():
                if entry.online and not entry.wired and entry.id not in self._seated:
                    self._seat_of(entry.id).leave()  # a dashboard that was killed could not say so
        for client in list(self.clients):
            self._review(client)
        if directory:
            for board in self._seats.keys() - {HOST_BOARD, *directory.boards, *self._seated}:
                del self._seats[board]
                self._uplink.listen_to(board, False)
            self.refresh()

    def _review(self, client: Client) -> None:
        """Work out afresh who this socket is, where it sits and what it may read."""
        directory, board = self._uplink.directory, None
        link: Literal["ready", "no-service"] = "ready" if self._uplink.ready else "no-service"
        status: object = {"link": link}  # the page keeps the rest as it was
        if directory:
            actor = client.actor = client.visitor.actor(directory)
            if actor is None:
                self.leave(client)
                client.outbox.close(encode({"status": {"link": "revoked"}}).decode())
                return
            board = actor.board if client.tunes and actor.board in directory.boards else None
            entry, room = directory.boards.get(board or ""), directory.rooms.get(actor.room or "")
            named = entry or (directory.students.get(actor.board or "") if client.tunes else None)
            name, contest = named.name if named else None, actor.contest or (room.contest if room else None)
            problem = directory.problem or (entry.problem if entry else None)
            status = PageStatus(link, actor.role, board, name, actor.room, contest, problem, _student(actor, directory))
        text = encode({"status": status}).decode()
        if text != client.status:
            client.status = text
            client.outbox.put("status", text)
        self._seat(client, board)  # after the status: a page ignores an LCD until it knows that it has a board
        for feed in client.feeds:
            self._review_feed(client, feed)

    def _review_feed(self, client: Client, feed: str) -> None:
        if client.actor is None:
            return
        allowed = may_read(client.actor, feed, self._uplink.known())
        if allowed == client.feeds[feed]:
            return
        client.feeds[feed] = allowed
        if not allowed:
            self._stop_reading(client, feed)
            client.outbox.put("feed " + feed, _envelope(feed, 0, b"null"))
            return
        self._readers[feed].add(client)
        if feed in self._makers:
            self._made.pop(feed, None)
            self.refresh()
        else:
            self._uplink.watch(self._readers.keys() - self._makers.keys(), [feed])

    def _stop_reading(self, client: Client, feed: str) -> None:
        self._readers[feed].discard(client)
        if not self._readers[feed]:
            del self._readers[feed]
            self._uplink.watch(self._readers.keys() - self._makers.keys())

    def _seat(self, client: Client, board: str | None) -> None:
        if board == client.board:
            return
        if client.board:
            self._seated[client.board].discard(client)
            self._seats[client.board].let_go(client)
            client.outbox.forget("lcd")
            if not self._seated[client.board]:
                del self._seated[client.board]
                self._seats[client.board].leave()
        client.board = board
        if board:
            seat = self._seat_of(board)
            if board not in self._seated:
                seat.announce()
            elif seat.lcd:
                client.outbox.put("lcd", f'{{"lcd":{seat.lcd.decode()}}}')
            self._seated[board].add(client)

    def _seat_of(self, board: str) -> Seat:
        if board not in self._seats:
            embedded = self._uplink.settings.kind == "embedded"
            rate = EMBEDDED_TURNS_PER_SECOND if embedded else limits.KNOB_EVENTS_PER_SECOND
            self._seats[board] = Seat(partial(self._uplink.publish, board), rate)
            self._uplink.listen_to(board, True)
        return self._seats[board]


def _student(actor: Actor, directory: Directory) -> StudentStatus | None:
    if actor.role != "player":
        return None
    student, room = directory.students[actor.board or ""], directory.rooms.get(actor.room or "")
    status = partial(StudentStatus, directory.classes[student.classroom], student.classroom == directory.classroom)
    if student.homework and student.classroom == directory.classroom:
        return status("rejoin")
    competes = room and room.contest and directory.contests[room.contest].phase != "final"
    return status(None if competes or (room and room.owner == actor.board) else "leave")


def _envelope(feed: str, version: int, view: bytes) -> str:
    return f'{{"feed":"{feed}","version":{version},"view":{view.decode()}}}'
