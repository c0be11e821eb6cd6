"""The two requests that a board can make. Each takes effect in its order of arrival; a slow one's reply comes later."""

import binascii
from collections.abc import Awaitable, Iterable

import numpy as np

from knobnet_service.network import Array, Network
from knobnet_service.rooms import archive
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.pages import answer_text
from knobnet_service.rooms.run import Run, SetOne
from knobnet_service.runtime import Jobs
from knobnet_service.runtime.parsing import parse
from knobnet_service.tasks.challenges import is_heavy
from knobnet_service.tasks.challenges.image_models import answer_names, as_imported
from knobnet_service.tasks.formats.pictures import picture_input
from knobnet_service.tasks.task import Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param, Predict, RequestId, Tune, encode

MOST_ROWS = 10_000
MOST_OUTPUTS = 100_000
_LONG_BYTES = 20_000  # one MNIST image is shorter
_ANSWER_SECONDS = 6.0

Fields = dict[str, object]
_Predicted = tuple[RequestId, bool, Array, Fields]  # the request's id, whether to show it, the outputs, and any label


def tune(board: Board, request: Tune) -> Fields | Awaitable[Fields]:
    room, run, scores = board.room, board.room.run, board.room.context.scores
    receipt = None if request.boot is None else encode([board.id, request.boot, request.id]).decode()
    applied = None if receipt is None else archive.applied_value(room.context.store, receipt)
    if applied is None:
        param = Param(request.layer, request.kind, request.index)
        room.change(SetOne("tune", board.id, param, request.value, receipt=receipt))

    def reply() -> Fields:
        board.answer_at_once()
        return {"id": request.id, "value": request.value if applied is None else applied, "loss": run.score.loss}

    async def reply_when_scored() -> Fields:
        await scores.scored(run)
        return reply()

    if run.scoring.is_slow:
        return reply_when_scored()
    scores.finish(run)
    return reply()


def predict(board: Board, payload: bytes, jobs: Jobs) -> Fields | Awaitable[Fields]:
    """Even reading a long request would hold up the knobs, so all of that is done in a worker process."""
    run, is_long = board.room.run, len(payload) > _LONG_BYTES

    def reply(request: RequestId, show: bool, outputs: Array, label: Fields) -> Fields:
        if show:
            show_answer([board], run, outputs)
        return {"id": request, "outputs": outputs.tolist(), **label}

    async def reply_later(network: Network) -> Fields:
        try:
            return reply(*await jobs.run("slow" if is_long else "thread", _predict, run.task, network, payload))
        finally:
            board.end_job()

    if not is_long:
        request = parse(Predict, payload)
        if request.inputs is not None and not is_heavy(run.network, len(request.inputs)):
            return reply(request.id, request.show, run.network.predict(checked_rows(run.network, request.inputs)), {})
    board.begin_job()
    return reply_later(run.network.copy())


def show_answer(boards: Iterable[Board], run: Run, outputs: Array) -> None:
    answer = answer_text(run, outputs[0])
    for board in boards:
        board.tell(f"answer {answer}", answer, seconds=_ANSWER_SECONDS)


def checked_rows(network: Network, inputs: list[list[float]]) -> Array:
    most = min(MOST_ROWS, max(1, MOST_OUTPUTS // network.output_size))
    if not 1 <= len(inputs) <= most:
        raise KnobnetError(f"inputs: give from 1 to {most} rows, not {len(inputs)}")
    for number, row in enumerate(inputs, 1):
        if len(row) != network.input_size:
            raise KnobnetError(f"inputs: row {number} has {len(row)} numbers; the network takes {network.input_size}")
    return np.array(inputs, dtype=np.float64)


def _predict(task: Task, network: Network, payload: bytes) -> _Predicted:
    request = parse(Predict, payload)
    if request.inputs is not None:
        return request.id, request.show, network.predict(checked_rows(network, request.inputs)), {}
    try:
        content = binascii.a2b_base64(request.picture or "")
    except ValueError:
        raise KnobnetError("picture: give the file's bytes in base64") from None
    outputs, names = network.predict(picture_input(content, as_imported(task, network))), answer_names(task)
    return request.id, request.show, outputs, {"label": names[int(outputs.argmax())] if names else None}
