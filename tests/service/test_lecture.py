"""What keeps a hall quick: patches, a share of the Wi-Fi for each feed, and an order in which things thin out."""

import json
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from pydantic_core import to_json

from knobnet_service.features.teaching import coach, curves
from knobnet_service.rooms.views.frame import MOST_MEMBERS
from knobnet_service.service import feeds
from knobnet_service.service.patches import patch_between
from knobnet_shared.batches import SeatMessage, Update, batched
from knobnet_shared.commands.classroom import SendClass, TakeSeat, Watch
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.feeds import FOR_HOST
from knobnet_shared.limits import LARGE_BYTES
from knobnet_shared.messages import Param
from tests.service.rig import TOPICS
from tests.support.patches import patched
from tests.teaching.following import curve_of, hint

FRAME, PICTURES = "rooms/main/frame", "rooms/main/pictures/output"
FIRST, SECOND = Param(0, "weight", (0, 0)), Param(0, "weight", (0, 1))
# With few keys and values, so that two of them have much in common.
JSON_VALUES = some.recursive(
    some.sampled_from([None, 2, 2.5, "a"]),
    lambda inner: some.lists(inner, max_size=5) | some.dictionaries(some.sampled_from("ab0"), inner),
    max_leaves=12,
)


def listen(rig):
    """The updates that go out from now on."""
    heard = []

    def note(message):
        if message.topic == TOPICS.feed("updates"):
            heard.extend(map(Update.of, message.payload.splitlines()))

    rig.drops = note
    return heard


def seats(rig, count):
    ids = []
    for number in range(count):
        request = rig.send(TakeSeat(f"Student {number}"))
        rig.wait(0.05)
        ids.append(rig.result(request)["board"])
    return [rig.attach(board, knobs=["encoder"] * 3, layout="screen") for board in ids]


def drag(rig, boards, seconds):
    for beat in range(20 * seconds):
        for board in boards:
            board.event("knob", knob=0, delta=1 if beat % 40 < 20 else -1, held=True)
            rig.wait(0.05 / len(boards))


def counting(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or real(*args))
    return calls


@settings(derandomize=True, max_examples=300, deadline=None)
@given(JSON_VALUES, JSON_VALUES)
def test_a_patch_makes_the_new_view_of_the_old(old, new):
    made = patched(old, json.loads(to_json(patch_between(old, new)))) if old != new else old
    assert json.dumps(made, sort_keys=True) == json.dumps(new, sort_keys=True)


@given(some.lists(some.integers(1, LARGE_BYTES + 10), max_size=12))
@settings(derandomize=True, max_examples=30, deadline=None)
def test_batches_keep_every_line_and_only_a_lone_one_is_large(sizes):
    lines = [b"x" * size for size in sizes]
    batches = list(batched(lines))
    assert [line for batch in batches for line in batch.splitlines()] == lines
    assert all(len(batch) <= LARGE_BYTES or b"\n" not in batch for batch in batches)


def test_a_turn_sends_what_has_changed_and_each_patch_names_the_one_before(rig):
    board, heard = rig.board(), listen(rig)
    rig.feed(FRAME)
    for value in (1.0, 2.0):
        board.tune(FIRST, value)
        rig.wait(0.25)
    first, *patches = heard
    assert [update.base for update in patches] == [update.version for update in heard[:-1]]
    assert [(update.whole, json.loads(update.patch)["weights"]) for update in patches] == [
        (b"", {"0": [1.0]}),
        (b"", {"0": [2.0]}),
    ]
    assert dict(rig.feeds[FRAME]) == rig.feed(FRAME) != json.loads(first.whole)


def test_the_seats_events_come_in_one_message_and_their_lcds_leave_in_one(rig):
    boards, sent = seats(rig, 3), []
    before = rig.weights()
    rig.drops = sent.append
    turn = b'{"boot":"b1","seq":1,"knob":0,"delta":1}'
    lines = [SeatMessage(board.id, "knob", turn).line() for board in boards]
    rig.turn((TOPICS.seats, b"\n".join([SeatMessage("nobody", "knob", b"{").line(), *lines]), False))
    assert rig.weights()[:4] == pytest.approx([*(value + 0.05 for value in before[:3]), before[3]])
    assert [len(each.payload.splitlines()) for each in sent if each.topic == TOPICS.feed("seats")] == [3]
    assert not [each for each in sent if "/boards/" in each.topic]


