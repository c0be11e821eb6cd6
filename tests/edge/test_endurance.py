"""What a running board does when wires, the broker or the service go away."""

import json
from dataclasses import replace
from unittest.mock import Mock

import pytest

from knobnet_edge.api import Board, Hardware, classic
from knobnet_shared.errors import KnobnetError
from tests.edge.hands import Hands
from tests.edge.simulated.kit import CONVERTER, LCD
from tests.support.broker import Broker
from tests.support.client import Client
from tests.support.waiting import wait_for

PRESENCE = "knobnet/service/status"


def shows(kit, words):
    wait_for(lambda: words in kit.lcd.text, what=lambda: f"{words!r} in:\n{kit.lcd.text}")


def heard(listener, since=0):
    """Each message's last topic level and content."""
    return [(each.topic.rpartition("/")[2], json.loads(each.payload)) for each in listener.messages[since:]]


def listen(broker, boot):
    listener = Client(
        broker.login("service"), "knobnet/boards/+/status", "knobnet/boards/+/knob", "knobnet/boards/+/button"
    )
    listener.send(PRESENCE, {"online": True, "boot": boot}, retain=True)
    return listener


def positions(messages):
    return [message["position"] for leaf, message in messages if leaf == "knob"]


def test_the_lcd_says_what_is_gone_and_nothing_done_meanwhile_is_replayed(kit, broker):
    with Board(broker.add_account("pi"), classic()):
        shows(kit, "No service")
        with listen(broker, "first") as service:
            wait_for(lambda: positions(heard(service)) == [0.502, 0.502, 0], what=lambda: heard(service))
            broker.kill()
        shows(kit, "No broker")
        kit.tap("param_next")
        kit.converter.pots[0] = 1.0
        broker.start()
        shows(kit, "No service")
        kit.tap("layer_next")
        kit.converter.pots[1] = 0.0
        enough = kit.bus.transfers[CONVERTER] + 3 * 40
        wait_for(lambda: kit.bus.transfers[CONVERTER] > enough)
        with listen(broker, "second") as service:
            wait_for(lambda: len(positions(heard(service))) == 3)
            kit.tap("action")
            wait_for(lambda: heard(service)[-1][0] == "button")
    after = heard(service)
    assert [leaf for leaf, _ in after[-5:]] == ["status", "knob", "knob", "knob", "button"]
    assert positions(after) == [1, 0, 0]
    assert [message["button"] for leaf, message in after if leaf == "button"] == ["action"]
    assert "Board stopped" in kit.lcd.text


def test_a_killed_service_gets_no_jump_from_a_knob_turned_meanwhile(kit, headless):
    with Board(headless.account("pi"), classic()) as board:
        hands = Hands(kit, board)
        hands.put(0, 0.6)
        before = hands.read()
        headless.kill("all")
        shows(kit, "No broker")
        kit.converter.pots[0] = 0.1
        headless.start()
        hands.settle()
        assert hands.read() == before
        hands.put(0, 0.3)
        assert hands.read()[1] > before[1]


def test_unplugged_parts_come_back_by_themselves_with_no_jump(kit, board_file):
    with Board(board_file) as board:
        hands = Hands(kit, board)
        before = hands.read()
        del kit.bus.devices[CONVERTER]
        shows(kit, "ADS7830 at 0x4B")
        kit.converter.pots[0] = 1.0
        del kit.bus.devices[LCD]
        tried = kit.bus.transfers[LCD]
        wait_for(lambda: kit.bus.transfers[LCD] > tried)
        kit.lcd.power_up()
        kit.bus.devices[CONVERTER] = kit.converter
        kit.bus.devices[LCD] = kit.lcd
        hands.settle()
        assert hands.read() == before


def test_a_turn_that_is_waiting_goes_before_the_press_that_follows_it(board_file):
    with Board(board_file, Hardware(["encoder"])) as board:
        start = board.wait()
        for _ in range(5):
            board.nudge(0, 1)
        board.press("param_next")
        board.press("param_prev")
        assert board.wait().value == pytest.approx(start.value + 0.25, abs=0.05)


class Text:
    size = (16, 2)

    def __init__(self):
        self.seen = set()

    def show(self, lines):
        self.seen.update(lines)


def test_both_boards_with_one_id_say_so(broker_kind, tmp_path):
    screens = Text(), Text()
    with Broker(tmp_path, broker_kind) as broker:
        login = broker.add_account("pi")
        with Board(login, screen=screens[0]), Board(login, screen=screens[1]):
            wait_for(lambda: all("Two boards have" in screen.seen for screen in screens))


def test_a_wrong_password_is_shown_and_raised(kit, broker):
    with Board(replace(broker.add_account("pi"), password="wrong"), classic()) as board:
        shows(kit, "Wrong password")
        with pytest.raises(KnobnetError, match="refused the username or password"):
            board.wait()


def test_ctrl_c_ends_a_run_quietly_and_frees_the_bus(kit, broker, monkeypatch):
    board = Board(broker.add_account("pi"), classic())
    monkeypatch.setattr(board, "stopped", Mock(side_effect=KeyboardInterrupt))
    board.run()
    assert "Board stopped" in kit.lcd.text
    assert not kit.bus.handles


def test_a_board_says_that_it_is_not_connected_outside_its_with(board_file):
    board = Board(board_file, Hardware())
    with pytest.raises(KnobnetError, match="not connected"):
        board.predict([[0, 1]])
    with board:
        board.press("action")
    with pytest.raises(KnobnetError, match="not connected"):
        board.press("action")


def test_a_source_that_fails_stops_the_board_with_its_error_and_frees_the_bus(kit, broker):
    hardware = replace(classic(), knobs=[*classic().knobs, lambda: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        Board(broker.add_account("pi"), hardware).run()
    assert not kit.bus.handles
