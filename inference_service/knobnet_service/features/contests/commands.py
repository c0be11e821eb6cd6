"""The commands that create, run and report a contest."""

import random
import secrets
from functools import partial

from knobnet_service.features.classroom.teams import deal
from knobnet_service.features.contests import results
from knobnet_service.features.contests.contest import Contest
from knobnet_service.features.contests.records import ContestRecord, Round, Scores, Team
from knobnet_service.features.contests.standings import contest_view
from knobnet_service.rooms.opening import set_up_many
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_service.tasks.challenges import Library
from knobnet_shared.commands import contests
from knobnet_shared.control import Answer
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import is_id
from knobnet_shared.names import clean_name, new_id
from knobnet_shared.views import HOST_BOARD, Phase

MOST_TEAMS = 100
MOST_ROUNDS = 20
MOST_MINUTES = 24 * 60

_NEEDS: dict[str, tuple[Phase, ...]] = {
    "start": ("lobby", "ended"),
    "pause": ("running",),
    "resume": ("paused",),
    "extend": ("running", "paused"),
    "end": ("running", "paused"),
    "reveal": ("ended",),
}
_PHASE_WORDS: dict[Phase, str] = {
    "lobby": "has not started",
    "countdown": "is counting down",
    "running": "is running",
    "paused": "is paused",
    "ended": "is between rounds",
    "final": "is over",
}


def install(hub: Hub) -> None:
    stored = hub.store.load(Scores)
    for record in sorted(hub.store.load(ContestRecord).values(), key=lambda record: record.number):
        hub.contests[record.id] = Contest(hub, record, stored)
    hub.on_tick.append(partial(_tick, hub))
    hub.feeds.add("contests/*", contest_view, _stamp, _interval)
    hub.desk.handle(contests.CreateContest, partial(_create, stored))
    hub.desk.handle(contests.RunContest, _run)
    hub.desk.handle(contests.ContestResults, _results)
    hub.desk.handle(contests.ExportResults, _export)


def _tick(hub: Hub) -> None:
    for contest in hub.contests.values():
        contest.tick()


def _interval(contest: Contest) -> float:
    """A view holds every team's result in every round so far, so a very long contest sends fewer."""
    return max(0.1, len(contest.record.teams) * (contest.record.round + 1) / 1500)


def _stamp(contest: Contest) -> object:
    return contest.scoreboard.revision, contest.hub.revision


def _find(hub: Hub, name: str) -> Contest | None:
    current = (contest for contest in hub.contests.values() if not contest.record.archived)
    return next((each for each in current if each.record.name == " ".join(name.split())), hub.contests.get(name))


def _contest(hub: Hub, name: str) -> Contest:
    if contest := _find(hub, name):
        return contest
    raise KnobnetError(f"There is no contest {name[:60]!r}.")


async def _create(stored: dict[str, Scores], call: Call, command: contests.CreateContest) -> object:
    hub, name = call.hub, clean_name(command.name)
    _check(command)
    rounds = await hub.jobs.run("thread", _plan_rounds, hub.library, command)
    setups = await hub.jobs.run(
        "thread", set_up_many, hub.library, rounds[0].challenge, len(command.teams), rounds[0].seed
    )
    if _find(hub, name):
        raise KnobnetError(f"There is a contest named {name} already. Choose another name.")
    wanted = _team_rooms(hub, command.teams)
    hub.check_room_for(len(wanted.keys() - hub.rooms.keys()))
    for room in (hub.rooms[room_id] for room_id in wanted if room_id in hub.rooms):
        room.check_free_to_switch()
    for (room_id, team), setup in zip(wanted.items(), setups, strict=True):
        if room_id in hub.rooms:
            hub.rooms[room_id].switch(setup)
        else:
            hub.add_room(room_id, team, setup)
    rooms = [hub.rooms[room_id] for room_id in wanted]
    for room in rooms:  # all teams play alike
        room.record.sharing, room.record.rotate_seconds = rooms[0].record.sharing, rooms[0].record.rotate_seconds
        room.save()
    rounds[0].runs = [room.run.info.id for room in rooms]
    record = ContestRecord(
        id=new_id(name, hub.contests, "contest"),
        key=secrets.token_hex(6),
        number=len(hub.contests),
        name=name,
        created=hub.clock.date(),
        teams=[Team(room.id, room.record.key, wanted[room.id]) for room in rooms],
        rounds=rounds,
        scoring=command.scoring,
        freeze_seconds=60 * command.freeze_minutes,
        hints=command.hints,
        rival=command.rival,
    )
    contest = hub.contests[record.id] = Contest(hub, record, stored)
    contest.announce()
    if command.deal:
        free = (board for board in hub.boards.values() if board.room.contest is None or board.room.contest.is_final)
        deal([board for board in free if board.id != HOST_BOARD], rooms)
    return {"contest": record.id}


