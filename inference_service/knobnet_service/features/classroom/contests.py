"""What the class needs from the contests. The service hands it over."""

from typing import Protocol

from knobnet_service.rooms import Room


class ClassContests(Protocol):
    def exists(self, contest: str) -> bool: ...

    def is_team(self, room: Room) -> bool: ...

    def unfinished_teams(self) -> list[Room]: ...

    def put_away(self) -> None:
        """Before the present class makes way for another."""

    def bring_back(self) -> None:
        """Once a class has become the present one."""

    def erase_class(self, classroom: str) -> None: ...
