"""Undo among teammates, knobs that a hand stays on, and the board of a page."""

import pytest

from knobnet_shared.commands import Actor
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.rooms import FreezeParams, ShareRoom, SwitchChallenge, Undo
from knobnet_shared.commands.workshop import AddChallenge
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import label
from knobnet_shared.messages import Param
from tests.service.rig import XOR

A, B = Param(0, "weight", (0, 0)), Param(0, "weight", (1, 0))
SCREEN = {"knobs": ["encoder"] * 3, "layout": "screen"}


def undo(rig, board="ana", redo=False):
    rig.give(Undo("main", redo), Actor("player", "main", board=board))


def put_in_the_way(rig, obstacle, bob):
    """Of Ana's changing B. Gives what takes it away again."""
    if obstacle == "frozen":
        rig.give(FreezeParams("main", (B,)))
        return lambda: rig.give(FreezeParams("main"))
    if obstacle == "owned":
        rig.give(ShareRoom("main", "neurons"))
        return lambda: rig.give(ShareRoom("main", "free"))
    bob.event("cursor", param=B)
    bob.event("knob", knob=0, delta=1)
    if obstacle == "held":
        bob.event("knob", knob=0, delta=-1)
        return lambda: rig.wait(2)
    rig.wait(2)
    return lambda: undo(rig, "bob")


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("redo", [False, True])
@pytest.mark.parametrize("obstacle", ["built on", "held", "frozen", "owned"])
def test_undo_and_redo_pass_over_a_move_and_come_back_to_it(rig, obstacle, redo, restart):
    ana, bob = rig.board("ana"), rig.board("bob")
    bob.solve({A: 0.0, B: 0.0})
    rig.wait(2)
    for param in (B, A) if redo else (A, B):
        ana.tune(param, 1.0)
    for _ in range(2 * redo):
        undo(rig)
    clear_the_way, wanted = put_in_the_way(rig, obstacle, bob), float(redo)
    blocked = rig.value(B)
    undo(rig, redo=redo)
    assert (rig.value(A), rig.value(B)) == (wanted, blocked)
    with pytest.raises(KnobnetError) as refusal:
        undo(rig, redo=redo)
    assert refusal.value.kind == ("invalid" if obstacle == "built on" else obstacle)
    if restart:
        rig.restart()
    clear_the_way()
    undo(rig, redo=redo)
    assert (rig.value(A), rig.value(B)) == (wanted, wanted)
    with pytest.raises(KnobnetError, match="nothing to"):
        undo(rig, redo=redo)


def test_undo_leaves_a_teammates_value_that_happens_to_be_an_earlier_one_of_ones_own(rig):
    ana, bob = rig.board("ana"), rig.board("bob")
    for board, value in [(ana, 1.0), (ana, 2.0), (bob, 1.0)]:
        board.tune(A, value)
    with pytest.raises(KnobnetError, match="changed since"):
        undo(rig)
    assert rig.value(A) == 1.0


@pytest.mark.parametrize("end", ["release", "lost link", "rest"])
def test_a_held_knob_is_one_move_and_keeps_its_parameter(rig, end):
    ana, bob, start = rig.board("ana", **SCREEN), rig.board("bob"), rig.value(A)
    for _ in range(3):
        ana.event("knob", knob=0, delta=2, held=True)
        rig.wait(9.5, step=2)
        assert not bob.tune(A, 2.0)["ok"]
    ana.event("knob", knob=1, delta=0, held=False)  # another finger
    assert not bob.tune(A, 2.0)["ok"]
    assert (rig.room().run.count, ana.param) == (1, A)
    if end == "release":
        ana.event("knob", knob=0, delta=0, held=False)
    elif end == "lost link":
        ana.leave()
    else:
        rig.wait(0.5)
    assert bob.tune(A, 2.0)["ok"]
    undo(rig, "bob")
    undo(rig)
    assert rig.value(A) == start


def test_each_grab_is_a_move_of_its_own_and_a_key_does_not_end_it(rig):
    ana = rig.board("ana", **SCREEN)
    for held in (None, True, False, True, None):
        ana.event("knob", knob=0, delta=int(held is not False), held=held)
    rig.wait(2)
    ana.event("knob", knob=0, delta=1, held=True)
    assert rig.room().run.count == 3


def test_a_screens_buttons_walk_through_all_parameters_and_a_wired_boards_stay_in_the_layer(rig):
    page, wired, seen = rig.board("page", **SCREEN), rig.board(), []
    for _ in XOR:
        seen.append(page.param)
        page.press("param_next")
    assert (seen, page.param) == (list(XOR), A)
    rig.give(SwitchChallenge("main", "negation"))
    for board in (page, wired):
        board.press("param_prev")
    assert (label(page.param), label(wired.param)) == ("b2.1", "w1.1.1")


def test_a_screens_knobs_turn_what_the_lcd_says_they_will(rig):
    page = rig.board("page", **SCREEN)
    for steps in (1, 2, 2, -1, 3, 1, -12):
        place = list(XOR).index(page.param)
        page.event("cursor", steps=steps)
        cursor, partner = page.param, page.lcd["partner"]
        assert cursor == list(XOR)[(place + steps) % len(XOR)]
        partner = Param(partner["layer"], partner["kind"], tuple(partner["index"]))
        assert (partner.layer, partner.index[0]) == (cursor.layer, cursor.index[0])
        for knob, param in [(2, cursor), (int(partner.kind == "bias"), partner), (int(cursor.kind == "bias"), cursor)]:
            before = rig.value(param)
            page.event("knob", knob=knob, delta=1)
            assert page.param == param
            assert rig.value(param) > before


def test_a_pot_at_the_end_of_a_widened_range_goes_on_after_the_cursor_has_been_away(rig):
    board = rig.board()
    board.tune(A, 12.5)
    board.turn(0, 0.5, 1.0)
    assert rig.value(A) == 15.5
    board.press("param_next")
    board.turn(1, 0.5)
    board.press("param_prev")
    board.turn(0, 0.9, 1.0)
    assert rig.value(A) > 15.5


@pytest.mark.parametrize(("value", "shown"), [(-0.0001, "+0.00"), (1.905, "+1.905"), (-1e6, "-1000000.00")])
def test_the_lcd_shows_fine_steps_and_no_negative_zero(rig, value, shown):
    board = rig.board()
    board.tune(A, value)
    assert board.lcd["lines"][0].split()[1] == shown


def test_the_lcd_writes_a_price_out(rig):
    table = "area,price\n" + "".join(f"{100 + row},{330_000 + row}\n" for row in range(20))
    added = rig.give(AddChallenge("Houses", "houses.csv", ("price",)), file=table.encode())
    rig.give(SwitchChallenge("main", added["challenge"]))
    board = rig.board()
    board.press("action")
    got, wanted = board.lcd["lines"][1].split()[1].split("/")
    assert int(got) == round(rig.room().run.score.outputs[0][0])
    assert 330_000 <= int(wanted) < 330_020


def test_a_press_for_a_phase_that_has_passed_does_nothing(rig):
    rig.give(CreateContest("cup", ("xor", "nand"), ("red", "blue"), 1))
    start = RunContest("cup", "start", shown=(0, "lobby"))
    rig.give(start)
    rig.wait(5)
    rig.give(RunContest("cup", "end", shown=(0, "running")))
    with pytest.raises(KnobnetError) as refusal:
        rig.give(start)
    assert refusal.value.kind == "stale"
    assert rig.give(ContestResults("cup"))["phase"] == "ended"
