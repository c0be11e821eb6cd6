"""Carries feeds from the service to the sockets that may read them, and the seats' events the other way."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from pydantic_core import to_json

from knobnet_dashboard.outbox import Outbox
from knobnet_dashboard.readers import Readers, whole_view
from knobnet_dashboard.seat import Seat
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import Visitor
from knobnet_shared.access import may_read
from knobnet_shared.batches import SeatMessage, Update
from knobnet_shared.commands import Actor
from knobnet_shared.control import unreachable
from knobnet_shared.dashboard_views import PageStatus, StudentStatus
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import FOR_HOST, WITH_INITIALS, find_feed, hides_names
from knobnet_shared.messages import encode
from knobnet_shared.views import HOST_BOARD, Directory

MOST_FEEDS = 64  # on a guest's socket
_REFRESH_SECONDS = 1
_GATHERING_PER_SOCKET = 0.0006  # seconds; in a crowd, views wait to go along with the next LCD
_MOST_GATHERING = 0.07


@dataclass(eq=False)
class Client:
    """One socket."""

    visitor: Visitor
    tunes: bool  # whether its page has an on-screen board
    outbox: Outbox
    actor: Actor | None = None
    board: str | None = None
    feeds: dict[str, bool | None] = field(default_factory=dict)  # what it asked for, and whether it may read that
    status: str = ""
    grounds: object = None  # all in the directory on which its last review rested

    def name_for(self, feed: str) -> str:
        if self.visitor.role == "viewer" and self.visitor.from_afar and hides_names(feed):
            return feed + WITH_INITIALS
        return feed + FOR_HOST if self.visitor.role == "host" else feed


class Relay:
    """`makers` has a function for each feed that the dashboard makes itself."""

    def __init__(self, uplink: Uplink, makers: dict[str, Callable[[], object]]) -> None:
        self.clients: set[Client] = set()
        self._uplink = uplink
        self._makers = makers
        self._made: dict[str, bytes] = {}
        self._own_readers: dict[str, set[Outbox]] = {feed: set() for feed in makers}
        self._readers = Readers(uplink.watch, uplink.unwatch)
        self._seated: defaultdict[str, set[Client]] = defaultdict(set)
        self._seats: dict[str, Seat] = {}
        self._was_ready = False

    def join(self, visitor: Visitor, tunes: bool) -> Client:
        client = Client(visitor, tunes, Outbox(lambda: min(_MOST_GATHERING, len(self.clients) * _GATHERING_PER_SOCKET)))
        self.clients.add(client)
        self._review(client)
        return client

    def sockets_of(self, board: str) -> int:
        return len(self._seated.get(board, ()))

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
        client.outbox.forget(feed)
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
        for feed, readers in self._own_readers.items():
            if readers and (view := to_json(self._makers[feed]())) != self._made.get(feed):
                self._made[feed] = view
                for reader in readers:
                    reader.show(feed, whole_view(feed, view))

    async def keep_refreshing(self) -> None:
        """Networks come and go, and pairing runs out, without any event."""
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            self.refresh()

    def update_came(self, update: Update) -> None:
        self._readers.deliver(update)

    def seat_output_came(self, output: SeatMessage) -> None:
        board, leaf, payload = output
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
        if not self._uplink.ready:
            self._readers.forget_versions()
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
            self.refresh()

    def _review(self, client: Client) -> None:
        """Work out afresh who this socket is, where it sits and what it may read."""
        directory, board = self._uplink.directory, None
        link: Literal["ready", "no-service"] = "ready" if self._uplink.answering else "no-service"
        status: object = {"link": link}  # the page keeps the rest as it was
        if directory:
            actor = client.actor = client.visitor.actor(directory)
            if actor is None:
                self.leave(client)
                client.outbox.close(encode({"status": {"link": "revoked"}}).decode())
                return
            before, client.grounds = client.grounds, (link, _grounds(actor, directory))
            if before == client.grounds:
                return
            board = actor.board if client.tunes and actor.board in directory.boards else None
            entry, room = directory.boards.get(board or ""), directory.rooms.get(actor.room or "")
            named = entry or (directory.students.get(actor.board or "") if client.tunes else None)
            name, contest = named.name if named else None, actor.contest or (room.contest if room else None)
            problem = directory.problem or (entry.problem if entry else None)
            phase = directory.contests[contest].phase if contest in directory.contests else None
            student = _student(actor, directory)
            status = PageStatus(link, actor.role, board, name, actor.room, contest, phase, problem, student)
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
            client.outbox.show(feed, whole_view(feed, b"null"))
        elif feed in self._makers:
            self._own_readers[feed].add(client.outbox)
            self._made.pop(feed, None)
            self.refresh()
        else:
            self._readers.add(client.name_for(feed), feed, client.outbox)

    def _stop_reading(self, client: Client, feed: str) -> None:
        self._own_readers.get(feed, set()).discard(client.outbox)
        self._readers.remove(client.name_for(feed), client.outbox)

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
            self._seats[board] = Seat(partial(self._uplink.publish, board), self._uplink.is_crowded)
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


def _grounds(actor: Actor, directory: Directory) -> object:
    """A player's status and rights follow from a few entries, so one join does not review the whole hall."""
    if actor.role != "player":
        return object()
    board, room = actor.board or "", directory.rooms.get(actor.room or "")
    own = directory.boards.get(board), directory.students.get(board), room
    contest = directory.contests.get(room.contest or "") if room else None
    return actor, own, contest, directory.classroom, directory.classes, directory.problem
