"""Every feed, and who may watch it.

A feed is a named view, which the service publishes while the dashboard watches it (see the Watch command). A message
is the view's version on a line of its own, then the whole view. Versions rise for as long as the service runs, so a
reader drops one that was overtaken.
"""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from knobnet_shared import dashboard_views, teaching_views, views
from knobnet_shared.catalog import Catalog
from knobnet_shared.ids import is_id

V = TypeVar("V")
# room, contest: whoever may watch the one that the feed is about. dashboard: no browser at all.
Audience = Literal["dashboard", "host", "room", "contest", "anyone"]

FEEDS: dict[str, "Feed[Any]"] = {}


@dataclass(frozen=True)
class Feed(Generic[V]):
    pattern: str  # a star stands for the id of a room or a contest
    view: type[V]
    audience: Audience
    made_by: Literal["service", "dashboard"] = "service"

    def __post_init__(self) -> None:
        FEEDS[self.pattern] = self

    def of(self, subject: str) -> str:
        return self.pattern.replace("*", subject)


def find_feed(name: str) -> tuple[Feed[Any] | None, str]:
    """The feed that has this name, and the id in the name."""
    first, *rest = name.split("/")
    if not rest:
        return FEEDS.get(name), ""
    return FEEDS.get("/".join([first, "*", *rest[1:]])) if is_id(rest[0]) else None, rest[0]


DIRECTORY = Feed("directory", views.Directory, "dashboard")  # it holds the secrets
CATALOG = Feed("catalog", Catalog, "anyone")
OVERVIEW = Feed("overview", views.Overview, "host")
LESSONS = Feed("lessons", teaching_views.ClassProgress, "host")
DIAGNOSES = Feed("diagnoses", teaching_views.StuckRooms, "host")
CLASS = Feed("class", dashboard_views.ClassView, "host", made_by="dashboard")
INVITATION = Feed("invitation", dashboard_views.Invitation, "host", made_by="dashboard")
PAIRING = Feed("pairing", dashboard_views.PairingView, "host", made_by="dashboard")
CONTEST = Feed("contests/*", views.ContestView, "contest")
LAYOUT = Feed("rooms/*/layout", views.RoomLayout, "room")  # changes with the run
FRAME = Feed("rooms/*/frame", views.Frame, "room")  # changes with every turn of a knob
HISTORY = Feed("rooms/*/history", views.History, "room")
METRICS = Feed("rooms/*/metrics", views.RoomMetrics, "room")
TENSORS = Feed("rooms/*/tensors", views.Tensors, "room")  # all weights of a network too large for a frame
PICTURES = Feed("rooms/*/pictures", views.Pictures, "room")
TRAINING = Feed("rooms/*/training", views.Training, "room")
SNAPSHOTS = Feed("rooms/*/snapshots", views.Snapshots, "room")
COACH = Feed("rooms/*/coach", teaching_views.CoachView, "room")
LESSON = Feed("rooms/*/lesson", teaching_views.RoomLesson, "room")
