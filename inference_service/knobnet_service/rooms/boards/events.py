"""What a board's announcements, knobs, buttons and live inputs do."""

from dataclasses import replace

from knobnet_service.rooms.boards.board import Board, NoticeKind
from knobnet_service.rooms.boards.live import misfit
from knobnet_service.rooms.boards.menu import Menu
from knobnet_service.rooms.boards.pages import page_count
from knobnet_service.rooms.boards.undoing import undo_and_tell
from knobnet_service.rooms.rules import Refusal
from knobnet_service.rooms.run import SetOne
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent, CursorEvent, Event, Inputs, KnobEvent, Status


def announce(board: Board, status: Status, retained: bool) -> None:
    sequence = board.session.sequence
    if not status.online:
        if status.boot not in sequence.earlier_boots:  # a last will may come after the next boot's announcement
            board.set_online(False)
        return
    if retained and status.boot in sequence.earlier_boots:
        return
    board.describe(status)
    if status.boot and status.boot != sequence.boot:
        _new_boot(board, status.boot)
    board.live = board.live and replace(board.live)  # as new ones, they are answered again
    board.set_online(True)
    board.room.changed()
    board.answer_at_once()


def handle(board: Board, event: Event, menu: Menu) -> None:
    room, sequence = board.room, board.session.sequence
    if isinstance(event, KnobEvent) and event.knob >= len(board.knob_map.knobs):
        raise KnobnetError(f"knob: this board announced {len(board.knob_map.knobs)} knobs, which count from 0")
    if isinstance(event, CursorEvent) and event.param:
        room.run.network.get(event.param)
    board.answer_at_once()
    if event.boot != sequence.boot:
        if event.boot in sequence.earlier_boots:
            return
        _new_boot(board, event.boot)
    board.set_online(True)
    if not sequence.admit(event.seq):
        return
    board.save_session()
    room.revision += 1
    if isinstance(event, KnobEvent):
        try:
            _knob(board, event)
        finally:
            if event.held is False:
                board.let_go_of(event.knob)
        return
    places = room.run.places
    before = board.session.cursor.param(places)
    if isinstance(event, ButtonEvent):
        _button(board, event, menu)
    elif isinstance(event, CursorEvent):
        board.menu = board.page = None
        board.jump(event.param or places.param(places.place(before) + (event.steps or 0)))
    if board.session.cursor.param(places) != before:
        board.grips.clear()


def take_inputs(board: Board, inputs: Inputs) -> None:
    """They are counted apart from the other events, and change neither the LCD nor anything that is stored."""
    sequence = board.session.sequence
    if board.output_names is None and (problem := misfit(board.room.run, len(inputs.values))):
        raise KnobnetError(f"values: {problem.sentence}")  # any other board is told on `outputs`
    if inputs.boot != sequence.boot:
        if inputs.boot in sequence.earlier_boots:
            return
        _new_boot(board, inputs.boot)
    board.set_online(True)
    if board.live is None or inputs.seq > board.live.seq:
        board.feed(inputs.seq, inputs.values)


def _new_boot(board: Board, boot: str) -> None:
    session = board.session
    session.sequence.restart(boot)
    session.cursor.mode_knob, session.fine = None, False
    board.positions.clear()
    board.live = None
    board.go_to_start()


def _knob(board: Board, event: KnobEvent) -> None:
    room, cursor, knob = board.room, board.session.cursor, event.knob
    before = board.positions.get(knob)
    if event.position is not None:
        if not board.session.sequence.admit_position(knob, event.seq):
            return
        board.positions[knob] = event.position
    if board.knob_map.is_mode_knob(knob):
        mode = cursor.mode
        cursor.follow_mode_knob(float((event.delta or 0) > 0) if event.position is None else event.position)
        if cursor.mode != mode:
            board.turned = board.page = None
        return
    param = board.knob_map.target(knob, cursor, room.run.places)
    if param is None or (event.position is not None and before in (None, event.position)):
        return
    if board.knob_map.leads_cursor(knob) and event.held is not False and param != board.param:
        board.menu = board.page = None
        board.jump(param)
    if event.delta == 0:
        return
    grip = board.grip(knob, param)
    board.turned, board.menu, board.page, board.notice = param, None, None, None
    value = grip.click(event.delta) if event.delta else grip.turn(before or 0.0, event.position or 0.0)
    try:
        room.change(SetOne("knob", board.id, param, value, held_knob=knob if event.held else None))
    except Refusal:
        del board.grips[knob]
        raise


def _button(board: Board, event: ButtonEvent, menu: Menu) -> None:
    session, places = board.session, board.room.run.places
    step = 1 if event.button.endswith("next") else -1
    page, board.page, board.notice = board.page, None, None
    if board.menu is not None and menu.press(board, event):
        return
    match event.button, event.press:
        case "action", "short":
            following = 0 if page is None else page + 1
            board.page = following if following < page_count(board.room.run) else None
        case "action", "long":
            undo_and_tell(board, redo=False)
        case "layer_next", "long":
            session.fine = not session.fine
            board.grips.clear()
            board.tell("fine on" if session.fine else "fine off", kind=NoticeKind.MINOR)
        case "layer_prev", "long":
            board.menu = 0
        case "layer_next" | "layer_prev", _:
            board.knob_map.step_layer(session.cursor, places, step)
            board.turned = None
        case _:
            board.knob_map.step_param(session.cursor, places, step)
            board.turned = None
            if board.knob_map.layout == "bank":
                number = places.place(board.param) // board.knob_map.page_size + 1
                board.tell(f"page {number}/{board.knob_map.pages(places)}", kind=NoticeKind.MINOR)