def _check(command: contests.CreateContest) -> None:
    if not 1 <= len(command.teams) <= MOST_TEAMS:
        raise KnobnetError(f"A contest has from 1 to {MOST_TEAMS} teams.")
    if not 1 <= len(command.challenges) <= MOST_ROUNDS:
        raise KnobnetError(f"A contest has from 1 to {MOST_ROUNDS} rounds.")
    if not 0 < command.minutes <= MOST_MINUTES:
        raise KnobnetError(f"A round lasts more than 0 minutes, and at most {MOST_MINUTES}.")
    if not 0 <= command.freeze_minutes < command.minutes:
        raise KnobnetError("The freeze must be shorter than the round.")


def _plan_rounds(library: Library, command: contests.CreateContest) -> list[Round]:
    """Each round has a start of its own, so that one learnt by heart in practice is no help."""
    return [
        Round(each.name, each.title, 60 * command.minutes, each.hidden is not None, random.getrandbits(32))
        for each in map(library.load, command.challenges)
    ]


def _team_rooms(hub: Hub, teams: tuple[str, ...]) -> dict[str, str]:
    """Each team's name by its room's id. A name that is a valid id is the id; another finds its room by name."""
    names = [clean_name(team) for team in teams]
    by_name = {room.record.name: room.id for room in hub.rooms.values()}
    rooms: dict[str, str] = {}
    for name in names:
        room_id = name if is_id(name) else by_name.get(name) or new_id(name, {*hub.rooms, *rooms, *names}, "team")
        if room_id in rooms or name in rooms.values():
            raise KnobnetError(f"The team {name} is named twice.")
        rooms[room_id] = name
    return rooms


async def _run(call: Call, command: contests.RunContest) -> None:
    contest = _contest(call.hub, command.contest)
    _check_phase(contest, command.action)
    match command.action:
        case "start":
            await _start(contest)
        case "pause":
            contest.enter("paused")
        case "resume":
            contest.enter("running")
        case "extend":
            if not 0 < command.seconds <= 60 * MOST_MINUTES - contest.round.seconds:
                raise KnobnetError(f"Extend by more than 0 seconds, to at most {MOST_MINUTES} minutes in all.")
            contest.round.seconds += command.seconds
            contest.record.frozen &= contest.seconds_left <= contest.record.freeze_seconds
            contest.announce()
        case "end":
            contest.end_round()
        case "reveal":
            contest.reveal()
        case "stop":
            contest.stop()


def _check_phase(contest: Contest, action: str) -> None:
    record = contest.record
    if record.phase not in _NEEDS.get(action, (record.phase,)):
        raise KnobnetError(f"Cannot {action} {record.name}: it {_PHASE_WORDS[record.phase]}.")


async def _start(contest: Contest) -> None:
    hub, record = contest.hub, contest.record
    if record.phase == "ended":
        if record.round + 1 == len(record.rounds):
            raise KnobnetError(f"{record.name} has no more rounds. Reveal its results.")
        number = record.round + 1
        following = record.rounds[number]
        setups = await hub.jobs.run(
            "thread", set_up_many, hub.library, following.challenge, len(record.teams), following.seed
        )
        _check_phase(contest, "start")
        contest.prepare_round(number, setups)
    contest.count_down()


async def _results(call: Call, command: contests.ContestResults) -> object:
    contest = _contest(call.hub, command.contest)
    if command.recompute and contest.is_sealed:
        raise KnobnetError("Standings can be recomputed once the round is over and revealed.")
    return contest_view(contest, await results.recomputed(contest) if command.recompute else None)


async def _export(call: Call, command: contests.ExportResults) -> object:
    view = contest_view(_contest(call.hub, command.contest))
    return Answer({}, results.as_csv(view) if command.format == "csv" else results.as_json(view))
