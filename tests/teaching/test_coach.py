import numpy as np
import pytest

from knobnet_service.features.teaching import wording
from knobnet_service.network import Param
from knobnet_shared.commands.classroom import NewClass, OpenClass, Watch
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import FreezeParams, SetHints, ShareRoom, SwitchChallenge
from knobnet_shared.commands.teaching import ExplainCase, ExplainGradient, MakeWorksheet, ShowWayOut
from knobnet_shared.commands.workshop import BuildNetwork
from knobnet_shared.errors import KnobnetError
from tests.service.rig import XOR
from tests.teaching.following import advised, curve_of, hint, obey

WEIGHT, BIAS = Param(0, "weight", (0, 0)), Param(0, "bias", (0,))
OUTPUT_BIAS = Param(1, "bias", (0,))
# Both ReLUs are dead, and the output says 0.5 to everything.
FLAT = dict.fromkeys(XOR, 0.0) | {BIAS: -1.0, Param(0, "bias", (1,)): -1.0, OUTPUT_BIAS: 0.5}


def coached(rig, level, weights=(), challenge=None):
    rig.give(SetHints(level))
    if challenge:
        rig.give(SwitchChallenge("main", challenge))
    board = rig.board()
    for param, value in dict(weights).items():
        board.tune(param, value)
    rig.wait(0.75)
    return board


def troubles(rig):
    return [diagnosis["name"] for diagnosis in rig.feed("rooms/main/coach/pi")["diagnoses"]]


def test_warmer_and_colder_follow_the_loss_and_give_nothing_else_away(rig):
    board = coached(rig, "warmer", challenge="neuron")
    board.dial(WEIGHT, 1)
    assert "warmer" in board.text
    board.dial(WEIGHT, 0.5)
    assert "colder" in board.text
    said = hint(rig)
    assert (said["headline"], said["param"], said["target"]) == ("Colder", None, None)


def test_direction_points_to_the_knobs_lowest_loss_without_saying_how_far(rig):
    board = coached(rig, "direction", challenge="neuron")
    for value, words in [(0.5, "turn up"), (2.5, "turn down"), (2, "leave it")]:
        board.dial(WEIGHT, value)
        assert words in board.text
        assert hint(rig)["target"] is None


def test_direction_leads_out_of_a_local_minimum_and_does_not_turn_back(rig):
    board = coached(rig, "direction", FLAT)
    for param in XOR:
        board.event("cursor", param=param)
        for _ in range(130):
            if (way := {"up": 1, "down": -1}.get(hint(rig)["sign"])) is None:
                break
            board.event("knob", knob=int(param.kind == "bias"), delta=way)
    assert board.lcd["solved"]


def test_the_plan_holds_still_while_it_is_followed(rig):
    board = coached(rig, "full", FLAT)
    moves = int(hint(rig)["detail"].split()[0])
    turned = obey(rig, [board])
    assert len(set(turned)) == len(turned) <= moves


def test_the_coach_finds_a_way_on_after_the_player_strays(rig):
    board = coached(rig, "full", XOR | {OUTPUT_BIAS: 1})
    assert (advised(hint(rig)), hint(rig)["target"]) == (OUTPUT_BIAS, 0)
    board.dial(WEIGHT, -2)
    rig.wait(1.25)
    assert {param for _, param in obey(rig, [board])} == {WEIGHT, OUTPUT_BIAS}


def test_frozen_parameters_are_never_advised(rig):
    board = coached(rig, "full", FLAT | {WEIGHT: 1, OUTPUT_BIAS: 0})
    rig.give(FreezeParams("main", (WEIGHT, OUTPUT_BIAS)))
    rig.wait(0.5)
    assert not {param for _, param in obey(rig, [board])} & {WEIGHT, OUTPUT_BIAS}


def test_with_everything_frozen_there_is_no_move_to_advise(rig):
    board = coached(rig, "full")
    rig.give(FreezeParams("main", layers=(0, 1)))
    rig.wait(0.5)
    assert hint(rig)["headline"] == "I see no better move"
    assert "frozen" in board.text


