"""The words on a board's LCD.

w1.2.1 +1.00 F#2    the parameter, its value, F in fine mode, the team's rank
L0.2500v   4:59     the loss, which way it last went, and whatever else matters most now
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from knobnet_service.network import Network
from knobnet_service.network.places import Places
from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.boards.cursor import Cursor
from knobnet_service.rooms.boards.menu import HintFor, Menu
from knobnet_service.rooms.boards.numbers import fitted, value_text
from knobnet_service.rooms.boards.pages import page_wordings
from knobnet_service.rooms.room import Room
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_shared.messages import Lcd, Param
from knobnet_shared.names import lcd_text

_CLASSIC_DISPLAY = 16, 2
_TREND_WORDS = {-1: "down", 0: "", 1: "up"}
_TREND_MARKS = {-1: "v", 0: "", 1: "^"}


@dataclass(frozen=True)
class Captions:
    """What the features have to say on an LCD."""

    menu: Menu
    hint: HintFor
    seconds_left: Callable[[Room], int | None]
    rank: Callable[[Room], int | None]
    next_word: HintFor  # in a room on the language model


def render(board: Board, captions: Captions) -> Lcd:
    run, param = board.room.run, board.param
    value = run.network.get(param)
    grid = board.grid(param, value)
    columns, rows = board.display or _CLASSIC_DISPLAY
    lines = [_parameter_line(board, param, value_text(value, grid.step), captions.rank(board.room), columns)]
    urgent, hint, left = _urgent(board, param), captions.hint(board), captions.seconds_left(board.room)
    clock = [] if left is None else [f"{left // 60}:{left % 60:02}"]
    solved, caption = _verdict(run.score), run.score.caption
    if word := _first_fit(captions.next_word(board), columns):  # it is the room's answer, so it gives way to little
        solved = [_first_fit([f"{word} solved", f"{word} OK", word], columns)] if solved else []
        hint, caption = hint if rows >= 4 else [word], [word]
    if board.menu is not None:
        urgent = [">" + captions.menu.chosen(board)[0]]
    elif board.page is not None:
        urgent = page_wordings(run, board.page)
    if rows >= 4:
        footer = _spread(lcd_text(run.task.title), _first_fit(clock, columns), columns)
        lines += [
            _loss_line(run.task, run.score.loss, run.trend, solved or caption, columns),
            _first_fit(urgent or hint, columns),
            footer,
        ]
    elif board.menu is not None or board.page is not None:
        lines.append(_first_fit(urgent, columns))
    else:
        clock_first = left is not None and (not hint or left % 4 == 0)  # the hint gives way every fourth second
        asides = urgent or solved or (clock if clock_first else hint) or caption
        lines.append(_loss_line(run.task, run.score.loss, run.trend, asides, columns))
    padded = [line[:columns].ljust(columns) for line in lines] + [" " * columns] * (rows - len(lines))
    seq, score, fine = board.session.sequence.newest, run.score, board.session.fine
    partner = board.knob_map.partner(board.session.cursor, run.places)
    return Lcd(padded, seq, param, value, score.loss, bool(score.solved), fine, (*grid,), partner)


def still_lcd(task: Task, network: Network, param: Param, grid: Grid, score: Score) -> Lcd:
    """A classic LCD as a replay shows it."""
    value, (columns, _) = network.get(param), _CLASSIC_DISPLAY
    lines = [
        _name_and_value(task, network.places, param, value_text(value, grid.step), columns),
        _loss_line(task, score.loss, 0, _verdict(score) or score.caption, columns),
    ]
    padded = [line[:columns].ljust(columns) for line in lines]
    cursor = Cursor()
    cursor.jump(network.places, param)
    partner = cursor.partner(network.places)
    return Lcd(padded, None, param, value, score.loss, bool(score.solved), False, (*grid,), partner)


def _verdict(score: Score) -> Sequence[str]:
    """A lap time says that it is solved, and what is left to beat."""
    return [] if not score.solved else score.caption if score.lap_seconds else ["solved"]


def _urgent(board: Board, param: Param) -> Sequence[str]:
    """Why the knob does nothing, or else what has just happened. "Solved" is shown in place of the minor ones."""
    room, notice, solved = board.room, board.notice, board.room.run.score.solved
    if refusal := room.closed("knob") or room.barred(board.id, param):
        return () if solved and refusal.kind == "over" else refusal.short
    return () if notice is None or (solved and notice.kind is NoticeKind.MINOR) else notice.wordings


def _parameter_line(board: Board, param: Param, value: str, rank: int | None, columns: int) -> str:
    fine = "F" if board.session.fine else ""
    ranked = f"#{rank}" if rank else ""
    run = board.room.run
    text = _name_and_value(run.task, run.places, param, value, columns, len(fine + ranked))
    marks = _first_fit([fine + ranked, fine or ranked, ""], max(0, columns - len(text) - 1))
    return _spread(text, marks, columns)


def _name_and_value(task: Task, places: Places, param: Param, value: str, columns: int, marks: int = 0) -> str:
    """Of several names, one that leaves room for so many marks."""
    name = _first_fit(task.lcd_labels(param), columns - len(value) - 1 - (marks + 1 if marks else 0))
    if len(name) + len(value) >= columns:
        number = places.blocks[param.layer, param.kind].number(param) + 1
        short = [f"{param.kind[0]}{param.layer + 1}#{number}", f"{param.kind[0]}{param.layer + 1}"]
        value = value.removeprefix("+")
        name = _first_fit([name, *short], columns - len(value) - 1)
    return f"{name} {value}"


def _loss_line(task: Task, loss: float, trend: int, asides: Sequence[str], columns: int) -> str:
    """The loss gives up digits to make room for the aside, and the whole line only if that is not enough."""
    name, trend = ("Loss", trend) if task.has_verdict else ("Moved", 0)
    if not asides:
        return f"{name} {fitted(loss, columns - 10)} {_TREND_WORDS[trend]}"
    mark = _TREND_MARKS[trend]
    for aside in asides:
        space = columns - len(aside) - len(mark) - 1
        if space >= len("L0.25"):
            word = f"{name} " if space >= len(f"{name} 0.2500") else name[0]
            return _spread(word + fitted(loss, min(6, space - len(word))) + mark, aside, columns)
    return _first_fit(asides, columns)


def _first_fit(wordings: Sequence[str], columns: int) -> str:
    for text in wordings:
        if len(text) <= columns:
            return text
    return wordings[-1] if wordings else ""


def _spread(left: str, right: str, columns: int) -> str:
    return left[: columns - len(right) - 1].ljust(columns - len(right)) + right if right else left
