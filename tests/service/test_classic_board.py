import pytest

from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.messages import Param
from tests.service.rig import XOR

W = Param(0, "weight", (0, 0))
B = Param(0, "bias", (0,))


def test_an_announcement_is_answered_with_the_first_parameter(rig):
    board = rig.board()
    assert board.lcd["seq"] is None
    assert board.param == W
    assert board.lcd["lines"] == [f"w1.1.1 {rig.value(W):+.2f}".ljust(16), f"Loss {board.lcd['loss']:.4f}".ljust(16)]


def test_parameter_buttons_wrap_in_row_major_order_and_layer_buttons_go_to_parameter_zero(rig):
    board, seen = rig.board(), []
    for button in ["param_next"] * 4 + ["param_prev", "layer_next", "param_next", "layer_next", "layer_prev"]:
        board.press(button)
        seen.append((board.param.layer, *board.param.index))
    assert seen == [(0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 0, 0), (0, 1, 1), (1, 0, 0), (1, 0, 1), (0, 0, 0), (1, 0, 0)]


def test_the_mode_knob_has_hysteresis_but_its_first_report_is_exact(rig):
    board, kinds = rig.board(), []
    for position in (0.5, 0.49, 0.51, 0.4, 0.51, 0.49, 0.6):
        board.turn(2, position)
        kinds.append(board.param.kind[0])
    assert "".join(kinds) == "bbbwwwb"


def test_only_the_picked_knob_acts_and_a_first_position_only_says_where_it_stands(rig):
    board, start = rig.board(), rig.weights()
    board.turn(0, 0.9)
    board.turn(1, 0.1, 0.8)
    board.announce()
    board.turn(0, 0.2)
    assert rig.weights() == start
    board.turn(1, 0.5)
    board.turn(2, 1.0)
    board.turn(1, 1.0)
    assert rig.value(B) > start[4]
    assert rig.value(W) == start[0]


def test_repeated_and_overtaken_events_change_nothing_even_after_a_restart(rig):
    board = rig.board()
    board.turn(0, 0.5)
    board.send("knob", {"boot": "b1", "seq": 5, "knob": 0, "position": 0.6})
    value = rig.value(W)
    board.send("knob", {"boot": "b1", "seq": 3, "knob": 0, "position": 0.1})
    late_press = {"boot": "b1", "seq": 4, "button": "param_next", "press": "short"}
    board.send("button", late_press)
    rig.restart()
    board.send("button", late_press)
    assert (rig.value(W), board.param.index, board.lcd["seq"]) == (value, (0, 1), 5)


def test_a_new_boot_starts_over_and_the_old_one_is_ignored(rig):
    board = rig.board()
    board.press("layer_next")
    board.announce(boot="b2")
    assert (board.param, board.lcd["seq"]) == (W, None)
    board.send("button", {"boot": "b1", "seq": 9, "button": "param_next", "press": "short"})
    board.send("status", {"online": False, "boot": "b1"})
    assert board.param == W
    assert rig.core.boards.get("pi").online


def test_the_lcd_says_which_way_the_loss_goes_and_when_it_is_solved(rig):
    rig.give(SetHints("off"))
    board = rig.board()
    board.solve()
    assert board.lcd["loss"] == 0
    assert "solved" in board.text
    last = Param(1, "bias", (0,))
    board.dial(last, 1.0)
    assert board.lcd["lines"] == ["b2.1 +1.00      ", "Loss 1.0000 up  "]
    board.dial(last, 0.5)
    assert board.lcd["lines"][1] == "Loss 0.2500 down"


def test_action_pages_through_the_predictions_and_back(rig):
    board, pages = rig.board(), []
    board.solve()
    for _ in range(5):
        board.press("action")
        pages.append(board.lcd["lines"][1].rstrip())
    assert pages[:4] == ["0,0>0.00 want 0", "0,1>1.00 want 1", "1,0>1.00 want 1", "1,1>0.00 want 0"]
    assert "solved" in pages[4]