def test_each_board_is_sent_only_to_its_own_part(rig):
    boards = [coached(rig, "full", FLAT), rig.board("other")]
    rig.give(ShareRoom("main", "layers"))
    rig.wait(0.5)
    assert {(board, param.layer) for board, param in obey(rig, boards)} == {("pi", 0), ("other", 1)}


def test_a_large_network_gets_a_move_that_helps(rig):
    board = coached(rig, "full", challenge="digits")
    before, said = board.lcd["loss"], hint(rig)
    assert board.tune(advised(said), said["target"])["loss"] < before


def test_a_dead_relu_and_a_local_minimum_are_named_with_their_cure(rig):
    board = coached(rig, "warmer", FLAT)
    assert troubles(rig) == ["Dead ReLU: neuron 1.1", "Dead ReLU: neuron 1.2", "Local minimum"]
    seen = set()
    for _ in range(32):
        rig.wait(0.25)
        seen.add(board.lcd["lines"][1])
    assert any("dead ReLU" in line for line in seen)
    assert any("b1.1 up" in line for line in seen)
    board.dial(BIAS, 0.5)
    rig.wait(0.75)
    assert "Dead ReLU: neuron 1.1" not in troubles(rig)


def test_a_saturated_unit_is_named(rig):
    rig.give(BuildNetwork("main", activation="tanh"))
    board = coached(rig, "warmer")
    assert troubles(rig) == []
    board.tune(BIAS, 9)
    rig.wait(0.75)
    assert "Saturated: neuron 1.1" in troubles(rig)


def test_a_knob_is_at_its_limit_only_if_the_loss_wants_more_of_it(rig):
    out = Param(1, "weight", (0, 0))
    board = coached(rig, "warmer", {WEIGHT: 0.1, BIAS: 0, out: -3, OUTPUT_BIAS: 0}, "negation")
    assert troubles(rig) == ["At its limit: w2.1.1"]
    board.tune(out, 3)
    rig.wait(0.75)
    assert troubles(rig) == []


def test_with_hints_off_only_the_host_is_told_why_a_room_is_stuck(rig):
    board = coached(rig, "off", FLAT)
    rig.give(Watch(("diagnoses",)))
    rig.wait(6)
    assert "Local minimum" in rig.feeds["diagnoses"]["rooms"]["main"]
    assert rig.feed("rooms/main/coach/pi") == {"level": "off", "hint": None, "diagnoses": [], "way_out": False}
    assert board.lcd["lines"][1].startswith("Loss 0.2500")
    board.solve()
    assert rig.feed("diagnoses") == {"rooms": {}}


def hints_for(room):
    return ExplainGradient(room, WEIGHT), MakeWorksheet(room, key=True)


@pytest.mark.parametrize("level", ["off", "warmer"])
def test_gradients_curves_and_keys_are_refused_below_direction(rig, level):
    rig.give(SetHints(level))
    for command in hints_for("main"):
        with pytest.raises(KnobnetError, match="is a hint"):
            rig.give(command)
    assert curve_of(rig, WEIGHT) is None
    assert rig.give(ExplainCase("main"))["steps"]


def test_a_contest_has_no_hints_unless_it_asks_for_them(rig):
    rig.give(SetHints("full"))
    board = rig.board(room="red")
    contest = rig.give(CreateContest("Cup", ("xor",), ("red", "blue"), 5))["contest"]
    rig.give(RunContest(contest, "start"))
    rig.wait(7)
    for command in hints_for("red"):
        with pytest.raises(KnobnetError, match="is a hint"):
            rig.give(command)
    assert rig.feed("rooms/red/coach/pi") == {"level": "off", "hint": None, "diagnoses": [], "way_out": False}
    assert curve_of(rig, WEIGHT, "red") is None
    assert " to " not in board.text


