"""What the host does to the whole class at once."""

from knobnet_service.features.classroom import grouping
from knobnet_service.features.classroom.links import standing_links
from knobnet_service.features.classroom.record import new_code
from knobnet_service.features.classroom.teams import move_board, remove_board
from knobnet_service.rooms.opening import FIRST_CHALLENGE, set_up_fresh, set_up_many
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands import classroom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM, Joining

_GROUPINGS = {
    "keep": grouping.as_they_are,
    "alone": grouping.alone,
    "together": grouping.together,
    "teams": grouping.in_teams,
}
_JOINING: dict[str, Joining] = {"alone": "alone", "together": "together", "teams": "deal"}


async def set_class(call: Call, command: classroom.SetClass) -> None:
    record = call.hub.classroom
    record.locked = record.locked if command.locked is None else command.locked
    record.joining = command.joining or record.joining
    record.code = new_code() if command.new_code else record.code
    call.hub.save_classroom()


async def send_class(call: Call, command: classroom.SendClass) -> None:
    """Main always goes along, since late arrivals and the host's own page follow it."""
    hub = call.hub
    if command.team_size < 1:
        raise KnobnetError("A team has at least one member.")
    _check_no_contest(hub)
    names, homes = _GROUPINGS[command.grouping](hub, command.team_size)
    names.setdefault(MAIN_ROOM, "")
    hub.check_room_for(len(names.keys() - hub.rooms.keys()))
    setups = await hub.jobs.run("thread", set_up_many, hub.library, command.challenge, len(names))
    _check_no_contest(hub)
    for (room_id, name), setup in zip(names.items(), setups, strict=True):
        if room_id in hub.rooms:
            hub.rooms[room_id].switch(setup)
        else:
            hub.add_room(room_id, name, setup, personal=command.grouping == "alone")
    for board_id, room_id in homes.items():
        if board_id in hub.boards:
            move_board(hub.boards[board_id], hub.rooms[room_id])
    hub.classroom.joining = _JOINING.get(command.grouping, hub.classroom.joining)
    hub.save_classroom()


async def new_class(call: Call, command: classroom.NewClass) -> None:
    hub = call.hub
    setup = await hub.jobs.run("thread", set_up_fresh, hub.library, FIRST_CHALLENGE)
    for contest in list(hub.contests.values()):
        contest.archive()
    for board in [board for board in hub.boards.values() if board.record.seat and board.id != HOST_BOARD]:
        remove_board(board)
    for room in hub.rooms.values():
        room.run.settle(wait=True)
        room.record.archived = True
        hub.store.save(room.record.key, room.record)
    hub.rooms.clear()
    main = hub.add_room(MAIN_ROOM, "Main", setup)
    for board in hub.boards.values():
        board.record.room, main.boards[board.id] = MAIN_ROOM, board
        board.save()
    for board in hub.boards.values():
        board.go_to_start()
    main.changed()
    record = hub.classroom
    record.links = [link for link in record.links if link.role == "host"]
    record.code, record.locked, record.joining, record.seats_taken = new_code(), False, "pick", 0
    standing_links(hub)
    hub.save_classroom()
    for hook in hub.on_new_class:
        hook()
    if command.erase_names:
        _erase_names(hub)


def _erase_names(hub: Hub) -> None:
    """Everything that a student can have typed, or been called, in this class and the earlier ones."""
    for board in hub.board_records.values():
        if board.id != HOST_BOARD:
            board.name = board.id if board.password else f"Player {board.number}"
            hub.store.save(board.id, board)
    for room in hub.room_records.values():
        if room.archived:
            room.id = room.name = f"room-{room.key}"
            hub.store.save(room.key, room)
    for contest in hub.contests.values():
        contest.erase_names()
    hub.store.write("erase snapshots", "UPDATE snapshots SET name = 'Snapshot ' || id", tuple)
    hub.store.scrub_after_commit()


def _check_no_contest(hub: Hub) -> None:
    for room in hub.rooms.values():
        room.check_free_to_switch()
