"""The service's core: all rooms, boards and contests, as plain objects. It opens no socket and reads no real clock.

Each feature has an `install(hub)`, in which it registers its commands (`hub.desk.handle`), its feeds
(`hub.feeds.add`) and its hooks. The loop hands messages in, calls `settle`, commits, and only then publishes.
"""

import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING

from pydantic_core import to_json

from knobnet_service.features.classroom.directory import DirectoryKeeper
from knobnet_service.features.classroom.record import ClassRecord
from knobnet_service.rooms import archive
from knobnet_service.rooms.boards import lcd
from knobnet_service.rooms.boards.board import Board, BoardRecord, Session
from knobnet_service.rooms.opening import begin_run, reopen_run
from knobnet_service.rooms.room import Room, RoomRecord
from knobnet_service.rooms.run import Setup
from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.jobs import Jobs, Pending
from knobnet_service.runtime.parsing import adapter
from knobnet_service.service.desk import Desk
from knobnet_service.service.feeds import Feeds
from knobnet_service.store import Store
from knobnet_service.tasks.challenges import Library
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Lcd
from knobnet_shared.settings import DataFolder

if TYPE_CHECKING:
    from knobnet_service.features.contests.contest import Contest

TICK_SECONDS = 0.05
MOST_ROOMS = 500
MOST_BOARDS = 1000
_LCD_SECONDS = 0.25  # what others do reaches a board's LCD no more often than this


class Hub:
    def __init__(self, data: DataFolder, store: Store, jobs: Jobs, clock: Clock) -> None:
        self.data, self.store, self.jobs, self.clock = data, store, jobs, clock
        self.library = Library(data.challenges)
        self.desk = Desk(self)
        self.feeds = Feeds(self)
        self.directory = DirectoryKeeper(self)
        self.problem: str | None = None  # while the disk refuses writes, nothing may change
        self.turn = 0  # counts the batches
        self.revision = 0  # rises with every change to the directory

        # Hooks for features.
        self.hint: Callable[[Board], Sequence[str]] = lambda board: ()  # wordings for the LCD, longest first
        self.on_tick: list[Callable[[], None]] = []
        self.on_new_class: list[Callable[[], None]] = []

        # What the loop has to do next.
        self.unsettled: set[Room] = set()
        self.urgent_lcds: set[Board] = set()
        self.stale_lcds: set[Board] = set()
        self.replies: list[tuple[str, object, dict[str, object]]] = []
        self.answers: list[tuple[str, bytes]] = []
        self.accounts_changed = True
        self._next_tick = 0.0
        self._commit: Future[None] | None = None

        self.classroom = store.load(ClassRecord).get("") or ClassRecord()
        self.last_run = archive.last_run_id(store.database)
        self.contests: dict[str, Contest] = {}
        self.room_records = store.load(RoomRecord)  # archived ones too
        self.board_records = store.load(BoardRecord)  # removed ones too
        self.rooms: dict[str, Room] = {}
        self.boards: dict[str, Board] = {}
        self._reopen()

    def room(self, room_id: str) -> Room:
        if room_id not in self.rooms:
            raise KnobnetError(f"There is no room {room_id[:60]!r}.")
        return self.rooms[room_id]

    def board(self, board_id: str | None) -> Board:
        if board_id is None or board_id not in self.boards:
            raise KnobnetError(f"There is no board {str(board_id)[:60]!r}.")
        return self.boards[board_id]

    def name_of(self, board_id: str | None) -> str:
        return self.board_records[board_id].name if board_id in self.board_records else ""

    def check_room_for(self, count: int) -> None:
        if len(self.rooms) + count > MOST_ROOMS:
            raise KnobnetError(f"There can be at most {MOST_ROOMS} rooms. “New class” archives the present ones.")

    def add_room(self, room_id: str, name: str, setup: Setup, personal: bool = False) -> Room:
        self.check_room_for(1)
        key = secrets.token_hex(6)
        run = begin_run(self, key, setup)
        record = self.room_records[key] = RoomRecord(room_id, key, name, run.info.id, self.classroom.hints, personal)
        room = self.rooms[room_id] = Room(self, record, run)
        room.save()
        return room

    def add_board(self, record: BoardRecord) -> Board:
        if len(self.boards) >= MOST_BOARDS:
            raise KnobnetError(f"There can be at most {MOST_BOARDS} boards. Remove some, or start a new class.")
        self.board_records[record.id] = record
        board = self.boards[record.id] = Board(self, record, Session())
        board.room.boards[board.id] = board
        board.save()
        board.go_to_start()
        return board

    def save_classroom(self) -> None:
        self.store.save("", self.classroom)
        self.changed()

    def changed(self) -> None:
        self.revision += 1

    def reply(self, board: str, request: object, fields: dict[str, object]) -> None:
        self.replies.append((board, request, fields))

    def committed(self) -> Pending[None]:
        """Await this before reading the database from a job, so that it has everything up to now."""
        self._commit = self._commit or Future()
        return Pending(self._commit)

    def confirm_commit(self) -> None:
        commit, self._commit = self._commit, None
        if commit:
            commit.set_result(None)

    def settle(self) -> float:
        """Bring everything up to date before a commit. Gives the seconds until the next tick."""
        self.turn += 1
        self.jobs.resume()
        now = self.clock.now()
        while self.unsettled:
            self.unsettled.pop().run.settle()
        if now >= self._next_tick:
            self._next_tick = now + TICK_SECONDS
            for room in self.rooms.values():
                room.tick()
            for board in self.boards.values():
                board.tick(now)
            for hook in self.on_tick:
                hook()
        return self._next_tick - now

    def collect_lcds(self) -> list[tuple[str, bytes]]:
        """The newest LCD of each board that is due one."""
        now, urgent = self.clock.now(), self.urgent_lcds
        due = {board for board in self.stale_lcds if now - board.lcd_sent_at >= _LCD_SECONDS} | urgent
        self.stale_lcds -= due
        self.urgent_lcds = set()
        messages = []
        for board in due:
            if self.boards.get(board.id) is board and (board.online or board in urgent):
                payload = adapter(Lcd).dump_json(lcd.render(board))
                if board in urgent or payload != board.lcd_sent:
                    board.lcd_sent, board.lcd_sent_at = payload, now
                    messages.append((board.id, payload))
        return messages

    def collect_replies(self) -> list[tuple[str, bytes]]:
        replies, self.replies = self.replies, []
        return [(board, to_json({"id": request, **fields}, inf_nan_mode="null")) for board, request, fields in replies]

    def _reopen(self) -> None:
        for record in sorted(self.room_records.values(), key=lambda record: record.id):
            if not record.archived:
                run = reopen_run(self, record.key, record.run)
                if run.info.id != record.run:
                    self.store.save(record.key, record)
                self.rooms[record.id] = Room(self, record, run)
        sessions = self.store.load(Session)
        for stored in sorted(self.board_records.values(), key=lambda stored: stored.number):
            if stored.room is not None:
                board = self.boards[stored.id] = Board(self, stored, sessions.get(stored.id) or Session())
                board.room.boards[board.id] = board
