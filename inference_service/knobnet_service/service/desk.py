"""Where commands from the dashboard and the command line are checked, and handed to their feature."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import to_json

from knobnet_service.runtime.parsing import parse, request_id
from knobnet_shared import access
from knobnet_shared.commands import COMMANDS, Actor, Command, Request
from knobnet_shared.commands.base import attach, detach
from knobnet_shared.control import Answer
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

log = logging.getLogger(__name__)

C = TypeVar("C", bound=Command)
MOST_WAITING = 400  # of players and viewers
MOST_WAITING_EACH = 100  # of one player, or of the viewers of one room
GUEST_COMMAND_BYTES = 32 * 1024
GUEST_BYTES_PER_SECOND = 1_500_000


@dataclass(frozen=True)
class Call:
    hub: "Hub"
    actor: Actor | None = None
    file: bytes = b""


# A handler answers with a dict, a dataclass, None, or an Answer where there is a file.
Handler = Callable[[Call, C], Awaitable[object]]


class Desk:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self._handlers: dict[type[Command], Handler[Any]] = {}
        self._waiting: list[Actor] = []
        self._rations = RateLimit(GUEST_BYTES_PER_SECOND, 4 * GUEST_BYTES_PER_SECOND, hub.clock.now)

    def handle(self, command: type[C], handler: Handler[C]) -> None:
        self._handlers[command] = handler

    async def give(self, command: Command, actor: Actor | None = None, file: bytes = b"") -> object:
        """Carry a command out. One feature can give another's this way too."""
        hub, kind = self._hub, type(command)
        if actor and not access.may_give(actor, kind, getattr(command, "room", None), hub.directory()):
            raise KnobnetError("Your link does not allow that.")
        if hub.problem and kind.who != "watcher" and not kind.only_reads:
            raise KnobnetError(hub.problem)
        return await self._handlers[kind](Call(hub, actor, file), command)

    def receive(self, client: str, payload: bytes) -> None:
        self._hub.jobs.spawn(self._answer(client, *detach(payload)))

    async def _answer(self, client: str, document: bytes, file: bytes) -> None:
        try:
            request = parse(Request, document)
            if COMMANDS.get(request.op) not in self._handlers:
                raise KnobnetError(f"There is no command {request.op[:40]}.")
            guest = request.actor if request.actor and request.actor.role != "host" else None
            with self._rationed(guest, len(document)) if guest else nullcontext():
                result = await self.give(parse(COMMANDS[request.op], to_json(request.args)), request.actor, file)
            result, file = result if isinstance(result, Answer) else (result, b"")
            answer = to_json({"id": request.id, "ok": True, "result": result or {}}, inf_nan_mode="null")
            if guest:
                self._rations.spend(guest, len(document) + len(answer))
            self._hub.answers.append((client, attach(answer, file)))
        except Exception as error:
            if not isinstance(error, KnobnetError | OSError):
                log.exception("A command failed")
            refusal = {"id": str(request_id(document)), "ok": False, "error": str(error)}
            self._hub.answers.append((client, to_json(refusal)))

    @contextmanager
    def _rationed(self, guest: Actor, size: int) -> Iterator[None]:
        """Reading and writing JSON takes the loop's time, so players and viewers get only so much of it."""
        if size > GUEST_COMMAND_BYTES:
            raise KnobnetError(f"That is more than {GUEST_COMMAND_BYTES >> 10} kB. Send less at a time.")
        crowded = len(self._waiting) >= MOST_WAITING or self._waiting.count(guest) >= MOST_WAITING_EACH
        if crowded or self._rations.wait(guest):
            raise KnobnetError("The service is busy. Try again in a moment.")
        self._waiting.append(guest)
        try:
            yield
        finally:
            self._waiting.remove(guest)