@pytest.mark.parametrize(("challenge", "pictures"), [("circle", "output"), ("spirals", "all"), ("digits", "all")])
def test_a_team_that_never_rests_keeps_within_its_share_of_the_wifi_and_still_sees_movement(
    rig, monkeypatch, challenge, pictures
):
    monkeypatch.setattr(coach.Coach, "_study_next", lambda self: None)  # a study is slow, and sends nothing here
    rig.give(SwitchChallenge("main", challenge))
    rig.give(SetHints("direction"))
    boards = seats(rig, 4)
    names = ["frame", "history", "metrics", "lesson", f"pictures/{pictures}", "curve/0", f"coach/{boards[0].id}"]
    rig.give(Watch(tuple(f"rooms/main/{name}" for name in names)))
    drag(rig, boards[:2], 3)
    heard, seconds = listen(rig), 2
    drag(rig, boards[:2], seconds)
    assert sum(len(update.patch) for update in heard) / seconds < 24_000  # and 6 kB for LCDs and envelopes
    moving = FRAME if challenge == "digits" else f"rooms/main/pictures/{pictures}"
    assert sum(update.feed == moving for update in heard) / seconds >= 4


def test_the_hosts_copy_of_a_feed_is_not_held_back(rig):
    rig.give(SwitchChallenge("main", "circle"))
    boards = seats(rig, 1)
    rig.give(Watch((PICTURES, PICTURES + FOR_HOST)))
    heard = listen(rig)
    drag(rig, boards, 5)
    counts = [sum(update.feed == feed for update in heard) for feed in (PICTURES, PICTURES + FOR_HOST)]
    assert counts[0] < 70 < 100 <= counts[1]


def test_light_pictures_get_sharp_again_at_rest(rig):
    board = rig.board()
    rig.feed(PICTURES)
    board.tune(FIRST, 2.0)
    sizes = []
    for seconds in (0.25, 3):
        rig.wait(seconds)
        sizes.append(len(b64decode(rig.feeds[PICTURES]["layers"][-1]["data"])))
    assert sizes == [30 * 30, 48 * 48]


def test_with_no_time_to_spare_pictures_wait_and_then_frames_but_never_a_knob(rig, monkeypatch):
    board = rig.board()
    rig.give(Watch((FRAME, PICTURES)))
    rig.wait(0.25)
    heard = listen(rig)
    rig.clock.each_look = 1
    monkeypatch.setattr(feeds, "_THIN_SECONDS", 0)
    for seconds, value, sent in ((1.5, 1.0, {FRAME}), (0, 2.0, set())):
        monkeypatch.setattr(feeds, "_PASS_SECONDS", seconds)
        heard.clear()
        board.dial(FIRST, value)
        rig.wait(0.1)
        assert (board.lcd["value"], {update.feed for update in heard}) == (value, sent)


def test_a_crowds_frame_lists_a_few_and_whoever_is_turning(rig):
    boards = seats(rig, MOST_MEMBERS + 5)
    boards[-1].event("knob", knob=0, delta=1, held=True)
    frame = rig.feed(FRAME)
    assert frame["online"] == len(boards) > 2 * len(frame["members"])
    assert [member["id"] for member in frame["members"] if member["holding"]] == [boards[-1].id]


def test_a_curve_is_worked_out_again_only_when_another_weight_has_changed(rig, monkeypatch):
    rig.give(SetHints("direction"))
    board, jobs = rig.board(), counting(monkeypatch, curves, "sweep_all")
    first = curve_of(rig, FIRST)
    jobs.clear()
    board.tune(FIRST, 2.0)
    assert (curve_of(rig, FIRST)["losses"], jobs) == (first["losses"], [])
    board.tune(SECOND, 2.0)
    assert curve_of(rig, FIRST)["losses"] != first["losses"]
    assert len(jobs) == 1


def test_a_simple_hint_does_not_wait_for_the_plan(rig, monkeypatch):
    monkeypatch.setattr(coach.Coach, "_study_next", lambda self: None)
    rig.give(SwitchChallenge("main", "neuron"))
    rig.give(SetHints("full"))
    board = rig.board()
    board.tune(FIRST, -3.0)
    rig.wait(0.5)
    assert (hint(rig)["sign"], hint(rig)["target"], "turn up" in board.text) == ("up", None, True)


def test_rooms_that_start_alike_share_one_plan(rig, monkeypatch):
    boards, studies = seats(rig, 5), counting(monkeypatch, coach, "study")
    rig.give(SendClass("xor", "alone"))
    rig.give(SetHints("full"))
    rig.wait(1)
    hints = [rig.feed(f"rooms/{rig.core.boards.get(board.id).room.id}/coach/{board.id}")["hint"] for board in boards]
    assert len(studies) == 1
    assert all(said["target"] is not None for said in hints)
