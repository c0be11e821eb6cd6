"""The commands for host, play and view links."""

from knobnet_service.features.classroom.classes import Classes
from knobnet_service.features.classroom.contests import ClassContests
from knobnet_service.features.classroom.members import Members
from knobnet_service.features.classroom.records import new_token
from knobnet_service.features.classroom.roster import Roster
from knobnet_service.rooms import Rooms
from knobnet_service.runtime import Feature, handles
from knobnet_shared.commands.classroom import GetLinks, MakeLink, NewLink, RevokeLink, StandingLinks
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import MAIN_ROOM

MOST_LINKS = 1000


class LinkCommands(Feature):
    def __init__(
        self, classes: Classes, roster: Roster, members: Members, rooms: Rooms, contests: ClassContests
    ) -> None:
        self._classes, self._roster, self._rooms, self._contests = classes, roster, rooms, contests
        self._members = members

    @handles
    async def get(self, command: GetLinks) -> StandingLinks:
        site, main_link = self._classes.site, self._classes.main_link
        return StandingLinks(site.host_token, main_link("player"), main_link("viewer"), site.instance)

    @handles
    async def make(self, command: MakeLink) -> NewLink:
        if (command.room is None) == (command.contest is None) or (command.role == "player" and command.contest):
            raise KnobnetError("A play link is for one room; a view link for one room or one contest.")
        if command.room is not None:
            self._rooms.in_class(command.room)
        elif not self._contests.exists(command.contest or ""):
            raise KnobnetError("There is no such contest.")
        if len(self._classes.links) >= MOST_LINKS:
            raise KnobnetError(f"There can be at most {MOST_LINKS} links. Revoke some.")
        return NewLink(self._classes.add_link(command.role, command.room, command.contest))

    @handles
    async def revoke(self, command: RevokeLink) -> NewLink:
        classes = self._classes
        link = next((link for link in classes.links if link.token == command.token), None)
        if link is None:
            raise KnobnetError("There is no such link. It may have been revoked already.")
        classes.save()
        if link.role == "host":
            classes.site.host_token = new_token()
            return NewLink(classes.site.host_token)
        classes.present.links.remove(link)
        for board in self._roster.seated_through(link.token):
            self._members.shut_out(board)
        return NewLink(classes.main_link(link.role) if link.room == MAIN_ROOM else None)
