"""What rooms keep in memory, and how many passes over the cases they cost."""

import pytest

from knobnet_service.network import Param, Scorer, measure
from knobnet_service.rooms import archive, set_up
from knobnet_service.tasks.challenges import case_scoring
from knobnet_service.tasks.challenges.case_scoring import SCORERS
from knobnet_shared.commands.classroom import NewClass, SendClass
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import ResumeRun

W = Param(0, "weight", (2, 0, 1, 1))


@pytest.fixture
def made(monkeypatch):
    """For each scorer of a heavy job, whether it was for one pass."""
    made = []

    def counted(network, cases, loss, once=False):
        made.extend([once] * case_scoring.is_heavy(network, len(cases)))
        return Scorer(network, cases, loss, once)

    monkeypatch.setattr(case_scoring, "Scorer", counted)
    return made


@pytest.fixture
def boards(rig, made, monkeypatch):
    """Six, each alone on digits-cnn, and an empty cache."""
    monkeypatch.setattr(SCORERS, "_scorers", type(SCORERS._scorers)())
    boards = [rig.board(f"b{number}") for number in range(6)]
    rig.give(SendClass("digits-cnn", "alone"))
    return boards


def room_of(board):
    return board.rig.core.boards.get(board.id).room


def plain_loss(run):
    return pytest.approx(measure(run.network, run.task.train, run.task.loss).loss)


def test_rooms_that_start_alike_cost_one_pass_and_keep_nothing(rig, boards, made):
    rig.give(SwitchChallenge("main", "digits-cnn"))
    assert made in ([], [True])  # an earlier test may have made it
    assert SCORERS.kept_bytes == 0
    assert len({id(room_of(board).run.start) for board in boards}) == 1
    assert room_of(boards[0]).run.score.loss == plain_loss(room_of(boards[0]).run)


def test_a_turn_in_one_room_leaves_the_others_as_they_were(boards):
    start = room_of(boards[1]).run.network.vector().tolist()
    boards[0].tune(W, 2.0)
    run = room_of(boards[1]).run
    assert run.network.vector().tolist() == run.start.vector().tolist() == start
    assert boards[1].tune(Param(1, "bias", (0,)), 1.0)["loss"] == plain_loss(run)


def test_the_least_recently_used_gives_way_and_comes_back_right(boards, made, monkeypatch):
    first, second, third = boards[:3]
    first.tune(W, 1.0)
    monkeypatch.setattr(SCORERS, "budget", 2.5 * SCORERS.kept_bytes)
    second.tune(W, 2.0)
    first.tune(W, 1.5)
    third.tune(W, 3.0)
    made.clear()
    first.tune(W, 0.5)
    assert made == []
    assert second.tune(Param(1, "bias", (0,)), 1.0)["loss"] == plain_loss(room_of(second).run)
    assert made == [False]
    assert SCORERS.kept_bytes <= SCORERS.budget


@pytest.mark.parametrize("leave", [SendClass("digits", "alone"), NewClass()])
def test_leaving_a_run_frees_its_cache(rig, boards, leave):
    runs = [room_of(board).run for board in boards]
    for board in boards:
        board.tune(W, 1.0)
    assert SCORERS.kept_bytes > len(runs) * 1e6
    rig.give(leave)
    assert SCORERS.kept_bytes == 0


def test_a_restart_costs_one_pass_for_each_set_of_weights_and_keeps_nothing(rig, boards, made):
    for board in boards[:3]:
        board.tune(W, 1.0)
    made.clear()
    rig.restart()
    assert made in ([True], [True, True])  # this process may remember the start's
    assert not any(room.run.scoring in SCORERS._scorers for room in rig.core.rooms)


def test_a_switch_does_not_wait_for_the_last_score_and_that_is_stored_all_the_same(rig, boards):
    room, rig.jobs.held = room_of(boards[0]), []
    old, setup = room.run, rig.core.rooms.main.run
    for value in (1.0, 2.0):
        boards[0].send("tune", {"id": value.hex(), **vars(W), "value": value})
    rig.core.rooms.switch(room, set_up(setup.task, setup.start))
    assert old.edits_scored == 0
    rig.jobs.let_go()
    rig.turn()
    assert list(archive.read_moves(rig.store.database, old.id))[-1].loss == plain_loss(old)
    assert SCORERS.kept_bytes == 0
    rig.give(ResumeRun(room.id, old.id))
    assert room.run.tally() == old.tally()
