"""The two requests that a board can make, and their replies."""

from collections.abc import Iterable

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.rooms import archive
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.pages import answer_text
from knobnet_service.rooms.judge import is_heavy
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.run import Run
from knobnet_service.runtime.parsing import parse
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, Predict, RequestId, Tune, encode

MOST_ROWS = 10_000
MOST_OUTPUTS = 100_000
_LONG_BYTES = 20_000  # one MNIST image is shorter
_ANSWER_SECONDS = 6.0


async def tune(board: Board, request: Tune) -> dict[str, object]:
    room = board.room
    receipt = None if request.boot is None else encode([board.id, request.boot, request.id]).decode()
    applied = None if receipt is None else archive.applied_value(board.hub.store, receipt)
    if applied is None:
        room.change(board.id, "tune", Param(request.layer, request.kind, request.index), request.value, receipt=receipt)
    verdict = await room.run.scored()
    board.hub.urgent_lcds.add(board)
    return {"id": request.id, "value": request.value if applied is None else applied, "loss": verdict.loss}


async def predict(board: Board, payload: bytes) -> dict[str, object]:
    """Even reading a long request would hold up the knobs, so all of that is done in a worker process."""
    run = board.room.run
    with board.waiting_for_job():
        if len(payload) > _LONG_BYTES:
            request_id, show, outputs = await board.hub.jobs.run("slow", _predict_apart, run.network.copy(), payload)
        else:
            request = parse(Predict, payload)
            request_id, show, outputs = request.id, request.show, await predict_in(board.room, request.inputs)
    if show:
        show_answer([board], run, outputs)
    return {"id": request_id, "outputs": outputs.tolist()}


async def predict_in(room: Room, inputs: list[list[float]]) -> Array:
    network = room.run.network
    rows = _checked_rows(network, inputs)
    if is_heavy(network, len(rows)):
        return await room.hub.jobs.run("thread", network.copy().predict, rows)
    return network.predict(rows)


def show_answer(boards: Iterable[Board], run: Run, outputs: Array) -> None:
    answer = answer_text(run, outputs[0])
    for board in boards:
        board.tell(f"answer {answer}", answer, seconds=_ANSWER_SECONDS)


def _predict_apart(network: Network, payload: bytes) -> tuple[RequestId, bool, Array]:
    request = parse(Predict, payload)
    return request.id, request.show, network.predict(_checked_rows(network, request.inputs))


def _checked_rows(network: Network, inputs: list[list[float]]) -> Array:
    most = min(MOST_ROWS, max(1, MOST_OUTPUTS // network.output_size))
    if not 1 <= len(inputs) <= most:
        raise KnobnetError(f"inputs: give from 1 to {most} rows, not {len(inputs)}")
    for number, row in enumerate(inputs, 1):
        if len(row) != network.input_size:
            raise KnobnetError(f"inputs: row {number} has {len(row)} numbers; the network takes {network.input_size}")
    return np.array(inputs, dtype=np.float64)
