"""The public leaderboard of a training contest: each team's loss on the test cases, worked out off the loop."""

from dataclasses import dataclass

from knobnet_service.network import Network
from knobnet_service.rooms import Room
from knobnet_service.rooms.moves import LossHistory
from knobnet_service.runtime import Clock, Jobs
from knobnet_service.tasks.task import Task

_EVERY_SECONDS = 1.0


@dataclass
class _Team:
    measured: tuple[int, int]  # the run, and how many changes it had had
    history: LossHistory


def _state(room: Room) -> tuple[int, int]:
    run = room.run
    return run.id, run.edits if run.task.has_public_test else run.edits_scored


def _losses(jobs: list[tuple[Task, Network]]) -> list[float]:
    return [task.public_score(network).loss for task, network in jobs]


class PublicLosses:
    """Of one round. After a restart the losses are worked out again, and their curves begin anew."""

    def __init__(self, rooms: list[Room], jobs: Jobs, clock: Clock) -> None:
        self.revision = 0
        self._rooms, self._jobs, self._clock = rooms, jobs, clock
        self._teams: dict[str, _Team] = {}
        self._due, self._busy = 0.0, False

    def history(self, room: Room) -> LossHistory:
        if room.record.key not in self._teams:
            self.catch_up(room, 0)
        return self._teams[room.record.key].history

    def tick(self, seconds: float) -> None:
        if not self._busy and self._clock.now >= self._due:
            self._busy = True
            self._jobs.spawn(self._measure(seconds))

    def catch_up(self, room: Room, seconds: float) -> None:
        """At once, for standings that are kept."""
        if self._is_behind(room):
            run = room.run
            score = run.task.public_score(run.network) if run.task.has_public_test else run.score
            self._note(room, _state(room), seconds, score.loss)

    async def _measure(self, seconds: float) -> None:
        try:
            for room in self._rooms:
                if not room.run.task.has_public_test:
                    self.catch_up(room, seconds)
            behind = [(room, _state(room)) for room in self._rooms if self._is_behind(room)]
            work = [(room.run.task, room.run.network.copy()) for room, _ in behind]
            losses = await self._jobs.run("thread", _losses, work) if work else []
            for (room, state), loss in zip(behind, losses, strict=True):
                if self._is_behind(room):
                    self._note(room, state, seconds, loss)
        finally:
            self._due, self._busy = self._clock.now + _EVERY_SECONDS, False

    def _is_behind(self, room: Room) -> bool:
        team = self._teams.get(room.record.key)
        return team is None or team.measured != _state(room)

    def _note(self, room: Room, state: tuple[int, int], seconds: float, loss: float) -> None:
        team = self._teams.setdefault(room.record.key, _Team(state, LossHistory([(0.0, loss)])))
        team.measured = state
        team.history.add(seconds, loss)
        self.revision += 1
