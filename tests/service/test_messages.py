import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knobnet_service.rooms.boards import flood
from knobnet_service.rooms.boards.board import MOST_JOBS
from knobnet_service.runtime.parsing import parse, request_id
from knobnet_service.service.router import MOST_WAITING, MOST_WAITING_EACH
from knobnet_shared import limits
from knobnet_shared.commands import Actor
from knobnet_shared.commands.rooms import FreezeParams, PredictRoom
from knobnet_shared.commands.workshop import ExportRoom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import ButtonEvent, CursorEvent, KnobEvent, Param, Predict, Status, Tune
from tests.service.rig import TOPICS, XOR
from tests.support.fuzzing import damage, fuzz

TUNE = {"id": "r", "layer": 0, "kind": "weight", "index": [0, 1], "value": 1.0}


def test_tune_stores_the_value_unsnapped_and_predict_uses_it(rig):
    board = rig.board()
    for param, value in XOR.items():
        reply = board.tune(param, value)
    assert reply == {"id": "r", "ok": True, "value": 0.0, "loss": 0.0}
    board.tune(Param(1, "bias", (0,)), 0.123456789)
    assert board.ask("predict", inputs=[[0, 0], [1, 1]])["outputs"] == [[0.123456789]] * 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": "1"}, "value"),
        ({"value": True}, "value"),
        ({"value": None}, "value"),
        ({"value": float("nan")}, "finite"),
        ({"value": float("inf")}, "finite"),
        ({"value": 1e6 + 1}, "within"),
        ({"value": 10**400}, "value"),
        ({"layer": -1}, "negative"),
        ({"layer": 2}, "no layer 2"),
        ({"layer": False}, "layer"),
        ({"layer": 10**30}, "no layer"),
        ({"index": [0, -1]}, "negative"),
        ({"index": [0, 2]}, "no weight"),
        ({"index": [0]}, "no weight"),
        ({"index": [0, 0.5]}, "index"),
        ({"kind": "gain"}, "kind"),
        ({"padding": "x" * limits.MESSAGE_BYTES}, "longer than"),
        ({"deep": json.loads("[" * 500 + "]" * 500)}, "recursion"),
    ],
)
def test_a_bad_tune_is_refused_by_its_cause(rig, change, cause):
    board, start = rig.board(), rig.weights()
    reply = board.ask("tune", **TUNE | change)
    assert (reply["id"], reply["ok"]) == ("r", False)
    assert cause in reply["error"]
    assert rig.weights() == start


@pytest.mark.parametrize("inputs", [[], [[1]], [[1, 2], [3]], [[1, "2"]], [[1, True]], [1, 2], [[1, float("nan")]]])
def test_bad_inputs_are_refused(rig, inputs):
    assert "inputs" in rig.board().ask("predict", inputs=inputs)["error"]


@pytest.mark.parametrize(
    "fields",
    [{"position": 1.01}, {"position": -0.1}, {"position": "1"}, {"knob": 3, "position": 1}, {"delta": 0.5}, {}],
)
def test_a_bad_knob_event_changes_nothing_and_is_named_to_the_host(rig, fields):
    board, start = rig.board(), rig.weights()
    board.turn(0, 0.5)
    board.event("knob", **{"knob": 0} | fields)
    assert rig.weights() == start
    assert "messages was refused" in rig.core.directory().boards["pi"].problem


def test_unknown_fields_are_ignored_and_retained_commands_too(rig):
    board = rig.board()
    assert board.ask("tune", **TUNE, colour="red")["ok"]
    board.send("tune", TUNE | {"value": 2.0}, retained=True)
    assert (rig.weights()[1], rig.replies["pi"]) == (1.0, [])


def test_a_tune_with_a_boot_is_applied_once_across_restarts(rig):
    board = rig.board()
    board.ask("tune", **TUNE, boot="k")
    board.ask("tune", **TUNE | {"value": 2.0})
    rig.restart()
    assert board.ask("tune", **TUNE | {"value": 3.0}, boot="k")["value"] == 1.0
    assert rig.weights()[1] == 2.0
    board.ask("tune", **TUNE, boot="other")
    assert rig.weights()[1] == 1.0


