"""What the class needs from the contests. The service hands it over."""

from typing import Protocol

from knobnet_service.rooms import Room


class ClassContests(Protocol):
    def exists(self, contest: str) -> bool: ...

    def is_team(self, room: Room) -> bool: ...

    def lobby_teams(self) -> list[Room] | None:
        """None unless some contest is open."""

    def end_class(self) -> None: ...

    def erase_names(self) -> None: ...
