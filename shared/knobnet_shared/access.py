"""Who may see and do what. The dashboard asks on every action; the service asks again for every command."""

from typing import Any

from knobnet_shared.commands import Actor, Command
from knobnet_shared.feeds import find_feed
from knobnet_shared.views import Directory


def may_watch(actor: Actor, room: str, directory: Directory) -> bool:
    if actor.role == "host":
        return True
    entry = directory.rooms.get(room)
    if entry is None or actor.classroom != entry.classroom:
        return False
    seat = directory.boards.get(actor.board or "")
    home = directory.rooms.get(seat.room) if seat else None
    if entry.sealed or (home and home.sealed):
        return home is entry
    return room == actor.room or (actor.contest is not None and actor.contest == entry.contest)


def may_read(actor: Actor, name: str, directory: Directory) -> bool:
    feed, subject = find_feed(name)
    if feed is None or feed.audience == "dashboard":
        return False
    if feed.audience == "room":
        return may_watch(actor, subject, directory)
    if feed.audience == "contest" and actor.role != "host":
        own = directory.rooms.get(actor.room or "")
        return subject in (actor.contest, own and own.contest)
    return actor.role == "host" or feed.audience == "anyone"


def may_give(actor: Actor, command: type[Command[Any]], room: object, directory: Directory) -> bool:
    """`room` is the command's own `room` field, if it has one."""
    if command.who == "system":
        return False
    if actor.role == "host":
        return True
    if command.who == "student":
        return actor.role == "player" and actor.board in directory.students
    if not isinstance(room, str) or not may_watch(actor, room, directory):
        return False
    board = directory.boards.get(actor.board or "")
    is_member = actor.role == "player" and board is not None and board.room == room
    for_members = command.who == "member" or command.permit in directory.rooms[room].permits
    return command.who == "watcher" or (is_member and for_members)