def test_a_flooding_board_is_cut_off_named_and_let_back(rig):
    board, other = rig.board(), rig.board("other")
    for _ in range(1000):  # a second of it, in batches of five
        rig.clock.seconds += 1 / 1000
        rig.turn(*[(TOPICS.board("pi", "knob"), b"{}", False)] * 5)
    assert "cut off" in rig.core.directory().boards["pi"].problem
    assert "too fast" in board.ask("tune", **TUNE)["error"]
    assert not rig.core.boards.get("pi").online  # so it blocks nobody
    assert [account.username for account in rig.core.roster.accounts()] == ["other"]
    assert other.ask("tune", **TUNE)["ok"]
    rig.wait(flood.CUT_OFF_SECONDS, step=5)
    assert board.ask("tune", **TUNE)["ok"]
    assert len(rig.core.roster.accounts()) == 2


def test_fifty_events_a_second_on_each_of_the_most_knobs_are_never_throttled():
    guard, rate = flood.FloodGuard(), limits.KNOBS * limits.KNOB_EVENTS_PER_SECOND
    assert all(guard.admit(number / rate, 0, 80, limits.KNOBS) for number in range(30 * rate))


def test_a_script_that_waits_for_each_answer_is_never_throttled():
    guard = flood.FloodGuard()
    assert all(guard.admit(turn / 3000, turn, 80, 3) for turn in range(90_000))


scalars = (
    st.none() | st.booleans() | st.integers(-2, 3) | st.integers() | st.floats() | st.floats(0, 1) | st.text(max_size=4)
)
values = st.recursive(
    scalars | st.sampled_from(["weight", "bias", "pot", "action", "long", "bank"]), st.lists, max_leaves=5
)
VALID = {
    "tune": TUNE,
    "predict": {"id": "r", "inputs": [[0, 1]], "show": True},
    "knob": {"boot": "b1", "seq": 1, "knob": 0, "position": 0.5, "delta": None},
    "button": {"boot": "b1", "seq": 2, "button": "action", "press": "long"},
    "cursor": {"boot": "b1", "seq": 3, "param": {"layer": 1, "kind": "bias", "index": [0]}},
    "status": {"online": True, "boot": "b1", "knobs": ["pot"], "display": [16, 2], "layout": "auto", "bindings": []},
}


@settings(derandomize=True, deadline=None, database=None, max_examples=500, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(VALID)), st.data())
def test_no_message_stops_the_service_and_every_request_gets_one_reply(rig, leaf, data):
    board = rig.boards.get("pi") or rig.board()
    changes = data.draw(
        st.dictionaries(st.sampled_from([key for key in VALID[leaf] if key != "id"]), values, max_size=2)
    )
    payload = json.dumps(VALID[leaf] | changes).encode()
    board.send(leaf, payload[: data.draw(st.integers(0, len(payload) - 1))] + data.draw(st.binary(max_size=3)))
    rig.replies["pi"] = []
    board.send(leaf, payload)
    assert len(rig.replies["pi"]) == ("id" in VALID[leaf])
    assert board.ask("predict", inputs=[[0, 0]])["ok"]


KINDS = {"tune": Tune, "predict": Predict, "knob": KnobEvent, "button": ButtonEvent, "cursor": CursorEvent}
HUGE = [b"[" * 200_000, b'{"a":' * 40_000, b"9" * 200_000, b"1e" + b"9" * 200_000, b'"id"' * 60_000, b"[0]," * 60_000]


def mangled_message(rng):
    leaf = rng.choice(list(VALID))
    payload = damage(json.dumps(VALID[leaf]).encode(), rng)
    if rng.random() < 0.1:
        place = rng.choice([0, *(found.end() for found in re.finditer(rb"[:\[]", payload))])
        payload = payload[:place] + rng.choice(HUGE) + payload[place:]
    request_id(payload)
    parse(KINDS.get(leaf, Status), payload)


