"""From a CreateContest command to teams and rounds."""

import math
import random
import secrets

from knobnet_service.features.contests.records import Round
from knobnet_service.rooms import Rooms, set_up
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.task import Task
from knobnet_shared.allowance import MOST_PARAMETERS, Budget
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import is_id
from knobnet_shared.names import clean_name, new_id

MOST_TEAMS = 100
MOST_ROUNDS = 20
MOST_EFFORT = 100
MOST_MINUTES = 24 * 60
_STARTS_TRIED = 10


def check_sizes(command: CreateContest) -> None:
    if not 1 <= len(command.teams) <= MOST_TEAMS:
        raise KnobnetError(f"A contest has from 1 to {MOST_TEAMS} teams.")
    if not 1 <= len(command.challenges) <= MOST_ROUNDS:
        raise KnobnetError(f"A contest has from 1 to {MOST_ROUNDS} rounds.")
    if not 0 < command.minutes <= MOST_MINUTES:
        raise KnobnetError(f"A round lasts more than 0 minutes, and at most {MOST_MINUTES}.")
    if not 0 <= command.freeze_minutes < command.minutes:
        raise KnobnetError("The freeze must be shorter than the round.")
    if not 0 < command.effort <= MOST_EFFORT:
        raise KnobnetError(f"The work of a training contest is above 0, and at most {MOST_EFFORT} usual trainings.")
    if command.training and (command.rival or command.scoring == "moves"):
        raise KnobnetError("A training contest is ranked by loss alone, or by lap time, and has no rival.")


def check_tasks(tasks: list[Task], command: CreateContest) -> None:
    if title := next((task.title for task in tasks if not task.has_verdict), None):
        raise KnobnetError(f"{title} is a model without data, so there is nothing to win. Choose another challenge.")
    if command.scoring == "lap" and not any(task.has_laps for task in tasks):
        raise KnobnetError("Only a challenge with a track has lap times. Choose one, or another way to win.")
    if command.rival and not any(isinstance(task, Challenge) for task in tasks):
        raise KnobnetError(f"Gradient descent cannot race here. {tasks[0].why_no_cases}".strip())


def plan_round(task: Task, command: CreateContest) -> Round:
    """Each round has a start of its own, so that one learnt by heart in practice is no help."""
    seed, secret = _start(task, command), secrets.randbits(53)
    seconds, budget = 60 * command.minutes, _budget(task, command) if command.training else None
    return Round(
        task.name,
        task.key,
        task.title,
        seconds,
        task.has_hidden_test,
        seed,
        secret=secret,
        budget=budget,
        has_laps=task.has_laps,
        full_marks=task.full_marks,
    )


def _start(task: Task, command: CreateContest) -> int:
    """A seed. Where solving wins, its start is not solved already."""
    goes_on_when_solved = command.training or (command.scoring == "lap" and task.has_laps)
    for _ in range(_STARTS_TRIED):
        seed = random.getrandbits(32)
        if goes_on_when_solved or not set_up(task, task.start(seed)).score.solved:
            return seed
    raise KnobnetError(f"{task.title} is solved from the start, so there is nothing to win. Choose another challenge.")


def _budget(task: Task, command: CreateContest) -> Budget:
    if not task.methods:
        raise KnobnetError(f"{task.title} cannot be trained, so it cannot be a round of a training contest.")
    if not task.has_hidden_test:
        raise KnobnetError(f"{task.title} has no hidden cases, which a training contest is ranked on.")
    network = task.start()
    parameters = command.parameters or min(max(2 * network.size, Budget().parameters), MOST_PARAMETERS)
    if parameters < network.size:
        raise KnobnetError(f"{task.title} starts with {network.size:,} parameters, so allow at least as many.")
    usual_work = task.trainer(network, task.recipe).epoch_work * task.recipe.epochs
    return Budget(parameters, None, math.ceil(command.effort * usual_work))


def team_rooms(teams: tuple[str, ...], rooms: Rooms) -> dict[str, str]:
    """Each team's name by its room's id. A name that is a valid id is the id; another finds its room by name."""
    names = [clean_name(team) for team in teams]
    by_name = {room.record.name: room.id for room in rooms.of_class()}
    found: dict[str, str] = {}
    for name in names:
        room_id = name if is_id(name) else by_name.get(name) or new_id(name, {*rooms.by_id, *found, *names}, "team")
        if room_id in found or name in found.values():
            raise KnobnetError(f"The team {name} is named twice.")
        found[room_id] = name
    return found
