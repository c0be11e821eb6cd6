"""Puts the core and its features together."""

from knobnet_service.features import teaching
from knobnet_service.features.classroom import commands as classroom
from knobnet_service.features.contests import commands as contests
from knobnet_service.features.workshop import files, move_list, replay, snapshots, training
from knobnet_service.rooms import commands as rooms
from knobnet_service.rooms import views as room_views
from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.jobs import Jobs
from knobnet_service.service.hub import Hub
from knobnet_service.store import Store
from knobnet_shared.settings import DataFolder


def open_hub(data: DataFolder, store: Store, jobs: Jobs, clock: Clock) -> Hub:
    hub = Hub(data, store, jobs, clock)
    for feature in (classroom, rooms, contests, room_views, files, move_list, replay, snapshots, training, teaching):
        feature.install(hub)
    return hub
