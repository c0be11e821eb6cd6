"""Host, play and view links."""

from knobnet_service.features.classroom.record import new_token
from knobnet_service.features.classroom.teams import remove_board
from knobnet_service.service.desk import Call
from knobnet_service.service.hub import Hub
from knobnet_shared.commands import classroom
from knobnet_shared.commands.base import Role
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import MAIN_ROOM, Link

MOST_LINKS = 1000
_STANDING: dict[str, tuple[Role, str | None]] = {
    "host": ("host", None),
    "play": ("player", MAIN_ROOM),
    "view": ("viewer", MAIN_ROOM),
}


def standing_links(hub: Hub) -> dict[str, str]:
    """The tokens of the three links that always exist. Any that is missing is made."""
    links = hub.classroom.links
    return {
        name: next((link.token for link in links if (link.role, link.room) == kind), None) or _add(hub, *kind)
        for name, kind in _STANDING.items()
    }


async def get_links(call: Call, command: classroom.GetLinks) -> object:
    return {**standing_links(call.hub), "instance": call.hub.classroom.instance}


async def make_link(call: Call, command: classroom.MakeLink) -> object:
    hub = call.hub
    if (command.room is None) == (command.contest is None) or (command.role == "player" and command.contest):
        raise KnobnetError("A play link is for one room; a view link for one room or one contest.")
    if command.room is not None:
        hub.room(command.room)
    elif command.contest not in hub.contests:
        raise KnobnetError("There is no such contest.")
    if len(hub.classroom.links) >= MOST_LINKS:
        raise KnobnetError(f"There can be at most {MOST_LINKS} links. Revoke some.")
    return {"token": _add(hub, command.role, command.room, command.contest)}


async def revoke_link(call: Call, command: classroom.RevokeLink) -> object:
    hub = call.hub
    link = next((link for link in hub.classroom.links if link.token == command.token), None)
    if link is None:
        raise KnobnetError("There is no such link. It may have been revoked already.")
    hub.classroom.links.remove(link)
    hub.save_classroom()
    for board in [board for board in hub.boards.values() if board.record.link == link.token]:
        remove_board(board)
    standing = standing_links(hub)
    return {"token": next((standing[name] for name, kind in _STANDING.items() if kind == (link.role, link.room)), None)}


def _add(hub: Hub, role: Role, room: str | None, contest: str | None = None) -> str:
    link = Link(new_token(), role, room, contest)
    hub.classroom.links.append(link)
    hub.save_classroom()
    return link.token
