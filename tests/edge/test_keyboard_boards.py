"""The terminal board and the prompt."""

import io
import re
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.plain_text import PlainTextOutput

from knobnet.cli import main
from knobnet.commands.board import account
from knobnet_edge.api import Board, Hardware
from knobnet_edge.terminal import TerminalBoard
from tests.support.waiting import wait_for

UP, DOWN, RIGHT, PAGE_UP = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[5~"


def test_keys_turn_the_knob_and_move_the_cursor_on_a_drawn_lcd(board_file):
    with Board(board_file, Hardware()) as board:
        board.tune(0, "weight", [0, 1], 0)
    drawn = io.StringIO()

    def play(keys):
        with create_app_session(keys, PlainTextOutput(drawn)):
            TerminalBoard(board_file).run()

    with ThreadPoolExecutor() as pool, create_pipe_input() as keys:
        playing = pool.submit(play, keys)
        wait_for(lambda: "| w1.1.1 " in drawn.getvalue(), what=drawn.getvalue)
        keys.send_text(RIGHT + PAGE_UP + UP * 3 + DOWN + "q")
        playing.result()
    with Board(board_file, Hardware()) as board:
        board.wait()
        board.press("param_next")
        assert board.wait().value == 0.6


def converse(monkeypatch, capsys, typed, *options):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    main(["board", "prompt", *map(str, options)])
    return capsys.readouterr().out


def test_the_prompt_makes_its_own_account_and_solves_xor(shared_system, room, monkeypatch, capsys):
    typed = """\
        tune 0 weight 0 0 1
        TUNE 0 w [0,1] 1
        tune 0 weight (1, 0) 1.0
        tune
        0 weight 1 1 1

        tune 0 bias 0 0
        tune 0 b 1 -1
        tune 1 weight 0 0 1
        tune W2.1.2 -2
        tune 1 bias 0 0
        predict 0, 1
        predict
        1 1
        q
        predict 0 0
    """
    said = converse(monkeypatch, capsys, typed, "--data", shared_system.data.root, "--room", room)
    assert re.findall(r"-?\d\.\d{4}", said)[-3:] == ["0.0000", "1.0000", "0.0000"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("tune 0 bias 0 1,5", "'1,5' is not a number"),
        ("tune 0 bias 0 nan", "must be finite"),
        ("tune 0 bias 0 1e9", "within"),
        ("tune 7 bias 0 1", "layer"),
        ("tune w1 1", "not a name such as"),
        ("predict 1", "2"),
        ("tune -1 bias 0 1", "tune LAYER"),
    ],
)
def test_the_prompt_explains_a_mistake_and_changes_nothing(board_file, monkeypatch, capsys, typed, answer):
    said = converse(monkeypatch, capsys, f"predict 1 1\n{typed}\npredict 1 1\n", "--config", board_file)
    _, before, explanation, after, _ = said.split("\n> ")
    assert answer in explanation
    assert before == after


def test_a_room_beside_a_board_file_is_refused_rather_than_ignored(capsys):
    with pytest.raises(SystemExit):
        main(["board", "prompt", "--config", "board.toml", "--room", "red"])
    assert "--room: not allowed with argument --config" in capsys.readouterr().err


def test_two_windows_get_an_account_each(shared_system, room):
    options = Namespace(config=None, data=shared_system.data, room=room)
    with account(options, "terminal") as first, account(options, "terminal") as second:
        assert (first.username, second.username) == ("terminal-1", "terminal-2")
