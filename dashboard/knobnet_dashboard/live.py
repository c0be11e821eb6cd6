"""The two routes behind web/live.js: a WebSocket for feeds and the on-screen board, and a POST for commands."""

import asyncio
import contextlib
import hashlib
import json
from collections.abc import Hashable
from functools import partial
from typing import Any

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from knobnet_dashboard.guessing import browser_of
from knobnet_dashboard.incoming import address_of, body_bytes
from knobnet_dashboard.relay import Client, Relay
from knobnet_dashboard.site import Site
from knobnet_dashboard.site_commands import SITE_COMMANDS, carry_out
from knobnet_dashboard.uplink import COMMAND_SECONDS
from knobnet_dashboard.visitors import Visitor
from knobnet_shared import limits
from knobnet_shared.access import may_give
from knobnet_shared.commands import COMMANDS, Actor
from knobnet_shared.commands import Request as CommandRequest
from knobnet_shared.commands.base import attach, detach
from knobnet_shared.control import Answer
from knobnet_shared.errors import ErrorKind, KnobnetError
from knobnet_shared.messages import encode
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Role

MOST_SOCKETS = 1000  # the host's are never turned away
MOST_SOCKETS_PER_SEAT = 8
MESSAGES_PER_SECOND = 250  # past this a socket is read more slowly; each 2 kB counts as one more message
COMMANDS_PER_SECOND = 40
VIEWERS_COMMANDS_PER_SECOND = 400  # of all the viewers of one room at one address
GUEST_FILE_BYTES = 24 * 1024 * 1024  # a photo
_GUEST_BYTES_AT_ONCE = 256 * 1024 * 1024
_LEAST_BYTES = 128 * 1024  # what any command counts for, so that their number is bounded too
_POLICY_VIOLATION, _TRY_LATER = 1008, 1013


