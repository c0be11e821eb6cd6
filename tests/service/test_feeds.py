"""Feeds are versioned, and one that failed or was dropped is sent again."""

import pytest

from knobnet_service.features import room_feeds
from knobnet_service.service.feeds import RETRY_SECONDS
from knobnet_shared.commands.base import detach
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.commands.rooms import RenameRoom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import FEEDS
from knobnet_shared.messages import Param

FRAME = "rooms/main/frame"


def test_every_feed_of_the_service_has_one_source(rig):
    offered = [source.feed.pattern for feature in rig.core.features for source in feature.sources()]
    assert sorted([*offered, "directory"]) == sorted(name for name in FEEDS if FEEDS[name].made_by == "service")


def test_versions_rise(rig):
    board, versions = rig.board(), []
    rig.drops = lambda message: message.topic.endswith(FRAME) and versions.append(int(detach(message.payload)[0]))
    rig.feed(FRAME)
    for value in (1.0, 2.0):
        board.tune(Param(0, "bias", (0,)), value)
        rig.wait(0.25)
    assert len(versions) >= 3
    assert versions == sorted(set(versions))


def test_a_dropped_view_is_sent_again_though_nothing_changes(rig):
    rig.drops = lambda message: message.topic.endswith(FRAME)
    rig.give(Watch((FRAME,)))
    rig.drops = lambda message: False
    assert FRAME not in rig.feeds
    rig.wait(RETRY_SECONDS)
    assert FRAME in rig.feeds


def test_no_feed_goes_out_ahead_of_a_directory_that_was_dropped(rig):
    rig.feed("rooms/main/layout")
    rig.drops = lambda message: message.topic.endswith("directory")
    rig.give(RenameRoom("main", "Owls"))
    rig.wait(1)
    assert rig.feeds["rooms/main/layout"]["name"] == "Main"
    rig.drops = lambda message: False
    rig.wait(0.25)
    assert rig.feeds["rooms/main/layout"]["name"] == rig.feeds["directory"]["rooms"]["main"]["name"] == "Owls"


@pytest.mark.parametrize(("feed", "builder"), [("rooms/main/tensors", "quantized"), (FRAME, "live_frame")])
def test_a_view_that_could_not_be_built_is_built_again(rig, monkeypatch, feed, builder):
    def fail(*_):
        raise KnobnetError("The worker process ended.")

    with monkeypatch.context() as patched:
        patched.setattr(room_feeds, builder, fail)
        rig.give(Watch((feed,)))
    assert feed not in rig.feeds
    rig.wait(RETRY_SECONDS)
    assert feed in rig.feeds
