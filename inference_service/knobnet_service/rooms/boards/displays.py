"""Decides which boards get a new LCD."""

from knobnet_service.rooms.boards.boards import Boards
from knobnet_service.rooms.boards.lcd import Captions, render
from knobnet_service.rooms.room import RoomContext
from knobnet_service.runtime.parsing import adapter
from knobnet_shared.messages import Lcd

_LCD_SECONDS = 0.25  # what others do reaches a board's LCD no more often than this,
_SECONDS_PER_BOARD, _MOST_LCD_SECONDS = 0.005, 0.9  # and in a hall more seldom


def due_lcds(boards: Boards, captions: Captions, context: RoomContext) -> list[tuple[str, bytes]]:
    """The newest LCD of each board that is due one."""
    now, urgent, stale, known = context.clock.now, context.urgent_lcds, context.stale_lcds, boards.by_id
    rested = now - min(max(_LCD_SECONDS, len(known) * _SECONDS_PER_BOARD), _MOST_LCD_SECONDS)
    due = {each for each in stale if each not in known or known[each].lcd_sent_at <= rested} | urgent
    lcds, write = [], adapter(Lcd).serializer.to_json
    for board in filter(None, map(known.get, due)):
        if board.online or board.id in urgent:
            payload = write(render(board, captions))
            if board.id in urgent or payload != board.lcd_sent:
                board.lcd_sent, board.lcd_sent_at = payload, now
                lcds.append((board.id, payload))
    stale -= due
    urgent.clear()
    return lcds
