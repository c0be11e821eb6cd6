"""The present class, and its links."""

from knobnet_service.features.classroom.records import ClassRecord, SiteRecord, new_token
from knobnet_service.runtime import Revision
from knobnet_service.store import Store
from knobnet_shared.views import MAIN_ROOM, Link, Role


class Classes:
    def __init__(self, store: Store, listing: Revision) -> None:
        self._store, self._listing = store, listing
        if site := store.load(SiteRecord).get(""):
            self.site, self.present = site, store.load(ClassRecord)[site.present]
        else:
            self.site = SiteRecord("")
            self._open(ClassRecord())

    @property
    def links(self) -> list[Link]:
        return [Link(self.site.host_token, "host"), *self.present.links]

    def begin_next(self) -> None:
        self.present.links.clear()
        self.save()
        self._open(ClassRecord(hints=self.present.hints))

    def main_link(self, role: Role) -> str:
        """The token of a link to room main. There always is one of each role."""
        tokens = (link.token for link in self.present.links if (link.role, link.room) == (role, MAIN_ROOM))
        return next(tokens, None) or self.add_link(role, MAIN_ROOM)

    def add_link(self, role: Role, room: str | None, contest: str | None = None) -> str:
        self.present.links.append(link := Link(new_token(), role, room, contest))
        self.save()
        return link.token

    def drop_contest_links(self, classroom: str, contest: str) -> None:
        if classroom == self.present.key:
            self.present.links = [link for link in self.present.links if link.contest != contest]
            self.save()

    def save(self) -> None:
        self._store.save("", self.site)
        self._store.save(self.present.key, self.present)
        self._listing.bump()

    def _open(self, record: ClassRecord) -> None:
        self.present, self.site.present = record, record.key
        self.main_link("player")
        self.main_link("viewer")