def test_advice_for_a_run_that_has_ended_is_dropped(rig):
    board = coached(rig, "off")
    rig.jobs.held = []
    rig.give(SetHints("full"))
    rig.wait(0.5)
    thinking, rig.jobs.held = rig.jobs.held, None
    assert thinking
    rig.give(SwitchChallenge("main", "neuron"))
    for finish in thinking:
        finish()
    rig.wait(0.5)
    obey(rig, [board])
    assert np.allclose(rig.weights(), [2, -1], atol=0.15)


def test_diagnoses_keep_up_with_weights_that_never_rest(rig):
    board = coached(rig, "full", FLAT)
    for step in range(25):
        board.tune(BIAS, 0.5 + step / 100)
        rig.wait(0.1)
    assert "Dead ReLU: neuron 1.1" not in troubles(rig)
    rig.wait(0.5)
    obey(rig, [board])


@pytest.mark.parametrize("level", ["warmer", "direction"])
def test_a_stuck_room_is_offered_the_way_out_which_lasts_for_that_run(rig, level):
    board = coached(rig, level, FLAT)
    assert rig.feed("rooms/main/coach/pi")["way_out"]
    assert (hint(rig)["headline"] == "You are stuck") == (level == "warmer")
    for _ in range(2):
        rig.give(ShowWayOut("main"))
    rig.wait(0.5)
    obey(rig, [board])
    rig.give(SwitchChallenge("main", "xor"))
    rig.wait(0.5)
    assert (rig.feed("rooms/main/coach/pi")["level"], rig.room().hints) == (level, level)
    with pytest.raises(KnobnetError, match="only to a room that is stuck"):
        rig.give(ShowWayOut("main"))


def test_a_dozen_moves_without_progress_are_stuck_until_there_is_some(rig):
    board = coached(rig, "warmer", challenge="neuron")
    for move in range(12):
        assert not rig.feed("rooms/main/coach/pi")["way_out"]
        board.dial(WEIGHT, -2 - move % 2)
        rig.wait(1.25)
    assert hint(rig)["headline"] == "You are stuck"
    board.dial(WEIGHT, 2)
    rig.wait(1.25)
    assert (hint(rig)["headline"], rig.feed("rooms/main/coach/pi")["way_out"]) == ("Warmer", False)


def test_a_wired_board_asks_for_the_way_out_in_its_menu(rig):
    board = coached(rig, "warmer", FLAT)
    rig.wait(7.5)
    assert "menu>Hint" in board.text
    board.press("layer_prev", "long")
    for _ in range(3):
        board.press("param_next")
    board.press("action")
    rig.wait(0.5)
    obey(rig, [board])


@pytest.mark.parametrize("level", ["off", "warmer"])
def test_a_contest_has_no_way_out(rig, level):
    board = rig.board(room="red")
    rig.give(RunContest(rig.give(CreateContest("Cup", ("xor",), ("red", "blue"), 5, hints=level))["contest"], "start"))
    rig.wait(7)
    board.solve(FLAT)
    rig.wait(1.25)
    assert not rig.feed("rooms/red/coach/pi")["way_out"]
    with pytest.raises(KnobnetError, match="way out"):
        rig.give(ShowWayOut("red"))


def test_no_cure_contradicts_the_plan(rig):
    coached(rig, "full", FLAT)
    assert {each["cure"] for each in rig.feed("rooms/main/coach/pi")["diagnoses"]} == {wording.FOLLOW_THE_PLAN}


def test_a_plan_that_only_lowers_the_loss_is_dropped_when_another_knob_moves(rig):
    board = coached(rig, "full", challenge="digits")
    assert hint(rig)["target"] is not None
    rig.jobs.held = []
    board.dial(WEIGHT, 0.5)
    assert hint(rig)["target"] is None


def test_a_class_that_is_opened_again_is_coached_on_its_present_weights(rig):
    board, first = coached(rig, "warmer", challenge="neuron"), rig.core.rooms.classroom.key
    board.dial(WEIGHT, 1)
    rig.turn(rig.request(NewClass())[1], rig.request(OpenClass(first))[1])  # before the coach has looked
    rig.wait(1)
    board.dial(WEIGHT, 1.5)
    board.dial(WEIGHT, -2)
    assert hint(rig)["headline"] == "Colder"
