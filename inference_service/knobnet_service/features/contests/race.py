"""A round on a track, as the projector shows it: all teams' cars while they tune, and then the final."""

from collections.abc import Awaitable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.contests import Contests
from knobnet_service.features.contests.records import Round, Team
from knobnet_service.rooms import archive
from knobnet_service.rooms.views.episodes import course, scenery_of
from knobnet_service.runtime import Feature, Jobs, Source
from knobnet_service.store.schema import open_for_reading
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.worlds import World, WorldScore, WorldTask, drive
from knobnet_shared import feeds
from knobnet_shared.world_views import Race, Racer, TrackScenery

BYTES_PER_SECOND = 12_000
# Rivals can watch, and from an exact path they could work out the sensors, the steering and so the weights.
PRACTICE_SECONDS = 0.4  # between two positions
_FINAL_SECONDS = 0.2


class Races(Feature):
    def __init__(self, contests: Contests, database: Path, tasks: TaskStore, jobs: Jobs) -> None:
        self._contests, self._database, self._tasks, self._jobs = contests, database, tasks, jobs
        self._before_freeze: WeakKeyDictionary[Contest, list[Score]] = WeakKeyDictionary()
        self._finals: WeakKeyDictionary[Contest, Race] = WeakKeyDictionary()

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield Source(
            feeds.RACE, lambda name: self._contests.by_id.get(name), self._race, self._state, 0.4, BYTES_PER_SECOND
        )

    def tick(self) -> None:
        for contest in self._contests:
            if contest.record.current_round.has_laps and contest.record.is_playing:
                self._before_freeze[contest] = self._scores(contest)
            elif not contest.record.standings_held:
                self._before_freeze.pop(contest, None)

    def _scores(self, contest: Contest) -> list[Score]:
        """Those that may be shown. After a restart during the freeze, there are none."""
        if contest.record.standings_held:
            return self._before_freeze.get(contest, [])
        return [room.run.score for room in contest.rooms]

    def _state(self, contest: Contest) -> object:
        record = contest.record
        return record.key, record.round, _is_final(contest) or (record.current_round.has_laps and self._scores(contest))

    def _race(self, contest: Contest) -> Race | Awaitable[Race]:
        record = contest.record
        if not record.current_round.has_laps or record.called_off:
            return Race(record.round, False, None, [])
        if _is_final(contest):
            known = self._finals.get(contest)
            return known if known and known.round == record.round else self._final(contest)
        if not isinstance(task := contest.rooms[0].run.task, WorldTask):
            return Race(record.round, False, None, [])
        return _race(record.round, False, task.world, record.teams, self._scores(contest))

    async def _final(self, contest: Contest) -> Race:
        """From the stored runs, since a team's room may have gone on to something else."""
        record = contest.record
        how = record.round, record.current_round, list(record.teams)
        await self._jobs.committed()
        race = self._finals[contest] = await self._jobs.run("thread", _drive_final, self._database, self._tasks, *how)
        return race


def _is_final(contest: Contest) -> bool:
    return contest.record.is_over and not contest.record.standings_held


def _drive_final(path: Path, tasks: TaskStore, number: int, played: Round, teams: list[Team]) -> Race:
    if not isinstance(task := tasks.open(played.task), WorldTask):
        return Race(number, True, None, [])
    with open_for_reading(path) as database:
        networks = [
            archive.read_run(database, team.key, run).network(archive.read_state(database, run)[1])
            for team, run in zip(teams, played.runs, strict=True)
        ]
    world = task.hidden_world(played.secret)
    return _race(number, True, world, teams, list(drive(world, networks)))


def _race(number: int, final: bool, world: World, teams: list[Team], scores: list[Score]) -> Race:
    scenery, every = scenery_of(world), _FINAL_SECONDS if final else PRACTICE_SECONDS
    racers = [
        Racer(team.room, course(world, score.episode, every, measured=final), score.lap_seconds if final else None)
        for team, score in zip(teams, scores, strict=False)
        if isinstance(score, WorldScore)
    ]
    return Race(number, final, scenery if isinstance(scenery, TrackScenery) else None, racers)
