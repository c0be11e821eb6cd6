"""Slow scoring's share of the processor, on a clock that counts what each pass says it took."""

import pytest

from knobnet_service.network import Network, Param
from knobnet_service.rooms import SetOne, set_up
from knobnet_service.rooms.scoring_share import SHARE
from knobnet_service.tasks.grid import USUAL
from knobnet_service.tasks.scoring import Score, Scoring
from knobnet_service.tasks.task import Task

W = Param(0, "weight", (0, 0))
STEP = 0.01


class Passes(Scoring):
    is_slow = True

    def __init__(self, clock, seconds):
        self.clock, self.seconds, self.count = clock, seconds, 0

    def first_score(self):
        return Score(1.0)

    def score(self, changes):
        self.clock.work += self.seconds
        self.count += 1
        return Score(changes.values[W])


class Costly(Task):
    name = title = "costly"

    def __init__(self, clock, seconds):
        self.clock, self.seconds = clock, seconds

    def start(self, seed=None):
        return Network.dense([1, 1])

    def grid(self, network, layer, kind):
        return USUAL

    def scoring(self, network):
        return Passes(self.clock, self.seconds)


def rooms_on(rig, count, seconds):
    task = Costly(rig.clock, seconds)
    ids = [f"r{len(rig.core.rooms.by_id) + number}" for number in range(count)]
    return [rig.core.rooms.add(room, room, set_up(task, task.start())) for room in ids]


def keep_turning(rig, rooms, steps):
    for step in range(1, steps + 1):
        for room in rooms:
            room.change(SetOne("knob", "pi", W, step))
        rig.wait(STEP)


def test_many_rooms_share_half_a_core_evenly_and_each_gets_its_last_score(rig):
    rooms = rooms_on(rig, 20, 0.005)
    keep_turning(rig, rooms, 300)
    counts = [room.run.scoring.count for room in rooms]
    assert rig.clock.work == pytest.approx(SHARE * 300 * STEP, abs=0.1)
    assert min(counts) > 0.8 * max(counts)
    assert rig.service.next_batch <= rig.core.context.scores.next_turn
    rig.wait(0.5, STEP)
    assert {room.run.score.loss for room in rooms} == {300}


def test_a_lone_room_never_waits(rig):
    [room] = rooms_on(rig, 1, 0.5)
    keep_turning(rig, [room], 20)
    assert (room.run.scoring.count, room.run.score.loss) == (20, 20)


def test_a_very_slow_room_takes_half_of_the_share_and_holds_up_no_others(rig):
    [slow], others = rooms_on(rig, 1, 0.25), rooms_on(rig, 10, 0.005)
    keep_turning(rig, [slow, *others], 100)
    for _ in range(6):
        before = [room.run.scoring.count for room in others]
        keep_turning(rig, [slow, *others], 50)
        assert all(room.run.scoring.count > count for room, count in zip(others, before, strict=True))
    assert rig.clock.work == pytest.approx(SHARE * 400 * STEP, abs=2 * 0.25)
    assert slow.run.scoring.count * 0.25 == pytest.approx(rig.clock.work / 2, abs=0.35)
