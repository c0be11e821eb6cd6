"""A task without cases, gradient or verdict, whose scores come late and for several rooms at once."""

import pytest

from knobnet_service.network import Network, Param
from knobnet_service.rooms.setups import set_up
from knobnet_service.tasks.grid import USUAL
from knobnet_service.tasks.scoring import Score, Scoring
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.commands.teaching import ExplainGradient
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import FEEDS
from knobnet_shared.messages import encode
from tests.service.rig import TOPICS

W = Param(0, "weight", (0, 0))


class DistanceFromTwo(Scoring):
    is_slow = True
    value = 0.0

    def score(self, changes):
        self.value = changes.values.get(W, self.value if changes.weights is None else changes.weights[0])
        return Score(abs(self.value - 2))


class World(Task):
    name = title = "world"
    rooms_per_batch = 8

    def __init__(self):
        self.batches = []

    def start(self, seed=None):
        return Network.dense([1, 1])

    def grid(self, network, layer, kind):
        return USUAL

    def scoring(self, network):
        return DistanceFromTwo()

    def score_together(self, batch):
        self.batches.append(len(batch))
        return super().score_together(batch)


@pytest.fixture
def world(rig):
    world = World()
    for room in "abc":
        rig.board(room, room)
        rig.core.rooms.switch(rig.room(room), set_up(world, world.start()))
    return world


def test_rooms_are_scored_late_and_in_one_batch(rig, world):
    rig.jobs.held = []
    tunes = [(room, encode({"id": 1, **vars(W), "value": value})) for value, room in enumerate("abc", 1)]
    rig.turn(*((TOPICS.board(room, "tune"), tune, False) for room, tune in tunes))
    assert (rig.value(W, "c"), rig.replies) == (3, {})
    rig.jobs.let_go()
    rig.turn()
    assert ([rig.replies[room][0]["loss"] for room in "abc"], world.batches) == ([1, 0, 1], [3])


def test_boards_feeds_and_the_coach_do_without_cases(rig, world):
    rig.give(SetHints("full"))
    rig.give(Watch(tuple(feed.of("a", part) for part in ("a", 0, "all") for feed in FEEDS.values())))
    board = rig.boards["a"]
    board.dial(W, 2.0)
    board.press("action")
    board.press("layer_prev", "long")
    rig.wait(3)
    frame = rig.feeds["rooms/a/frame"]
    assert (frame["loss"], frame["solved"], frame["outputs"]) == (0, False, [])
    with pytest.raises(KnobnetError, match="no cases"):
        rig.give(ExplainGradient("a", W))


def test_a_score_that_fails_is_tried_again(rig, world):
    scoring = rig.room("a").run.scoring

    def fail_once(changes):
        del scoring.score
        raise MemoryError

    scoring.score = fail_once
    assert rig.boards["a"].tune(W, 5.0)["loss"] == 3


def test_a_score_that_keeps_failing_is_tried_at_a_pace_and_ends_nothing(rig, world):
    run = rig.room("a").run

    def fail(changes):
        raise KnobnetError("Its worker cannot start.")

    run.scoring.score = fail
    rig.boards["a"].dial(W, 1.0)
    rig.wait(3)
    assert 3 <= len(world.batches) <= 6
    rig.core.context.scores.finish(run)
    assert run.score.loss == 2
    del run.scoring.score
    rig.wait(1.5)
    assert run.score.loss == 1
