"""A room on a world works as any other."""

import pytest

from knobnet_service.network import Network
from knobnet_service.tasks import formats
from knobnet_service.tasks.worlds import scoring
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import ExplainGradient
from knobnet_shared.commands.workshop import (
    ImportModel,
    KeepChallenge,
    Race,
    ReplayMove,
    RestoreSnapshot,
    SaveSnapshot,
    Train,
)
from knobnet_shared.errors import KnobnetError
from tests.teaching.player import Driver, play
from tests.worlds.support import CAREFUL, FRONT_LEFT, PEDAL, RACER, TANGLED_TRACK, score_of, wired


@pytest.fixture
def board(rig):
    rig.give(SwitchChallenge("main", "track"))
    return rig.board()


def wire(board, wires):
    board.solve(wires)
    board.rig.wait(1.5)


def test_the_lcd_names_the_wire_and_says_how_far_the_car_got(rig, board):
    rig.give(SetHints("off"))
    wire(board, {PEDAL: 0.25})
    assert board.lcd["lines"][0] == "pedal bias +0.25"
    assert board.lcd["lines"][1].endswith(f" {int(rig.room().run.score.achieved)} m")
    wire(board, CAREFUL | {PEDAL: 0.3})
    board.event("cursor", param=FRONT_LEFT)
    assert board.lcd["lines"][0] == "FL>steer +1.00  "
    assert board.lcd["lines"][1].endswith(f" lap {rig.room().run.score.lap_seconds:.1f}s")
    board.press("action")
    assert board.lcd["solved"]


def test_undo_replay_snapshots_and_a_restart_give_the_same_scores_again(rig, board):
    wire(board, CAREFUL)
    run, careful = rig.room().run, board.lcd["loss"]
    rig.give(SaveSnapshot("main", "careful"))
    wire(board, {PEDAL: 1})
    reckless = board.lcd["loss"]
    board.press("action", "long")
    rig.wait(1)
    assert board.lcd["loss"] == careful < reckless
    assert [rig.give(ReplayMove("main", run.id, move))["frame"]["loss"] for move in (0, 3, 4)] == [1, careful, reckless]
    wire(board, RACER)
    rig.give(RestoreSnapshot("main", rig.feed("rooms/main/snapshots")["snapshots"][0]["id"]))
    rig.restart()
    assert (rig.room().run.score.loss, rig.room().run.score.solved) == (careful, True)


def test_rooms_that_change_together_are_scored_in_one_batch_while_their_lcds_go_on(rig, monkeypatch):
    rig.give(SwitchChallenge("main", "track"))
    boards = [rig.board(f"pi-{number}", f"room-{number}") for number in range(6)]
    wire(boards[0], {PEDAL: 0.1})
    batches, trials = [], scoring.Trials

    def counted(world, network, weights, recorded):
        batches.append(len(weights))
        return trials(world, network, weights, recorded)

    monkeypatch.setattr(scoring, "Trials", counted)
    rig.jobs.held = []
    for number, board in enumerate(boards):
        board.dial(PEDAL, 0.2 + number / 10)
        assert board.lcd["value"] == pytest.approx(0.2 + number / 10)
    assert batches == []
    rig.jobs.let_go()
    rig.wait(1)
    assert batches == [1, 5]
    task = rig.room().run.task
    assert [board.lcd["loss"] for board in boards] == [
        score_of(task, {PEDAL: each.lcd["value"]}).loss for each in boards
    ]


@pytest.mark.parametrize("extension", [".onnx", ".safetensors"])
def test_an_imported_model_of_the_same_shape_drives_and_can_be_kept(rig, board, extension):
    task = rig.room().run.task
    rig.give(ImportModel("main", f"racer{extension}"), file=formats.encode(wired(task, RACER), extension))
    run = rig.room().run
    assert (run.task.title, run.score.loss) == ("racer", score_of(task, RACER).loss)
    kept = rig.library.load(rig.give(KeepChallenge("main", "Our racer"))["challenge"])
    assert score_of(kept, {}).loss == run.score.loss


def test_an_imported_model_of_another_shape_leaves_the_world(rig, board):
    rig.give(ImportModel("main", "other.onnx"), file=formats.encode(Network.dense([3, 2]), ".onnx"))
    assert rig.feed("rooms/main/layout")["display"] == "table"


@pytest.mark.parametrize("method", ["evolve", "swap"])
def test_the_rooms_trainer_solves_it(rig, method):
    rig.give(SwitchChallenge("main", "balance"))
    rig.give(Train("main", "play", {"method": method}))
    rig.wait(10)
    assert (rig.room().run.score.loss, rig.feed("rooms/main/training")["playing"]) == (0, False)


@pytest.mark.parametrize("command", [Race("main"), ExplainGradient("main", FRONT_LEFT)])
def test_whoever_asks_for_a_gradient_is_told_why_there_is_none(rig, board, command):
    with pytest.raises(KnobnetError, match="no cases with right answers, and so no gradient"):
        rig.give(command)


def test_the_coach_says_which_way_from_trial_runs(rig, board):
    rig.give(SetHints("direction"))
    wire(board, CAREFUL | {PEDAL: 0.5})
    assert rig.feed("rooms/main/coach/pi")["hint"]["headline"] == "Turn pedal bias down"
    rig.give(SetHints("full"))
    rig.wait(1.5)
    assert rig.feed("rooms/main/coach/pi")["hint"]["detail"] == "This one solves it."


@pytest.mark.parametrize(("name", "starts"), [("track", 1), ("balance", 1), ("tangled", 3)])
def test_a_player_who_only_obeys_the_lcd_solves_it(rig, name, starts):
    """benchmarks/drivers.py plays 100 starts."""
    rig.library.add_toml("tangled", TANGLED_TRACK)
    assert all(game.solved and game.moves <= 40 for game in play(rig, name, range(starts), kind=Driver))