class LiveRoutes:
    def __init__(self, site: Site, relay: Relay) -> None:
        self._site = site
        self._uplink = site.uplink
        self._relay = relay
        self._messages = RateLimit(MESSAGES_PER_SECOND, 2 * MESSAGES_PER_SECOND)
        self._commands = RateLimit(COMMANDS_PER_SECOND, 4 * COMMANDS_PER_SECOND)
        self._viewers_commands = RateLimit(VIEWERS_COMMANDS_PER_SECOND, 4 * VIEWERS_COMMANDS_PER_SECOND)
        self._arrivals = RateLimit(2, 4 * MOST_SOCKETS_PER_SEAT)  # each one announces the seat anew
        self._guest_bytes = 0

    def under(self, path: str, role: Role) -> list[BaseRoute]:
        return [
            WebSocketRoute(f"{path}/live", partial(self._socket, role)),
            Route(f"{path}/call", partial(self._call, role), methods=["POST"]),
        ]

    async def _socket(self, role: Role, socket: WebSocket) -> None:
        visitor = Visitor.of(socket, role)
        if self._crowded(visitor):
            await socket.close(_TRY_LATER)
            return
        await socket.accept()
        client = self._relay.join(visitor, tunes=role != "viewer" and "watching" not in socket.query_params)
        reader = asyncio.create_task(self._read(socket, client))
        writer = asyncio.create_task(client.outbox.drain(socket.send_text))
        try:
            await asyncio.wait([reader, writer], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._relay.leave(client)
            reader.cancel()
            writer.cancel()
        await asyncio.gather(reader, writer, return_exceptions=True)  # a lost link, or a message that is not ours
        with contextlib.suppress(RuntimeError, WebSocketDisconnect):  # closed already
            await socket.close(_POLICY_VIOLATION)

    def _crowded(self, visitor: Visitor) -> bool:
        clients = self._relay.clients
        actor = self._uplink.directory and visitor.actor(self._uplink.directory)
        if actor and actor.role == "player":
            twins = self._relay.sockets_of(actor.board or "")
            full = len(clients) >= 2 * MOST_SOCKETS  # viewers cannot crowd them out
            return full or twins >= MOST_SOCKETS_PER_SEAT or not self._arrivals.allow(actor.board)
        return not (actor and actor.role == "host") and len(clients) >= MOST_SOCKETS

    async def _read(self, socket: WebSocket, client: Client) -> None:
        async for text in socket.iter_text():
            if client not in self._relay.clients:
                continue
            match json.loads(text):
                case {"watch": str(feed)}:
                    self._relay.watch(client, feed)
                case {"unwatch": str(feed)}:
                    self._relay.unwatch(client, feed)
                case {"send": str(leaf), "payload": dict(payload)}:
                    self._relay.send(client, leaf, payload)
                case {"ping": _}:
                    client.outbox.put("pong", '{"pong":true}')
                case _:
                    return
            sender = client.board or id(client)
            self._messages.spend(sender, 1 + len(text) // 2048)
            if seconds := self._messages.wait(sender):
                await asyncio.sleep(seconds)

    async def _call(self, role: Role, request: Request) -> Response:
        """Both bodies are one line of JSON, then the file if there is one."""
        visitor = Visitor.of(request, role)
        try:
            actor = self._actor(visitor)
            size = body_bytes(request)
            most = limits.FILE_BYTES if role == "host" else GUEST_FILE_BYTES
            if size > most + limits.MESSAGE_BYTES:
                raise _RefusalError(413, f"A file can have at most {most >> 20} MB, and its length must be given.")
            share = 0 if role == "host" else max(int(size), _LEAST_BYTES)
            if self._guest_bytes + share > _GUEST_BYTES_AT_ONCE or not self._within_rate(request, actor):
                raise _RefusalError(429, "Too many requests at once. Try again in a moment.", "busy")
            self._guest_bytes += share
            try:
                answer = await self._carry_out(request, visitor)
            finally:
                self._guest_bytes -= share
        except KnobnetError as error:
            status = error.status if isinstance(error, _RefusalError) else 400
            return _answer({"error": str(error), "kind": error.kind}, b"", status)
        return _answer({"result": answer.result}, answer.file, 200)

    def _within_rate(self, request: Request, actor: Actor) -> bool:
        """Viewers have no seats, and a hall of them may share an address, so they are told apart by their browsers."""
        if actor.board:
            return self._commands.allow(actor.board)
        caller = _caller(request, actor)
        return self._commands.allow((caller, browser_of(request))) and self._viewers_commands.allow(caller)

    async def _carry_out(self, request: Request, visitor: Visitor) -> Answer:
        page_id, op, args, file = await _read_command(request)
        actor = self._actor(visitor)  # again, as the link may have been revoked during an upload
        if op in SITE_COMMANDS and actor.role == "host":
            await carry_out(self._site, op, args)
            self._relay.refresh()
            return Answer({}, b"")
        if op not in COMMANDS or not may_give(actor, COMMANDS[op], args.get("room"), self._uplink.known()):
            raise _RefusalError(403, "You are not allowed to do that here.", "forbidden")
        # The service repeats its answer to an id that it knows, so no two visitors may arrive at the same one.
        own_id = hashlib.sha256(encode([actor.role, actor.classroom, _caller(request, actor), page_id])).hexdigest()
        return await self._uplink.submit(CommandRequest(own_id, op, args, actor), file)

    def _actor(self, visitor: Visitor) -> Actor:
        actor = visitor.actor(self._uplink.known())
        if actor is None:
            raise _RefusalError(403, "This link is no longer valid.", "forbidden")
        return actor


class _RefusalError(KnobnetError):
    def __init__(self, status: int, message: str, kind: ErrorKind = "invalid") -> None:
        super().__init__(message, kind)
        self.status = status


def _caller(connection: HTTPConnection, actor: Actor) -> Hashable:
    return actor.board or (actor, address_of(connection))


async def _read_command(request: Request) -> tuple[str, str, dict[str, Any], bytes]:
    with contextlib.suppress(ValueError, RecursionError, TimeoutError, ClientDisconnect):
        document, file = detach(await asyncio.wait_for(request.body(), COMMAND_SECONDS))
        if len(document) > limits.MESSAGE_BYTES:
            raise _RefusalError(413, f"A command is at most {limits.MESSAGE_BYTES >> 10} kB.")
        match json.loads(document):
            case {"id": str(page_id), "op": str(op), "args": dict(args)}:
                return page_id, op, args, file
    raise KnobnetError('A command is one line of JSON, with "id", "op" and "args".')


def _answer(document: dict[str, Any], file: bytes, status: int) -> Response:
    return Response(attach(encode(document), file), status, media_type="application/octet-stream")
