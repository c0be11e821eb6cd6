"""How boards and browsers join, move and leave."""

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.contests import ClassContests
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import Boards, Room, Rooms, Setups, players, smallest
from knobnet_service.runtime import Caller, Feature, handles
from knobnet_shared.commands.classroom import AddBoard, MoveBoard, RemoveBoard, RenameBoard, Seated, TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.names import clean_name, new_id
from knobnet_shared.settings import Account
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM


class Members(Feature):
    def __init__(
        self, classes: Classes, roster: Roster, rooms: Rooms, boards: Boards, setups: Setups, contests: ClassContests
    ) -> None:
        self._classes, self._roster, self._rooms, self._boards = classes, roster, rooms, boards
        self._setups, self._contests = setups, contests

    def joinable_rooms(self) -> list[Room]:
        """Where the join code leads: to a lobby's teams, nowhere while a contest is on, else to the class's rooms."""
        if (lobby := self._contests.lobby_teams()) is not None:
            return lobby
        main = self._rooms.main
        teams = [room for room in self._rooms if not room.record.personal and room is not main]
        in_use = [room for room in teams if not self._contests.is_team(room) and (players(room) or not room.run.count)]
        if self._classes.present.joining in ("together", "alone") or not in_use:
            return [main]
        return [main, *in_use] if players(main) else in_use

    @handles
    async def add_board(self, command: AddBoard) -> Account:
        rooms, board_id = self._rooms, check_id(command.board, "board")
        if board_id in self._boards.records and self._boards.records[board_id].on_screen:
            raise KnobnetError(f"The id {board_id} belongs to an on-screen board. Choose another.")
        room_id = MAIN_ROOM if command.room is None else check_id(command.room, "room")
        if room_id not in rooms.by_id:
            setup = await self._setups.like(rooms.main.run.task)
            if room_id not in rooms.by_id:
                rooms.add(room_id, room_id, setup)
        room = rooms.get(room_id)
        if board_id not in self._boards.by_id:
            room.check_unlocked("members")
            self._roster.add_wired(board_id, room)
        elif command.room is not None:
            self._boards.move(self._boards.get(board_id), room)
        return self._roster.account(board_id)

    @handles
    async def take_seat(self, command: TakeSeat) -> Seated:
        name = clean_name(command.name) if command.name.strip() else None
        room, setup = self._room_for(command), None
        if command.link is None and self._classes.present.joining == "alone" and not self._contests.is_team(room):
            setup = await self._setups.like(self._rooms.main.run.task)
        self._boards.check_space()
        present = self._classes.present
        name = self._roster.unused_name(name or f"Player {present.seats_taken + 1}")
        board = new_id(f"seat-{self._classes.site.boards_made}", self._boards.records, "seat")
        if setup is not None:
            room = self._rooms.add(new_id(board, self._rooms.by_id, "room"), name, setup, personal=True)
        present.seats_taken += 1
        return Seated(self._roster.add_student(board, name, room, command.link), board, room.id)

    @handles
    async def rename(self, command: RenameBoard, caller: Caller) -> None:
        board = self._boards.get(command.board)
        if caller.is_guest and caller.board != board.id:
            raise KnobnetError("You can change only your own name.", "forbidden")
        if caller.is_guest and self._classes.present.locked:
            raise KnobnetError("The host has locked the class, and the names with it.", "forbidden")
        self._roster.rename(board, clean_name(command.name))
        if board.room.record.personal:
            board.room.record.name = board.name
        board.room.save()

    @handles
    async def move(self, command: MoveBoard) -> None:
        self._boards.move(self._boards.get(command.board), self._rooms.get(command.room))

    @handles
    async def remove(self, command: RemoveBoard) -> None:
        if command.board == HOST_BOARD:
            raise KnobnetError("The host's own board cannot be removed.")
        self._roster.remove(self._boards.get(command.board))

    def _room_for(self, command: TakeSeat) -> Room:
        present = self._classes.present
        if present.locked:
            raise KnobnetError("The host has locked the class. Ask to be let in.", "closed")
        if command.link is not None:
            link = next((each for each in present.links if each.token == command.link), None)
            if link is None or link.role != "player":
                raise KnobnetError("This link no longer works. Ask the host for a new one.", "forbidden")
            room = self._rooms.get(link.room or "")
            room.check_unlocked("newcomers")
            return room
        offered = {room.id: room for room in self.joinable_rooms()}
        if not offered:
            raise KnobnetError("The contest has begun, and its teams are locked.", "closed")
        if command.room is None or present.joining != "pick":
            return smallest(offered.values())
        if command.room not in offered:
            raise KnobnetError("That team cannot be joined now. Pick another.")
        return offered[command.room]