def test_a_mangled_message_is_read_or_refused_within_the_caps():
    assert min(fuzz(mangled_message, 5000)) > 100


@pytest.mark.parametrize("odd_id", [None, [1], 1.5, True])
def test_any_id_is_answered(rig, odd_id):
    reply = rig.board().ask("tune", **TUNE | {"id": odd_id})
    assert (reply["id"], reply["ok"]) == (odd_id, False)


def test_an_event_with_an_id_is_answered_too_however_deep_its_extras(rig):
    board = rig.board()
    assert board.ask("button", boot="b1", seq=1, button="action") == {"id": "r", "ok": True}
    board.send("tune", b'{"z": ' + b"[" * 5000 + b"]" * 5000 + b', "id": "deep"}')
    assert rig.replies["pi"][0]["id"] == "deep"


def test_long_predicts_are_done_off_the_loop_and_only_a_few_may_wait(rig):
    board, rig.jobs.held = rig.board(), []
    for number in range(MOST_JOBS + 1):
        board.send("predict", {"id": number, "inputs": [[0, 1]] * 5000})
    assert [(reply["id"], reply["ok"]) for reply in rig.replies.pop("pi")] == [(MOST_JOBS, False)]
    rig.jobs.let_go()
    rig.turn()
    assert [len(reply["outputs"]) for reply in rig.replies["pi"]] == [5000] * MOST_JOBS


def test_viewers_commands_are_rationed_and_never_keep_the_host_waiting(rig):
    viewer = Actor("viewer", "main")
    with pytest.raises(KnobnetError, match="32 kB"):
        rig.give(PredictRoom("main", [[0, 1]] * 9000), viewer)
    rig.jobs.held = []

    def keep_waiting(actor):
        rig.turn(*(rig.request(ExportRoom("main"), actor)[1] for _ in range(MOST_WAITING_EACH + 1)))
        with pytest.raises(KnobnetError, match="busy"):
            rig.give(PredictRoom("main", [[0, 1]]), actor)

    keep_waiting(viewer)
    assert rig.give(PredictRoom("main", [[0, 1]]), Actor("viewer", "main", board="another"))["outputs"]
    for number in range(MOST_WAITING // MOST_WAITING_EACH):
        keep_waiting(Actor("viewer", "main", board=str(number)))
    assert len(rig.jobs.held) == MOST_WAITING
    assert rig.give(PredictRoom("main", [[0, 1]]), Actor("host"))["outputs"]


def test_a_turn_or_an_undo_that_is_refused_says_so_in_its_reply_and_is_no_fault_of_the_board(rig):
    board = rig.board()
    rig.give(FreezeParams("main", (board.param,)))
    assert "frozen" in board.ask("knob", boot="b1", seq=1, knob=0, delta=1)["error"]
    assert "nothing to undo" in board.ask("button", boot="b1", seq=2, button="action", press="long")["error"]
    board.send("knob", {"boot": "b1", "seq": 3, "knob": 0, "delta": 1})
    assert (board.lcd["seq"], rig.core.directory().boards["pi"].problem) == (3, None)


@pytest.mark.parametrize(("status", "retained"), [({}, False), ({"boot": "b1"}, True)])
def test_a_status_without_a_boot_or_left_over_from_an_earlier_one_does_not_silence_the_board(rig, status, retained):
    board = rig.board()
    board.boot = "b2"
    board.dial(board.param, 1.0)
    board.send("status", {"online": True, **status}, retained)
    board.event("knob", knob=0, delta=1)
    assert rig.value(board.param) == 1.05


def test_a_board_that_is_cut_off_gets_only_a_few_refusals(rig):
    rig.board()
    rig.turn(*[(TOPICS.board("pi", "predict"), b'{"id": 1}', False)] * 4 * flood.BURST)
    assert len(rig.replies["pi"]) == pytest.approx(flood.BURST + flood.REFUSALS_PER_SECOND, abs=2)
