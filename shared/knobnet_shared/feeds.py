"""Every feed, and who may watch it.

A feed is a named view, which the service publishes while the dashboard watches it (see the Watch command). A reader
gets the whole view once, and then patches. Versions rise for as long as the service runs, so an update that was
overtaken, or follows one that was lost, is noticed.
"""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from knobnet_shared import (
    bench_views,
    building_views,
    dashboard_views,
    language_views,
    teaching_views,
    training_views,
    views,
    world_views,
)
from knobnet_shared.catalog import Catalog
from knobnet_shared.ids import is_id
from knobnet_shared.initials import NamesPeople

V = TypeVar("V")
# room, contest: whoever may watch the one that the feed is about. dashboard: no browser at all.
Audience = Literal["dashboard", "host", "room", "contest", "anyone"]

FEEDS: dict[str, "Feed[Any]"] = {}
FOR_HOST = "@host"  # after a name: the host's own copy, which need not spare the Wi-Fi
WITH_INITIALS = "@initials"  # after a name: the copy for viewers who have come through the tunnel


@dataclass(frozen=True)
class Feed(Generic[V]):
    pattern: str  # a first star stands for the id of a room or a contest, and a second for a part of it
    view: type[V]
    audience: Audience
    made_by: Literal["service", "dashboard"] = "service"

    def __post_init__(self) -> None:
        FEEDS[self.pattern] = self

    def of(self, *ids: object) -> str:
        return self.pattern.replace("*", "{}").format(*ids)


def ids_in(name: str) -> list[str]:
    return name.split("/")[1::2]


def hides_names(name: str) -> bool:
    """Whether the feed has a copy with initials."""
    feed = find_feed(name)[0]
    return feed is not None and issubclass(feed.view, NamesPeople)


def find_feed(name: str) -> tuple[Feed[Any] | None, str]:
    """The feed that has this name, and the room or contest that it is about."""
    levels, ids = name.split("/"), ids_in(name)
    levels[1::2] = ["*"] * len(ids)
    return FEEDS.get("/".join(levels)) if all(map(is_id, ids)) else None, ids[0] if ids else ""


DIRECTORY = Feed("directory", views.Directory, "dashboard")  # it holds the secrets
CATALOG = Feed("catalog", Catalog, "anyone")
OVERVIEW = Feed("overview", views.Overview, "host")
LESSONS = Feed("lessons", teaching_views.ClassProgress, "host")
DIAGNOSES = Feed("diagnoses", teaching_views.StuckRooms, "host")
CLASS = Feed("class", dashboard_views.ClassView, "host", made_by="dashboard")
INVITATION = Feed("invitation", dashboard_views.Invitation, "host", made_by="dashboard")
PAIRING = Feed("pairing", dashboard_views.PairingView, "host", made_by="dashboard")
SHARING = Feed("sharing", dashboard_views.SharingView, "host", made_by="dashboard")
LANGUAGE_MODEL = Feed("language", language_views.ModelState, "host")
CONTEST = Feed("contests/*", views.ContestView, "contest")
RACE = Feed("races/*", world_views.Race, "contest")
LAYOUT = Feed("rooms/*/layout", views.RoomLayout, "room")  # changes with the run
FRAME = Feed("rooms/*/frame", views.Frame, "room")  # changes with every turn of a knob
HISTORY = Feed("rooms/*/history", views.History, "room")
METRICS = Feed("rooms/*/metrics", views.RoomMetrics, "room")
TENSORS = Feed("rooms/*/tensors", views.Tensors, "room")  # all weights of a network too large for a frame
PICTURES = Feed("rooms/*/pictures", views.Pictures, "room")  # at full size, for the host and the host's computer
LIGHT_PICTURES = Feed("rooms/*/pictures/*", views.Pictures, "room")  # of "all" neurons, or of the "output"
EPISODE = Feed("rooms/*/episode", world_views.Episode, "room")
POPULATION = Feed("rooms/*/population", world_views.Population, "room")
WORDS = Feed("rooms/*/words", language_views.Words, "room")
TRAINING = Feed("rooms/*/training", views.Training, "room")
LIVE = Feed("rooms/*/live", bench_views.LiveCases, "room")  # what boards feed the network now
BUILDING = Feed("rooms/*/building", building_views.Building, "room")
EPOCHS = Feed("rooms/*/epochs", training_views.Epochs, "room")  # of the newest training run
EARLIER_RUNS = Feed("rooms/*/earlier", training_views.EarlierRuns, "room")
SNAPSHOTS = Feed("rooms/*/snapshots", views.Snapshots, "room")
COACH = Feed("rooms/*/coach/*", teaching_views.CoachView, "room")  # for this board
CURVE = Feed("rooms/*/curve/*", teaching_views.KnobCurve, "room")  # of the parameter at this place among the weights
LESSON = Feed("rooms/*/lesson", teaching_views.RoomLesson, "room")
