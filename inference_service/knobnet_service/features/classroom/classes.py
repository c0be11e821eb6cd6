"""All classes, the present one among them, and its links."""

import itertools
from collections.abc import Iterator

from knobnet_service.features.classroom.records import ClassRecord, SiteRecord, new_token
from knobnet_service.runtime import Revision
from knobnet_service.store import Store
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name
from knobnet_shared.views import MAIN_ROOM, Link, Role

MOST_CLASSES = 200


class Classes:
    def __init__(self, store: Store, listing: Revision) -> None:
        self._store, self._listing = store, listing
        self.by_key = dict(sorted(store.load(ClassRecord).items(), key=lambda item: item[1].number))
        self.site = store.load(SiteRecord).get("") or SiteRecord("")
        if self.site.present:
            self.present = self.by_key[self.site.present]
        else:
            self.open(self.add())

    def __iter__(self) -> Iterator[ClassRecord]:
        return iter(self.by_key.values())

    @property
    def links(self) -> list[Link]:
        return [Link(self.site.host_token, "host"), *self.present.links]

    def find(self, name: str | None) -> ClassRecord:
        """By its key or its name. None is the present one."""
        if name is None:
            return self.present
        if record := self.by_key.get(name) or self._named(name):
            return record
        raise KnobnetError(f"There is no class {name[:60]!r}. There are: {', '.join(each.name for each in self)}.")

    def add(self, name: str = "") -> ClassRecord:
        if len(self.by_key) >= MOST_CLASSES:
            raise KnobnetError(f"There can be at most {MOST_CLASSES} classes. Erase one.")
        numbered = (f"Class {number}" for number in itertools.count(len(self.by_key) + 1))
        name = self._free_name(name) if name.strip() else next(each for each in numbered if not self._named(each))
        record = ClassRecord(name, max((each.number for each in self), default=0) + 1)
        self.by_key[record.key] = record
        return record

    def open(self, record: ClassRecord) -> None:
        self.present, self.site.present = record, record.key
        self.main_link("player")
        self.main_link("viewer")
        self.save()

    def rename(self, name: str) -> None:
        self.present.name = self._free_name(name, self.present)
        self.save()

    def erase(self, record: ClassRecord) -> None:
        del self.by_key[record.key]
        self._store.delete(ClassRecord, record.key)
        self._listing.bump()

    def main_link(self, role: Role) -> str:
        """The token of a link to room main. There always is one of each role."""
        tokens = (link.token for link in self.present.links if (link.role, link.room) == (role, MAIN_ROOM))
        return next(tokens, None) or self.add_link(role, MAIN_ROOM)

    def add_link(self, role: Role, room: str | None, contest: str | None = None) -> str:
        self.present.links.append(link := Link(new_token(), role, room, contest))
        self.save()
        return link.token

    def drop_contest_links(self, classroom: str, contest: str) -> None:
        record = self.by_key[classroom]
        record.links = [link for link in record.links if link.contest != contest]
        self._store.save(record.key, record)
        self._listing.bump()

    def drop_links_to(self, room: str) -> None:
        self.present.links = [link for link in self.present.links if link.room != room]
        self.save()

    def save(self) -> None:
        self._store.save("", self.site)
        self._store.save(self.present.key, self.present)
        self._listing.bump()

    def _named(self, name: str) -> ClassRecord | None:
        return next((each for each in self if each.name.casefold() == " ".join(name.split()).casefold()), None)

    def _free_name(self, typed: str, own: ClassRecord | None = None) -> str:
        name = clean_name(typed)
        if self._named(name) not in (None, own):
            raise KnobnetError(f"There is a class named {name} already. Choose another name.")
        return name
