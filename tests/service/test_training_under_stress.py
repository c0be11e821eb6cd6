"""Training through a crash, among many rooms, and while hands go on turning."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knobnet_service.features.teaching import coach
from knobnet_service.features.workshop import slices, training_space, training_turns
from knobnet_service.features.workshop.room_trainer import RoomTrainer
from knobnet_service.features.workshop.training_record import TrainingRecord
from knobnet_service.network import Network, Param
from knobnet_service.rooms import archive
from knobnet_service.rooms.run import SetOne
from knobnet_service.tasks import formats
from knobnet_service.training import BaseTrainer
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import SetPermits, TakeSeat
from knobnet_shared.commands.rooms import MakeRoom, StartOver, SwitchChallenge
from knobnet_shared.commands.workshop import ImportModel, Train
from knobnet_shared.errors import KnobnetError

W = Param(0, "weight", (0, 0))


def view(rig):
    return rig.feed("rooms/main/training")


def database_bytes(rig):
    return rig.store.database.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()[0]


def test_after_a_crash_training_says_that_it_stopped_and_each_stretch_can_be_undone(rig):
    board, start = rig.board(), rig.weights()
    rig.give(Train("main", "step"))
    stepped = rig.weights()
    rig.give(Train("main", "play", {"rate": 0.05}))
    rig.wait(1)
    board.tune(Param(1, "bias", (0,)), 0.5)
    rig.wait(1)
    board.tune(W, 2.5)
    trained = rig.weights()
    for _ in range(2):
        rig.restart()
        rig.wait(1)
        shown = view(rig)
        assert (shown["playing"], shown["can_undo"], shown["recipe"]["rate"]) == (False, True, 0.05)
        assert (shown["notice"]["kind"], rig.weights()) == ("trainer-interrupted", trained)
    rig.give(Train("main", "undo"))
    assert (rig.weights(), view(rig)["notice"]) == ([2.5, *stepped[1:]], None)
    rig.restart()
    rig.give(Train("main", "undo"))
    assert rig.weights() == [2.5, *start[1:]]
    with pytest.raises(KnobnetError, match="no training to undo"):
        rig.give(Train("main", "undo"))


@pytest.mark.parametrize("end", [Train("main", "pause"), Train("main", "set", {"epochs": 1}), StartOver("main")])
def test_training_that_had_ended_leaves_no_notice(rig, end):
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    rig.give(end)
    rig.wait(0.5)
    rig.restart()
    assert (view(rig)["notice"], view(rig)["can_undo"]) == (None, isinstance(end, Train))
    assert bool(rig.store.load(TrainingRecord)) == isinstance(end, Train)


def test_two_undos_at_once_take_back_two_stretches(rig):
    start = rig.weights()
    for _ in range(2):
        rig.give(Train("main", "step"))
    rig.turn(*(rig.request(Train("main", "undo"))[1] for _ in range(2)))
    assert (rig.weights(), view(rig)["can_undo"]) == (start, False)


def play_in_30_rooms(rig, monkeypatch, challenge):
    """Gives the list to which each slice is added. Its seed tells its room."""
    rooms, turns, train_slice = [f"r{number}" for number in range(30)], [], slices.train_slice
    for seed, room in enumerate(rooms):
        rig.give(MakeRoom(room, challenge))
        rig.give(Train(room, "set", {"seed": seed}))
    monkeypatch.setattr(slices, "train_slice", lambda job: turns.append(job) or train_slice(replace(job, seconds=0)))
    rig.turn(*(rig.request(Train(room, "play"))[1] for room in rooms))
    return turns


def test_light_rooms_get_equal_turns_several_times_a_second(rig, monkeypatch):
    turns = play_in_30_rooms(rig, monkeypatch, "spirals")
    rig.wait(2, 0.0501)
    counts = Counter(job.recipe.seed for job in turns)
    assert len(counts) == 30
    assert 14 <= min(counts.values()) >= max(counts.values()) - 1
    assert len({job.seconds for job in turns}) == 1
    assert sum(job.seconds for job in turns) == pytest.approx(1.5, rel=0.1)


@pytest.mark.parametrize(
    ("slow_turns", "long_turns"), [([], []), ([0], []), ([1, 3], []), ([1, 2], [3]), ([0, 1, 2, 3], [2, 3, 4])]
)
def test_a_room_is_heavy_only_while_two_turns_running_were_slow(rig, monkeypatch, slow_turns, long_turns):
    turns, train_slice = [], slices.train_slice

    def timed(job):
        readings = iter([0.0, 0.2 if len(turns) in slow_turns else 0.001])
        turns.append(job)
        return train_slice(replace(job, seconds=0, processor_time=readings.__next__))

    monkeypatch.setattr(slices, "train_slice", timed)
    rig.give(Train("main", "play"))
    rig.wait(2)
    assert len(turns) > 5
    assert [number for number, job in enumerate(turns) if job.seconds > training_turns.light_seconds(1)] == long_turns


@pytest.mark.parametrize(("step_seconds", "steps"), [(0.003, 16), (0.02, 2), (1, 1)])
def test_a_turn_takes_the_steps_that_fit_and_at_least_one(rig, monkeypatch, step_seconds, steps):
    taken, step, train_slice = [], BaseTrainer.step, slices.train_slice
    monkeypatch.setattr(BaseTrainer, "step", lambda trainer, count: taken.append(count) or step(trainer, count))
    monkeypatch.setattr(
        slices, "train_slice", lambda job: train_slice(replace(job, stopwatch=lambda: sum(taken) * step_seconds))
    )
    rig.give(Train("main", "play", {"epochs": 100_000}))
    rig.wait(0.25)
    assert (training_turns.light_seconds(1), sum(taken)) == (0.05, steps)


def test_heavy_rooms_take_turns_in_order_and_leave_room_for_other_work(rig, monkeypatch):
    monkeypatch.setattr(RoomTrainer, "is_heavy", True)
    turns = play_in_30_rooms(rig, monkeypatch, "xor")
    rig.jobs.held = []
    while len(turns) < 60:
        rig.wait(0.25)
        held, rig.jobs.held, before = rig.jobs.held, [], len(turns)
        for work in held:
            work()
        assert len(turns) - before == training_turns.HEAVY_AT_ONCE
    assert [sorted(job.recipe.seed for job in turns[first : first + 30]) for first in (0, 30)] == [[*range(30)]] * 2
    assert sum(job.seconds for job in turns[:30]) == pytest.approx(4)


def test_30_rooms_share_one_allowance_of_disk(rig, monkeypatch):
    monkeypatch.setattr(training_space, "ALL_STORED_BYTES_PER_SECOND", 30_000)
    play_in_30_rooms(rig, monkeypatch, "spirals")

    def stored_after(seconds):
        for _ in range(4 * seconds):
            for room in rig.core.rooms:
                room.change(SetOne("tune", "pi", W, rig.clock.seconds % 1))
            rig.wait(0.25)
        return rig.store.database.execute("SELECT sum(length(state) + length(weights)) FROM checkpoints").fetchone()[0]

    before = stored_after(2)
    assert 0.5 < (stored_after(8) - before) / 8 / 30_000 < 1.3


def test_rooms_that_train_share_the_coachs_attention(rig, monkeypatch):
    studied, study = [], coach.study
    monkeypatch.setattr(coach, "study", lambda *job: studied.append(job) or study(*job))
    for room in "abcde":
        rig.give(MakeRoom(room, "xor-neuron"))
        rig.attach(rig.give(TakeSeat(room, room))["board"])
        rig.give(Train(room, "play"))
    rig.wait(1)
    studied.clear()
    rig.wait(3 * coach.BUSY_SECONDS)
    assert 2 <= len(studied) <= 3


def test_a_player_cannot_step_the_disk_full(rig):
    onto_mnists_network(rig)
    rig.board()
    rig.give(SetPermits(("train",), "main"))
    step = partial(rig.give, Train("main", "step"), Actor("player", "main", board="pi"))
    with pytest.raises(KnobnetError, match="Try again in"):
        [step() for _ in range(10)]
    stepped = rig.room().run.count
    rig.wait(30, 10)
    step()
    assert rig.room().run.count == stepped + 1 > 2


def test_training_leaves_the_last_of_the_disk_to_the_knobs(rig, monkeypatch):
    board = rig.board()
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    monkeypatch.setattr(training_space, "RESERVE_BYTES", 10**18)
    assert board.tune(W, 1.5)["ok"]
    rig.wait(0.5)
    assert (view(rig)["playing"], rig.value(W)) == (False, 1.5)
    assert "disk" in view(rig)["notice"]["text"]
    with pytest.raises(KnobnetError, match="free on the host's disk"):
        rig.give(Train("main", "step"))


def onto_mnists_network(rig):
    network = Network.dense([784, 128, 10])
    network.randomize(np.random.default_rng(1))
    rig.give(ImportModel("main", "model.safetensors"), file=formats.encode(network, ".safetensors"))


@pytest.mark.parametrize(("challenge", "step", "seconds"), [("xor", 0.1, 20), ("digits", 0.1, 10), (None, 1, 30)])
def test_hand_moves_during_training_take_little_disk_and_replay_as_they_were(
    rig, monkeypatch, challenge, step, seconds
):
    rig.give(SwitchChallenge("main", challenge)) if challenge else onto_mnists_network(rig)
    monkeypatch.setattr(training_turns, "light_seconds", lambda rooms: 0)
    monkeypatch.setattr(training_turns, "heavy_seconds", lambda rooms, parameters: 0)
    board, run, seen = rig.board(), rig.room().run, {}
    rig.give(Train("main", "play", {"epochs": 1_000_000}))
    rig.wait(step, step)
    before = database_bytes(rig)
    for number in range(round(seconds / step)):
        seen[run.count] = run.network.vector()
        assert board.tune(W, number / 1000)["ok"]
        seen[run.count] = run.network.vector()
        rig.wait(step, step)
    assert (database_bytes(rig) - before) * 60 / seconds < 5e6
    assert view(rig)["steps"] > 0.7 * seconds / step  # the trainer did not wait
    for number, weights in seen.items():
        assert (archive.read_state(rig.store.database, run.id, number)[1] == weights).all()
    board.tune(W, 0.123)
    weights = rig.weights()
    rig.restart()
    assert rig.weights() == weights


def test_working_ahead_unseen_gives_the_same_weights(rig, monkeypatch):
    """The hand's moves change nothing, so the room in which nobody turns must end up the same."""
    monkeypatch.setattr(training_space, "STORED_BYTES_PER_SECOND", 5000)
    for room in ("main", "side"):
        rig.board(room, room)
        rig.give(SwitchChallenge(room, "digits"))
        rig.give(Train(room, "play", {"epochs": 1}))
    while view(rig)["playing"]:
        rig.boards["main"].tune(W, rig.value(W))
        rig.wait(0.25)
    rig.wait(0.5)
    trainer_moves = [move for move in archive.read_moves(rig.store.database, rig.room().run.id) if move.how == "train"]
    assert 2 < len(trainer_moves) < 10
    assert rig.weights() == rig.weights("side")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e12, 1e12) | st.floats(-8, 8, width=32), max_size=12), st.integers(0, 40))
def test_stored_weights_come_back_bit_for_bit(values, halves):
    weights = np.array([0.5] * halves + values, np.float64)
    assert archive.unpack(archive.pack(weights)).tobytes() == weights.tobytes()
    assert len(archive.pack(weights)) <= weights.nbytes
