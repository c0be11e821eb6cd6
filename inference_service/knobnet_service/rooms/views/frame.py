"""The part of a room's page that changes with every turn of a knob."""

from typing import Any

from knobnet_service.network import Network, Param
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.moves import BoardTally
from knobnet_service.rooms.room import Room
from knobnet_service.tasks.challenges.image_models import answer_names
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_shared.labels import label
from knobnet_shared.views import ContestClock, Frame, Member

MOST_WEIGHTS = 1500  # more than this travel on the tensors feed instead
MOST_MEMBERS = 40  # of a larger crowd, a frame lists those who matter just now
_OTHERS_LISTED = 12
_OUTPUTS_SHOWN = 4  # of each case


def live_frame(room: Room, boards: list[Board], clock: ContestClock | None) -> Frame:
    run, record = room.run, room.record
    shares = run.tally().shares
    closed, owners = room.closed("knob"), _owners(room)
    allowance = room.allowance
    known = [board for board in boards if board.online or board.id in shares or not board.record.on_screen]
    return still_frame(
        room.id,
        run.id,
        run.version,
        run.count,
        run.task,
        run.network,
        run.score,
        members=[_member(board, shares.get(board.id) or BoardTally()) for board in _listed(room, known, owners)],
        online=sum(board.online for board in known),
        owners=owners,
        frozen=list(record.frozen_params),
        frozen_layers=sorted(record.frozen_layers),
        muted=run.mutes.neurons,
        hints=room.hints,
        clock=clock,
        has_live_case=any(board.live for board in boards),
        notice=str(closed) if closed else None,
        allowance=allowance if allowance.permits else None,
    )


def still_frame(
    room: str, run: int, version: int, moves: int, task: Task, network: Network, score: Score, **live: Any
) -> Frame:
    """The network alone, as a replay shows it, unless the `live` fields are given."""
    weights = network.vector().round(6).tolist() if network.size <= MOST_WEIGHTS else None
    outputs, choices = score.outputs[:, :_OUTPUTS_SHOWN].astype(float).round(6).tolist(), None
    if network.output_size > _OUTPUTS_SHOWN and answer_names(task):
        outputs, choices = [], score.outputs.argmax(axis=1).tolist()
    return Frame(
        room, run, version, weights, score.loss, score.accuracy, bool(score.solved), outputs, choices, moves, **live
    )


def _listed(room: Room, boards: list[Board], owners: list[list[str | None]] | None) -> list[Board]:
    if len(boards) <= MOST_MEMBERS:
        return boards
    named = {owner for layer in owners or () for owner in layer}
    steady = [board for board in boards if not board.record.on_screen or board.id in named]
    steady += [board for board in boards if board.online][:_OTHERS_LISTED]
    holders = {hold.board for hold in room.run.holds.values()}
    turning = [board for board in boards if board.id in holders][:_OTHERS_LISTED]
    return list(dict.fromkeys(steady + turning))


def still_member(board: str, name: str, share: BoardTally, network: Network, param: Param) -> Member:
    """A board as a replay shows it, on the parameter that it had last turned."""
    return Member(board, name, True, param, label(param), network.get(param), False, "", share.moves, share.gain, [])


def _member(board: Board, share: BoardTally) -> Member:
    room, param = board.room, board.param
    hold = room.run.holds.get(param)
    return Member(
        id=board.id,
        name=board.name,
        online=board.online,
        cursor=param,
        label=label(param),
        value=room.run.network.get(param),
        holding=hold is not None and hold.board == board.id,
        owns=room.shares.describe(board.id),
        moves=share.moves,
        gain=share.gain,
        knobs=[] if board.record.on_screen else [_knob_job(board, knob) for knob in range(len(board.knob_map.knobs))],
    )


def _knob_job(board: Board, knob: int) -> str:
    knob_map = board.knob_map
    if knob not in knob_map.bound and knob_map.layout == "classic":
        return dict(enumerate(["weight", "bias", "weight or bias"])).get(knob, "")
    if knob not in knob_map.bound and knob_map.layout == "single":
        return "value"
    param = knob_map.target(knob, board.session.cursor, board.room.run.places)
    return label(param) if param else ""


def _owners(room: Room) -> list[list[str | None]] | None:
    places = room.run.places
    if room.record.sharing == "free" or places.size > MOST_WEIGHTS:
        return None
    return [
        [next(iter(room.shares.owners_of_neuron(layer, neuron)), None) for neuron in range(places.neurons(layer))]
        for layer in range(places.layers)
    ]
