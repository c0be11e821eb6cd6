"""The service as a process, behind a real broker."""

import json

from knobnet_service.network import Network
from knobnet_service.rooms.boards.flood import BURST
from knobnet_service.tasks import formats
from knobnet_shared import limits
from knobnet_shared.commands.classroom import MakeLink
from tests.support.system import System, knobnet
from tests.support.waiting import wait_for

XOR = [
    *((0, "weight", [unit, source], 1) for unit in range(2) for source in range(2)),
    (0, "bias", [0], 0),
    (0, "bias", [1], -1),
    (1, "weight", [0, 0], 1),
    (1, "weight", [0, 1], -2),
    (1, "bias", [0], 0),
]
CASES = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_confirmed_values_survive_kill_9_of_everything(tmp_path, broker_kind):
    with System(tmp_path, broker_kind, dashboard=False) as system:
        board = system.board("pi")
        board.publish("tune", {"id": "kept", "layer": 1, "kind": "bias", "index": [0], "value": 2}, retain=True)
        board.wait_reply("kept")
        for step in XOR:
            assert board.tune(*step)["ok"]
        assert "longer than" in board.tune(1, "bias", [0], 1, padding="x" * limits.MESSAGE_BYTES)["error"]
        board.turn(0, 0.5)
        turned = board.turn(0, 0.75)["value"]
        assert turned > 1
        system.kill("service")
        system.kill("all")
        system.start()
        other = system.board("other")
        assert other.lcd["value"] == turned
        other.tune(0, "weight", [0, 0], 1)
        assert other.predict(CASES)["outputs"] == [[0], [1], [1], [0]]


def test_the_largest_burst_that_a_board_may_send_costs_nobody_a_reply(headless):
    hasty, other = headless.board("hasty"), headless.board("other", "side")
    counts = {hasty: BURST - 100, other: 100}
    service = headless.part("service")
    service.suspend()  # so that it finds them all waiting
    for board, count in counts.items():
        for number in range(count):
            sent = board.publish("tune", {"id": number, "layer": 1, "kind": "bias", "index": [0], "value": 1}, qos=0)
        sent.wait_for_publish()
    service.resume()
    assert headless.call(MakeLink("viewer", "main")).result["token"]
    wait_for(lambda: all(len(board.replies) == count for board, count in counts.items()))
    for board, count in counts.items():
        assert [reply["id"] for reply in board.replies if reply["ok"]] == list(range(count))


def test_a_contest_from_the_command_line(headless, tmp_path):
    headless.cli("contest", "create", "cup", "--challenge", "xor", "--teams", "red,Blue Team", "--minutes", "5")
    board = headless.board("pi", "blue-team")
    assert not board.tune(0, "weight", [0, 0], 1)["ok"]
    headless.cli("contest", "start", "cup")
    board.wait_lcd(lambda lcd: ":" in lcd["lines"][1])
    for layer, kind, index, value in XOR:
        board.step(int(kind == "bias"), round((value - board.cursor(layer, kind, index)["value"]) / 0.05))
    headless.cli("contest", "stop", "cup")
    standings = headless.cli_json("contest", "results", "cup", "--csv", tmp_path / "cup.csv")["standings"]
    assert [(each["rank"], each["team"], each["solved"]) for each in standings] == [
        (1, "Blue Team", True),
        (2, "red", False),
    ]
    assert headless.cli_json("contest", "results", "cup", "--recompute")["standings"] == standings
    assert "Blue Team" in (tmp_path / "cup.csv").read_text()
    failed = headless.cli("contest", "start", "cup", check=False)
    assert (failed.returncode, failed.stderr) == (1, "knobnet: Cannot start cup: it is over.\n")


def test_a_large_model_goes_in_by_chunks_is_tuned_and_comes_out(headless, tmp_path):
    formats.save(Network.dense([300, 300, 2]), tmp_path / "wide.onnx")
    headless.cli("import", tmp_path / "wide.onnx")
    assert headless.board("pi").tune(1, "bias", [1], 0.5)["ok"]
    headless.cli("export", "--room", "main", tmp_path / "out.onnx")
    (tmp_path / "in.csv").write_text(",".join(["1"] * 300))
    assert json.loads(knobnet("predict", tmp_path / "out.onnx", tmp_path / "in.csv", "--json").stdout) == {
        "outputs": [[0, 0.5]]
    }