def test_a_long_press_undoes_one_whole_move_at_a_time_also_after_a_restart(rig):
    board, start = rig.board(), rig.value(W)
    board.turn(0, 0.5, 0.6, 0.7)
    first = rig.value(W)
    rig.wait(1.1)
    board.turn(0, 0.8, 0.9)
    board.press("action", "long")
    assert rig.value(W) == first
    rig.restart()
    board.press("action", "long")
    assert rig.value(W) == start
    board.press("action", "long")
    assert "nothing to undo" in board.text


def test_undo_leaves_alone_what_another_board_has_since_changed(rig):
    ana, bob = rig.board("ana"), rig.board("bob")
    ana.tune(W, 1.0)
    bob.tune(W, 2.0)
    ana.press("action", "long")
    assert rig.value(W) == 2.0
    assert "changed since" in ana.text


def test_fine_mode_reaches_between_the_steps(rig):
    board = rig.board()
    board.tune(W, 1.0)
    board.press("layer_next", "long")
    board.turn(0, 0.5, 0.525)
    assert rig.value(W) == 1.015
    assert board.lcd["lines"][0] == "w1.1.1 +1.015  F"
    board.turn(0, 1.0)
    assert rig.value(W) == 1.3


def test_the_menu_jumps_by_neuron_and_to_the_strongest_knob_and_redoes(rig):
    board = rig.board()
    board.press("layer_prev", "long")
    assert ">Next neuron" in board.text
    board.press("action")
    assert board.param.index == (1, 0)

    def choose(item):
        while item not in board.text:
            board.press("param_next")
        board.press("action")

    for param, value in (XOR | {Param(1, "bias", (0,)): 1.0}).items():
        board.tune(param, value)
    choose("Strongest knob")
    assert board.param in (Param(1, "bias", (0,)), Param(1, "weight", (0, 0)))  # both have slope 2
    board.press("action", "long")
    board.press("layer_prev", "long")
    choose("Redo")
    assert rig.value(Param(1, "bias", (0,))) == 1.0


def test_a_board_holds_what_it_turns_until_it_rests(rig):
    ana, bob = rig.board("ana"), rig.board("bob")
    bob.turn(0, 0.5)
    ana.turn(0, 0.5, 0.7)
    value = rig.value(W)
    bob.turn(0, 0.1)
    assert "by ana" in bob.text
    assert bob.tune(W, 0.0) == {"id": "r", "ok": False, "error": "ana is turning this parameter."}
    assert rig.value(W) == value
    rig.wait(1.3)
    assert "ana" not in bob.text
    bob.turn(0, 0.09)
    assert 0 < value - rig.value(W) <= 0.15


def test_what_others_do_reaches_an_lcd_four_times_a_second_and_ends_right(rig):
    ana, bob = rig.board("ana"), rig.board("bob")
    before = rig.lcd_counts["bob"]
    for step in range(100):
        ana.turn(0, step / 100)
        rig.wait(0.02)
    assert rig.lcd_counts["bob"] - before <= 9
    rig.wait(0.3)
    assert bob.lcd["value"] == ana.lcd["value"]


def test_nand_can_start_from_the_xor_weights(rig):
    rig.board().solve()
    solved = rig.weights()
    rig.give(SwitchChallenge("main", "nand", keep_weights=True))
    rig.restart()
    assert rig.weights() == solved
    assert rig.boards["pi"].lcd["loss"] == 0.25


@pytest.mark.parametrize("display", [[16, 2], [20, 4], [40, 2], None])
@pytest.mark.parametrize("value", [-1e6, 12345.678, 0.0, 1e-300])
def test_any_value_fits_any_display(rig, display, value):
    board = rig.board(display=display)
    for param in XOR:
        board.tune(param, value)
    columns, rows = display or (16, 2)
    assert [len(line) for line in board.lcd["lines"]] == [columns] * rows
    assert f"{abs(value):.2f}" in board.lcd["lines"][0]
