"""Trainers in a room. A worker process trains a slice at a time, and the knobs stay live in between."""

from dataclasses import asdict, dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from pydantic_core import to_json

from knobnet_service.features.workshop.slices import Slice, train_slice
from knobnet_service.network import Array
from knobnet_service.rooms.rival import Rival, descend
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.run import Run
from knobnet_service.runtime.parsing import parse
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.training import Recipe, State
from knobnet_shared.commands import rooms
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import Training

_SLICES_PER_SECOND = 10  # at most, so that a small network can be watched as it learns
_UNDO_DEPTH = 20


@dataclass
class _Spell:
    """From play to pause, or one step."""

    before: Array
    after: Array


@dataclass
class _Session:
    recipe: Recipe
    state: State | None = None
    playing: bool = False
    busy: bool = False
    due: float = 0.0
    turn: int = 0  # rises with each command, so that a slice from before it is thrown away
    spells: list[_Spell] = field(default_factory=list)
    spell: _Spell | None = None


def install(hub: Hub) -> None:
    trainers = _Trainers(hub)
    hub.on_tick.append(trainers.tick)
    hub.desk.handle(rooms.Train, trainers.command)
    hub.desk.handle(rooms.Race, _race)


class _Trainers:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._sessions: WeakKeyDictionary[Run, _Session] = WeakKeyDictionary()

    def tick(self) -> None:
        for room in self._hub.rooms.values() if self._sessions else ():
            session = self._sessions.get(room.run)
            if session and session.playing and not session.busy and self._hub.clock.now() >= session.due:
                self._hub.jobs.spawn(self._play(room, session))

    async def command(self, call: Call, command: rooms.Train) -> None:
        room = call.hub.room(command.room)
        if refusal := room.closed("train"):
            raise refusal
        session = self._sessions.setdefault(room.run, _Session(room.run.challenge.recipe))
        recipe = _recipe(session.recipe, command.recipe)
        if recipe.method != session.recipe.method:
            session.state = None
        session.recipe, session.playing, session.spell = recipe, command.action == "play", None
        session.turn += 1
        room.run.end_spell()
        _report(room, session)
        if command.action == "step":
            await self._train(room, session, one_step=True)
            room.run.end_spell()
        elif command.action == "undo":
            if not session.spells:
                raise KnobnetError("There is no training to undo. The replay can go back to any earlier move.")
            spell, present = session.spells.pop(), room.run.network.vector()
            room.replace_weights("replay", np.where(present == spell.after, spell.before, present))
            session.state = None
            _report(room, session)

    async def _play(self, room: Room, session: _Session) -> None:
        session.busy, session.due = True, self._hub.clock.now() + 1 / _SLICES_PER_SECOND
        try:
            await self._train(room, session, one_step=False)
        except KnobnetError as error:
            session.playing = False
            _report(room, session, str(error))
        finally:
            session.busy = False

    async def _train(self, room: Room, session: _Session, one_step: bool) -> None:
        """Whatever was turned by hand meanwhile stays as the hand left it."""
        hub, run, record, turn = self._hub, room.run, room.record, session.turn
        network, sent = run.network.copy(), run.network.vector()
        job = Slice(
            hub.data.challenges,
            run.challenge.name,
            network,
            session.recipe,
            record.frozen,
            record.frozen_layers,
            session.state,
            one_step,
        )
        trained = await hub.jobs.run("slow", train_slice, job)
        if room.run is not run or record.archived or session.turn != turn:
            return
        present = run.network.vector()
        untouched = present == sent
        verdict = trained.verdict if untouched.all() else None
        room.replace_weights("train", np.where(untouched, trained.weights, present), verdict)
        if session.spell is None:
            session.spell = _Spell(present, present)
            session.spells = [*session.spells[1 - _UNDO_DEPTH :], session.spell]
        session.spell.after, session.state = run.network.vector(), trained.state
        session.playing &= not trained.done
        _report(room, session)
        if trained.done:
            session.state = None
            run.end_spell()


def _recipe(base: Recipe, changes: dict[str, Any]) -> Recipe:
    if unknown := changes.keys() - asdict(base).keys():
        raise KnobnetError(f"A trainer has no setting {min(unknown)[:40]!r}. It has: {', '.join(asdict(base))}.")
    return parse(Recipe, to_json(asdict(base) | changes))


def _report(room: Room, session: _Session, problem: str | None = None) -> None:
    steps = session.state.steps if session.state else 0
    room.run.training = Training(session.playing, steps, session.recipe.method, problem)
    room.changed()


async def _race(call: Call, command: rooms.Race) -> None:
    hub, room = call.hub, call.hub.room(command.room)
    if room.contest:
        raise KnobnetError("In a contest, gradient descent races all teams or none: choose when you create it.")
    run = room.run
    run.rival = None
    if command.on:
        curve = await hub.jobs.run("slow", descend, hub.data.challenges, run.challenge.name, run.start)
        run.rival = Rival(curve, hub.clock.now())
