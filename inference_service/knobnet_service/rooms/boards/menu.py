"""The menu behind a long press of layer_prev. The parameter buttons step through it, and action chooses."""

from collections.abc import Callable
from functools import partial

import numpy as np

from knobnet_service.network import Dataset, Network, gradients
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.undoing import undo_and_tell
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent

_INFLUENCE_CASES = 256
_CANDIDATES = 2000


def items(board: Board) -> list[tuple[str, Callable[[], None]]]:
    room = board.room
    neurons = room.run.places.neurons(board.param.layer)
    jumps = [("Next neuron", 1), ("Last neuron", -1)] + [("10 neurons on", 10)] * (neurons > 20)
    entries: list[tuple[str, Callable[[], None]]] = [(text, partial(_by_neuron, board, n)) for text, n in jumps]
    if room.hints != "off" and (room.contest is None or room.hints == "full"):
        entries.append(("Strongest knob", lambda: board.hub.jobs.spawn(_to_strongest(board))))
    if room.hints != "off":
        entries.append(("Hint", partial(_hint, board)))
    return [*entries, ("Redo", partial(_redo, board)), ("Close menu", partial(_close, board))]


def press(board: Board, event: ButtonEvent) -> bool:
    """Whether the menu took the press. Any that it has no use for closes it."""
    entries, chosen = items(board), board.menu or 0
    if event.button in ("param_next", "param_prev"):
        board.menu = (chosen + (1 if event.button == "param_next" else -1)) % len(entries)
    elif (event.button, event.press) == ("action", "short"):
        entries[chosen % len(entries)][1]()
    else:
        _close(board)
        return (event.button, event.press) == ("layer_prev", "long")
    return True


def _close(board: Board) -> None:
    board.menu = None


def _by_neuron(board: Board, count: int) -> None:
    board.session.cursor.step_neuron(board.room.run.places, count)
    board.turned = None


def _hint(board: Board) -> None:
    _close(board)
    board.tell(*(board.hub.hint(board) or ["no hint now"]), seconds=4)


def _redo(board: Board) -> None:
    _close(board)
    undo_and_tell(board, redo=True)


async def _to_strongest(board: Board) -> None:
    """Go to the parameter that changes the loss most, among those that this board may turn."""
    _close(board)
    room = board.room
    run, train = room.run, room.run.challenge.train
    sample = Dataset(train.inputs[:_INFLUENCE_CASES], train.targets[:_INFLUENCE_CASES])
    try:
        with board.waiting_for_job():
            order = await board.hub.jobs.run("thread", _by_influence, run.network.copy(), sample, run.challenge.loss)
    except KnobnetError:
        board.tell("busy")
        return
    if board.id in room.boards and room.run is run:
        free = (param for param in map(run.places.param, order) if not room.barred(board.id, param))
        board.jump(next(free, board.param))
        room.changed()


def _by_influence(network: Network, sample: Dataset, loss: str) -> list[int]:
    slopes = np.abs(gradients(network, sample, loss).vector())
    return [int(place) for place in np.argsort(-slopes)[:_CANDIDATES]]
