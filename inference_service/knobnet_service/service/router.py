"""Checks commands from the dashboard and the command line, hands each to its feature once, and collects the answers."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pydantic_core import to_json

from knobnet_service.runtime import Caller, Clock, Feature, Jobs
from knobnet_service.runtime.parsing import parse, request_id
from knobnet_service.store import Store
from knobnet_shared import access
from knobnet_shared.commands import COMMANDS, Actor, Request
from knobnet_shared.commands.base import ReplacesRun, attach, detach
from knobnet_shared.errors import KnobnetError
from knobnet_shared.initials import NamesPeople, RoomName
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Directory

log = logging.getLogger(__name__)

MOST_WAITING = 1000  # of players and viewers
MOST_WAITING_EACH = 100  # of one player, or of the viewers of one room
GUEST_COMMAND_BYTES = 32 * 1024
GUEST_BYTES_PER_SECOND = 1_500_000
ANSWERS_KEPT = 10_000

_KEEP_ANSWER = "INSERT INTO answers VALUES (NULL, ?, ?)"
_FORGET_ANSWERS = "DELETE FROM answers WHERE number <= (SELECT max(number) FROM answers) - ?"


class PendingAnswer(NamedTuple):
    client: str
    request: str
    payload: bytes


class CommandRouter:
    def __init__(
        self,
        features: Iterable[Feature],
        directory: Callable[[], Directory],
        room_name: RoomName,
        store: Store,
        jobs: Jobs,
        clock: Clock,
    ) -> None:
        self._room_name = room_name
        self._handlers = {kind: handler for feature in features for kind, handler in feature.handlers().items()}
        self._directory, self._store, self._jobs = directory, store, jobs
        self._answers: list[PendingAnswer] = []
        self._under_way: set[str] = set()
        self._waiting: list[Actor] = []
        self._rations = RateLimit(GUEST_BYTES_PER_SECOND, 4 * GUEST_BYTES_PER_SECOND, lambda: clock.now)

    def receive(self, client: str, payload: bytes) -> None:
        self._jobs.spawn(self._answer(client, *detach(payload)))
        self._jobs.run_ready()  # so that it takes effect before any message that came after it

    def take_answers(self) -> list[PendingAnswer]:
        answers, self._answers = self._answers, []
        return answers

    def refuse(self, client: str, request: str, error: BaseException) -> None:
        kind = error.kind if isinstance(error, KnobnetError) else "invalid"
        refusal = {"id": request, "ok": False, "error": str(error), "kind": kind}
        self._answers.append(PendingAnswer(client, request, to_json(refusal)))

    def forget_answers(self) -> None:
        """They may hold ids that were made from names."""
        self._store.write("forget all answers", _FORGET_ANSWERS, lambda: (0,))

    async def _answer(self, client: str, document: bytes, file: bytes) -> None:
        try:
            request = parse(Request, document)
            caller = Caller(request.actor, file)
            key = f"{client}/{caller.board}/{request.op}/{request.id}"
            if key in self._under_way:  # one answer will do for both
                return
            with self._taking_up(key, caller, len(document)):
                result, file = await self._carry_out(key, request, caller)
            if caller.is_guest:
                self._rations.spend(caller.actor, len(document) + len(result))
            answer = b'{"id":%b,"ok":true,"result":%b}' % (to_json(request.id), result)
            self._answers.append(PendingAnswer(client, request.id, attach(answer, file)))
        except (Exception, asyncio.CancelledError) as error:
            if isinstance(error, OSError):  # a file could not be written: the disk may be full
                self._store.probe()
                error = KnobnetError(f"Nothing was changed, since a file failed: {error}", "storage")
            elif not isinstance(error, KnobnetError | asyncio.CancelledError):
                log.exception("A command failed")
            self.refuse(client, str(request_id(document)), error)

    async def _carry_out(self, key: str, request: Request, caller: Caller) -> tuple[bytes, bytes]:
        """The result as JSON, and the file. A change's result is stored in the same commit as the change."""
        kind, actor = COMMANDS.get(request.op), request.actor
        if kind is None:
            raise KnobnetError(f"There is no command {request.op[:40]}.")
        if not kind.only_reads and (earlier := self._stored_result(key)):
            return earlier, b""
        command = parse(kind, to_json(request.args))
        if actor and not access.may_give(actor, kind, getattr(command, "room", None), self._directory()):
            raise KnobnetError("Your link does not allow that.", "forbidden")
        if actor and isinstance(command, ReplacesRun) and command.seen is None:
            raise KnobnetError("The page did not say which run it shows. Reload it.", "stale")
        if self._store.problem and not kind.only_reads:
            raise KnobnetError(self._store.problem, "storage")
        outcome = await self._handlers[kind](command, caller)
        if isinstance(outcome, bytes):
            return b"{}", outcome
        if actor and actor.sees_initials and isinstance(outcome, NamesPeople):
            outcome = outcome.with_initials(self._room_name)
        result = to_json(outcome or {}, inf_nan_mode="null")
        if not kind.only_reads:
            self._store.write(("answer", key), _KEEP_ANSWER, lambda: (key, result))
            self._store.write("forget old answers", _FORGET_ANSWERS, lambda: (ANSWERS_KEPT,))
        return result, b""

    def _stored_result(self, key: str) -> bytes | None:
        query = "SELECT request, result FROM answers WHERE request = ?"
        row = self._store.pending(("answer", key)) or self._store.database.execute(query, (key,)).fetchone()
        return row[1] if row else None

    @contextmanager
    def _taking_up(self, key: str, caller: Caller, size: int) -> Iterator[None]:
        """Reading and writing JSON takes the service's time, so players and viewers get only so much of it."""
        guest = caller.actor if caller.is_guest else None
        if guest:
            if size > GUEST_COMMAND_BYTES:
                raise KnobnetError(f"That is more than {GUEST_COMMAND_BYTES >> 10} kB. Send less at a time.")
            crowded = len(self._waiting) >= MOST_WAITING or self._waiting.count(guest) >= MOST_WAITING_EACH
            if crowded or self._rations.wait(guest):
                raise KnobnetError("The service is busy. Try again in a moment.", "busy")
            self._waiting.append(guest)
        self._under_way.add(key)
        try:
            yield
        finally:
            self._under_way.remove(key)
            if guest:
                self._waiting.remove(guest)
