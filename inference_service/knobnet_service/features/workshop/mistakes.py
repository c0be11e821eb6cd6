"""The cases that a room's network gets most wrong."""

from concurrent.futures import Future
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array, Network
from knobnet_service.network.objective import Objective
from knobnet_service.rooms import Rooms, Run
from knobnet_service.runtime import Feature, Jobs, handles
from knobnet_service.runtime.jobs import Lane
from knobnet_service.tasks.challenges import Challenge, is_heavy, with_cases
from knobnet_service.tasks.challenges.image_models import row_on_page
from knobnet_shared.commands.building import ListMistakes, Mistake, Mistakes, OpenSplit

PAGE = 12  # cases in one answer
MOST_INPUTS = 20_000  # numbers in one answer
_OUTPUTS_SHOWN = 4


@dataclass(frozen=True)
class _Verdicts:
    """On each case of a split."""

    worst_first: NDArray[np.intp]
    losses: Array
    outputs: Array
    said: NDArray[np.intp] | None  # None unless each case has one class
    truth: NDArray[np.intp] | None


class MistakeLists(Feature):
    def __init__(self, rooms: Rooms, jobs: Jobs) -> None:
        self._rooms, self._jobs = rooms, jobs
        self._judged: WeakKeyDictionary[Run, dict[OpenSplit, tuple[int, Future[_Verdicts]]]] = WeakKeyDictionary()

    @handles
    async def list_mistakes(self, command: ListMistakes) -> Mistakes:
        run = self._rooms.get(command.room).run
        cases = with_cases(run.task).open_cases(command.split)
        verdicts = await self._verdicts(run, command.split)
        said, truth, order = verdicts.said, verdicts.truth, verdicts.worst_first
        if said is not None and truth is not None:
            asked = said != truth if command.cell is None else (truth == command.cell[0]) & (said == command.cell[1])
            order = order[asked[order]]
        worst, numbers = [], 0
        for case in order[command.first : command.first + PAGE].tolist():
            inputs = None if case in command.known else row_on_page(run.task, cases.inputs[case])
            numbers += len(inputs or ())
            worst.append(
                Mistake(
                    case,
                    None if numbers > MOST_INPUTS else inputs,
                    _rounded(verdicts.outputs[case]),
                    _rounded(cases.targets[case, :_OUTPUTS_SHOWN]),
                    None if said is None else int(said[case]),
                    None if truth is None else int(truth[case]),
                    float(verdicts.losses[case]),
                )
            )
        return Mistakes(run.id, len(order), len(cases), worst)

    async def _verdicts(self, run: Run, split: OpenSplit) -> _Verdicts:
        """On weights that are no older than the question."""
        asked = run.edits
        while True:
            edits, job = self._judging(run, split)
            verdicts = await self._jobs.result(job)
            if edits >= asked:
                return verdicts

    def _judging(self, run: Run, split: OpenSplit) -> tuple[int, Future[_Verdicts]]:
        """All who look at a room share one pass, and the next begins only when that has ended."""
        judged, challenge = self._judged.setdefault(run, {}), with_cases(run.task)
        edits, job = judged.get(split, (-1, None))
        if job is None or (job.done() and (edits != run.edits or job.cancelled() or job.exception())):
            lane: Lane = "slow" if is_heavy(run.network, len(challenge.open_cases(split))) else "thread"
            job = self._jobs.submit(lane, _judge, challenge, split, run.network.copy())
            judged[split] = run.edits, job
        return judged[split]


def _judge(challenge: Challenge, split: OpenSplit, network: Network) -> _Verdicts:
    cases = challenge.open_cases(split)
    objective = Objective(network, cases, challenge.loss)
    scores = objective.scores()
    losses, truth = objective.errors(scores), objective.labels
    if not challenge.classes or truth is None or len(truth) != len(cases):
        truth = None
    said = None if truth is None else objective.choices(scores)
    outputs = objective.outputs(scores)[:, :_OUTPUTS_SHOWN].copy()
    return _Verdicts(np.argsort(-losses, kind="stable"), losses, outputs, said, truth)


def _rounded(numbers: Array) -> list[float]:
    rounded: list[float] = numbers.astype(float).round(4).tolist()
    return rounded
