"""The words on a board's LCD.

w1.2.1 +1.00 F#2    the parameter, its value, F in fine mode, the team's rank
L0.2500v   4:59     the loss, which way it last went, and whatever else matters most now
"""

from collections.abc import Sequence

from knobnet_service.rooms.boards import menu
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.boards.numbers import loss_text, value_text
from knobnet_service.rooms.boards.pages import page_wordings
from knobnet_service.rooms.run import Run
from knobnet_shared.messages import Lcd, Param
from knobnet_shared.names import label, lcd_text

_TREND_WORDS = {-1: "down", 0: "", 1: "up"}
_TREND_MARKS = {-1: "v", 0: "", 1: "^"}


def render(board: Board) -> Lcd:
    run, param = board.room.run, board.param
    value = run.network.get(param)
    grid = board.grid(param, value)
    columns, rows = board.display or (16, 2)
    lines = [_parameter_line(board, param, value_text(value, grid.step), columns)]
    urgent, clock, hint = _urgent(board, param), _clock(board), board.hub.hint(board)
    solved = ["solved"] if run.verdict.solved else []
    if board.menu is not None:
        entries = menu.items(board)
        urgent = [">" + entries[board.menu % len(entries)][0]]
    elif board.page is not None:
        urgent = page_wordings(run, board.page)
    if rows >= 4:
        footer = _spread(lcd_text(run.challenge.title), _first_fit(clock, columns), columns)
        lines += [_loss_line(run, solved, columns), _first_fit(urgent or hint, columns), footer]
    elif board.menu is not None or board.page is not None:
        lines.append(_first_fit(urgent, columns))
    else:
        lines.append(_loss_line(run, urgent or solved or _take_turns(board, hint, clock), columns))
    padded = [line[:columns].ljust(columns) for line in lines] + [" " * columns] * (rows - len(lines))
    seq, verdict = board.session.sequence.newest, run.verdict
    return Lcd(
        padded, seq, param, value, verdict.loss, verdict.solved, board.session.fine, (grid.low, grid.high, grid.step)
    )


def _urgent(board: Board, param: Param) -> Sequence[str]:
    """Why the knob does nothing, or else what has just happened. Solving outshines a mere notice."""
    room = board.room
    if refusal := room.closed("knob") or room.barred(board.id, param):
        over = room.contest is not None and room.contest.is_over and not room.hub.problem
        return () if over and room.run.verdict.solved else refusal.short
    if room.run.verdict.solved and board.notice and len(board.notice[0]) <= len("fine off"):
        return ()
    return board.notice


def _clock(board: Board) -> list[str]:
    contest = board.room.contest
    if contest is None or contest.record.phase != "running":
        return []
    minutes, seconds = divmod(contest.whole_seconds_left, 60)
    return [f"{minutes}:{seconds:02}"]


def _take_turns(board: Board, hint: Sequence[str], clock: Sequence[str]) -> Sequence[str]:
    contest = board.room.contest
    return clock if contest and clock and (not hint or contest.whole_seconds_left % 4 == 0) else hint


def _parameter_line(board: Board, param: Param, value: str, columns: int) -> str:
    room, name = board.room, label(param)
    if len(name) + len(value) >= columns:
        number = room.run.places.blocks[param.layer, param.kind].number(param) + 1
        short = [f"{param.kind[0]}{param.layer + 1}#{number}", f"{param.kind[0]}{param.layer + 1}"]
        value = value.removeprefix("+")
        name = _first_fit([name, *short], columns - len(value) - 1)
    fine = "F" if board.session.fine else ""
    rank = f"#{room.contest.scoreboard.rank(room)}" if room.contest and room.contest.has_begun else ""
    marks = _first_fit([fine + rank, fine or rank, ""], max(0, columns - len(name) - len(value) - 2))
    return _spread(f"{name} {value}", marks, columns)


def _loss_line(run: Run, asides: Sequence[str], columns: int) -> str:
    """The loss gives up digits to make room for the aside, and the whole line only if that is not enough."""
    loss = run.verdict.loss
    if not asides:
        return f"Loss {loss_text(loss, columns - 10)} {_TREND_WORDS[run.trend]}"
    mark = _TREND_MARKS[run.trend]
    for aside in asides:
        room = columns - len(aside) - len(mark) - 1
        if room >= len("L0.25"):
            word = "Loss " if room >= len("Loss 0.2500") else "L"
            return _spread(word + loss_text(loss, min(6, room - len(word))) + mark, aside, columns)
    return _first_fit(asides, columns)


def _first_fit(wordings: Sequence[str], columns: int) -> str:
    return next((text for text in wordings if len(text) <= columns), wordings[-1] if wordings else "")


def _spread(left: str, right: str, columns: int) -> str:
    return left[: columns - len(right) - 1].ljust(columns - len(right)) + right if right else left
