"""Starting a run, and bringing a stored one back."""

import json
import logging
from typing import TYPE_CHECKING

from knobnet_service.network import Network
from knobnet_service.rooms import archive
from knobnet_service.rooms.archive import Checkpoint, RunInfo
from knobnet_service.rooms.judge import Judge, Verdict
from knobnet_service.rooms.moves import LossHistory, Move, Tally
from knobnet_service.rooms.run import Run, Setup
from knobnet_service.store import Store
from knobnet_service.tasks.challenges import Challenge, Library
from knobnet_shared.errors import KnobnetError

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

log = logging.getLogger(__name__)

FIRST_CHALLENGE = "xor"
_UNDO_MEMORY = 1000  # moves read back at a start


class ChallengeLostError(KnobnetError):
    """A stored room cannot go on, through no fault of the database."""


def set_up(challenge: Challenge, network: Network, start: Network | None = None) -> Setup:
    wanted = challenge.train.inputs.shape[1], challenge.train.targets.shape[1]
    if (network.input_size, network.output_size) != wanted:
        raise KnobnetError(
            f"The network has {network.input_size} inputs and {network.output_size} outputs, "
            f"but {challenge.name} has {wanted[0]} and {wanted[1]}."
        )
    return Setup(challenge, network.copy(), Judge(challenge, network), (start or network).copy())


def set_up_fresh(library: Library, name: str, seed: int | None = None) -> Setup:
    challenge = library.load(name)
    return set_up(challenge, challenge.start(seed))


def set_up_many(library: Library, name: str, count: int, seed: int | None = None) -> list[Setup]:
    """For several rooms, all from the same weights."""
    first = set_up_fresh(library, name, seed)
    return [first, *(set_up(first.challenge, first.network) for _ in range(count - 1))]


def begin_run(hub: "Hub", room_key: str, setup: Setup) -> Run:
    hub.last_run += 1
    architecture = json.dumps(setup.network.architecture())
    info = RunInfo(hub.last_run, room_key, setup.challenge.name, architecture, hub.clock.date())
    loss = setup.judge.first.loss
    state = Checkpoint(0, Tally(loss), LossHistory([(0.0, loss)]), [], [])
    run = Run(info, setup, state, hub.store, hub.jobs, hub.clock)
    archive.save_run(hub.store, info)
    run.save_checkpoint()
    return run


def reopen_run(hub: "Hub", room_key: str, run_id: int) -> Run:
    """If its challenge's file has been taken away, the run stays in the history and a new one begins."""
    database = hub.store.database
    info = archive.read_run(database, room_key, run_id)
    state, weights = archive.read_state(database, run_id)
    start, network = info.network(archive.read_checkpoint(database, run_id, 0)[1]), info.network(weights)
    try:
        setup = set_up(hub.library.load(info.challenge), network, start)
    except KnobnetError as error:
        if any(each.name == info.challenge for each in hub.library.list()):
            cure = f"Mend it, or move its file out of {hub.data.challenges}, and start again."
            raise ChallengeLostError(f"A room is on {info.challenge}, which no longer loads: {error} {cure}") from None
        log.warning("The challenge %s is gone. Its room starts anew, and keeps its history.", info.challenge)
        return begin_run(hub, room_key, set_up_fresh(hub.library, FIRST_CHALLENGE))
    moves = list(archive.read_moves(database, run_id, state.number - _UNDO_MEMORY))
    if moves and setup.judge.is_heavy:
        _score_late(hub.store, max(moves, key=lambda move: move.seconds), state, setup.judge.first)
    run = Run(info, setup, state, hub.store, hub.jobs, hub.clock)
    for move in moves:
        run.undo.record(move)
    return run


def _score_late(store: Store, move: Move, state: Checkpoint, verdict: Verdict) -> None:
    """A heavy network's move is stored before it is scored, and the service may have died in between."""
    move.note(verdict.loss, verdict.solved, move.seconds, state.number)
    state.tally.add_results(move)
    archive.save_move(store, move)
