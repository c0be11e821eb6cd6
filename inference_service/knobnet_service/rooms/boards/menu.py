"""The menu behind a long press of layer_prev. The parameter buttons step through it, and action chooses."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from knobnet_service.network import Dataset, Network, gradients
from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.boards.undoing import undo_and_tell
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent

_INFLUENCE_CASES = 256
_CANDIDATES = 2000

HintFor = Callable[[Board], Sequence[str]]  # wordings for its LCD, longest first


class Menu:
    def __init__(self, hint: HintFor, jobs: Jobs) -> None:
        self._hint, self._jobs = hint, jobs

    def chosen(self, board: Board) -> tuple[str, Callable[[Board], None]]:
        entries = self._entries(board)
        return entries[(board.menu or 0) % len(entries)]

    def press(self, board: Board, event: ButtonEvent) -> bool:
        """Whether the menu took the press. Any that it has no use for closes it."""
        if event.button in ("param_next", "param_prev"):
            step = 1 if event.button == "param_next" else -1
            board.menu = ((board.menu or 0) + step) % len(self._entries(board))
        elif (event.button, event.press) == ("action", "short"):
            self.chosen(board)[1](board)
        else:
            _close(board)
            return (event.button, event.press) == ("layer_prev", "long")
        return True

    def _entries(self, board: Board) -> list[tuple[str, Callable[[Board], None]]]:
        room = board.room
        neurons = room.run.places.neurons(board.param.layer)
        jumps = [("Next neuron", 1), ("Last neuron", -1)] + [("10 neurons on", 10)] * (neurons > 20)
        entries: list[tuple[str, Callable[[Board], None]]] = [(text, partial(_by_neuron, n)) for text, n in jumps]
        task, level = room.run.task, room.hints
        if isinstance(task, Challenge) and (level == "full" or (level != "off" and not room.locked("hints"))):
            entries.append(("Strongest knob", partial(self._find_strongest, task)))
        if level != "off":
            entries.append(("Hint", self._show_hint))
        return [*entries, ("Redo", _redo), ("Close menu", _close)]

    def _show_hint(self, board: Board) -> None:
        _close(board)
        board.tell(*(self._hint(board) or ["no hint now"]), seconds=4)

    def _find_strongest(self, challenge: Challenge, board: Board) -> None:
        """Go to the parameter that changes the loss most, among those that this board may turn."""
        room, run = board.room, board.room.run

        async def jump(network: Network) -> None:
            try:
                order = await self._jobs.run("thread", _by_influence, network, challenge)
            finally:
                board.end_job()
            if board.id in room.members and room.run is run:
                free = (param for param in map(run.places.param, order) if not room.barred(board.id, param))
                board.jump(next(free, board.param))
                room.changed()

        _close(board)
        try:
            board.begin_job()
            self._jobs.spawn(jump(run.network.copy()))
        except KnobnetError:
            board.tell("busy", kind=NoticeKind.MINOR)


def _close(board: Board) -> None:
    board.menu = None


def _by_neuron(count: int, board: Board) -> None:
    board.session.cursor.step_neuron(board.room.run.places, count)
    board.turned = None


def _redo(board: Board) -> None:
    _close(board)
    undo_and_tell(board, redo=True)


def _by_influence(network: Network, challenge: Challenge) -> list[int]:
    sample = Dataset(challenge.train.inputs[:_INFLUENCE_CASES], challenge.train.targets[:_INFLUENCE_CASES])
    slopes = np.abs(gradients(network, sample, challenge.loss).vector())
    return [int(place) for place in np.argsort(-slopes)[:_CANDIDATES]]
