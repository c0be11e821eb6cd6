"""Whose turn it is to train, and for how long. Rooms get equal shares of the workers' time.

Light rooms take many short turns, several rooms to a job, in a worker of their own. So they can be watched as they
learn, whatever else is trained or imported. Heavy ones take long turns, since each has many weights to send and store.
"""

import asyncio
import itertools

from knobnet_service.features.workshop.room_trainer import RoomTrainer, Turn
from knobnet_service.features.workshop.slices import SMALL_NETWORK, train_slices
from knobnet_service.runtime import Clock, Jobs
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import TokenBucket

_TURNS_PER_SECOND = 10  # of one room, at most
_LIGHT_TURNS_PER_SECOND = 240  # of all rooms together: each costs the service a score, a checkpoint and its feeds
_PARAMETERS_PER_TURN = 4000  # a larger network counts for more turns
_LIGHT_SECONDS = 0.05  # of one turn, at most
_LIGHT_SHARE = 0.75  # of their worker's time. The rest goes on taking jobs and handing them back
_LIGHT_JOBS = 2  # begun at once, so that the service takes up one while the worker does the other
HEAVY_AT_ONCE = 3  # one for each worker and one to follow, so that an import or a download waits for few
_HEAVY_SECONDS = 0.1, 2.0  # of one turn: when many rooms wait, and when none does
_WATCHED_SECONDS = 0.2  # the longest, for a small network
_ROUND_SECONDS = 4.0  # of all heavy rooms together


def light_seconds(rooms: int) -> float:
    return min(_LIGHT_SECONDS, _LIGHT_SHARE / min(rooms * _TURNS_PER_SECOND, _LIGHT_TURNS_PER_SECOND))


def heavy_seconds(rooms: int, parameters: int) -> float:
    shortest, longest = _HEAVY_SECONDS
    return min(max(_ROUND_SECONDS / rooms, shortest), _WATCHED_SECONDS if parameters < SMALL_NETWORK else longest)


class Turns:
    def __init__(self, jobs: Jobs, clock: Clock) -> None:
        self._jobs, self._clock = jobs, clock
        self._light_turns = TokenBucket(_LIGHT_TURNS_PER_SECOND, _LIGHT_TURNS_PER_SECOND / 15)
        self._heavy_places = asyncio.Semaphore(HEAVY_AT_ONCE)
        self._heavy_rooms = 1
        self._numbers = itertools.count(1)

    def deal(self, playing: list[RoomTrainer]) -> None:
        """Those who have waited longest go first."""
        now, light = self._clock.now, []
        self._heavy_rooms = sum(trainer.is_heavy for trainer in playing)
        for trainer in sorted(playing, key=lambda trainer: trainer.last_turn):
            if trainer.busy or now < trainer.due or not (trainer.is_heavy or self._light_turns.tokens(now) > 0):
                continue
            trainer.busy, trainer.due = True, now + 0.9 / _TURNS_PER_SECOND  # a tick may come a little early
            trainer.last_turn = next(self._numbers)
            if trainer.is_heavy:
                self._jobs.spawn(self._play_heavy(trainer))
            else:
                self._light_turns.spend(now, max(1, trainer.run.network.size / _PARAMETERS_PER_TURN))
                light.append(trainer)
        for first in range(min(_LIGHT_JOBS, len(light))):
            seconds = light_seconds(len(playing) - self._heavy_rooms)
            self._jobs.spawn(self._play(light[first::_LIGHT_JOBS], seconds))

    async def step(self, trainer: RoomTrainer) -> None:
        turn = trainer.begin_turn(None)
        [outcome] = await self._jobs.run("slow" if trainer.is_heavy else "training", train_slices, [turn.job])
        if isinstance(outcome, KnobnetError):
            raise outcome
        trainer.end_turn(turn, outcome)

    async def _play_heavy(self, trainer: RoomTrainer) -> None:
        async with self._heavy_places:
            await self._play([trainer], heavy_seconds(max(1, self._heavy_rooms), trainer.run.network.size))

    async def _play(self, trainers: list[RoomTrainer], seconds: float) -> None:
        try:
            if turns := {trainer: trainer.begin_turn(seconds) for trainer in trainers if trainer.is_playing}:
                await self._train(turns)
        finally:
            for trainer in trainers:
                trainer.busy = False

    async def _train(self, turns: dict[RoomTrainer, Turn]) -> None:
        jobs, heavy = [turn.job for turn in turns.values()], any(trainer.is_heavy for trainer in turns)
        try:
            outcomes = await self._jobs.run("slow" if heavy else "training", train_slices, jobs)
        except KnobnetError as error:
            outcomes = [error] * len(jobs)
        for (trainer, turn), outcome in zip(turns.items(), outcomes, strict=True):
            try:
                if isinstance(outcome, KnobnetError):
                    trainer.fail(turn, outcome)
                else:
                    trainer.end_turn(turn, outcome)
            except KnobnetError as error:
                trainer.fail(turn, error)
