"""Rooms on the tiny model, with the real worker."""

import json
import multiprocessing
import shutil

import pytest

from knobnet_service.features.language.model_keeper import IDLE_SECONDS
from knobnet_service.tasks.language.puzzle import caption
from knobnet_service.tasks.language.reader import Question, Reader
from knobnet_service.tasks.language.worker import WORKER
from knobnet_shared import feeds
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import SetPermits, Watch
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.language import FetchLanguageModel, MuteHead, ReadText, ShowText, WriteOn
from knobnet_shared.commands.rooms import FreezeParams, MakeRoom, PredictRoom, SwitchChallenge, Undo
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import BuildNetwork, ExportRoom, ReplayMove, RestoreSnapshot, SaveSnapshot
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.language.support import HEAD, assert_same_words, gains, reference
from tests.service.phones import Phone
from tests.support.waiting import wait_for

OWN = "The keys to the cabinet"
VIEWER = Actor("viewer", "main")
PUZZLE = """version = 2
title = "Mine"
[[language.prompts]]
text = "{text}"
word = "{word}"
{bounds}
"""


@pytest.fixture
def talking(rig, hub_files):
    rig.library.fetch("language", hub_files)
    rig.give(SwitchChallenge("main", "language"))
    return rig


@pytest.fixture(scope="module")
def expected(tiny_model):
    reader = Reader(tiny_model)
    return lambda text, *changes: reader.answer([Question(text, gains(changes))])[0].insight.reading.words


def words(rig, room="main"):
    return rig.feed(f"rooms/{room}/words")["aims"][0]["reading"]["words"]


def allow(rig, allowed=True):
    rig.give(SetPermits(("talk",) * allowed, among=("talk",)))
    rig.wait(0.5)


def test_a_board_tunes_gains_and_predicts_as_the_protocol_says(talking):
    board, case = talking.board(), reference("tiny.json")[1]
    assert talking.weights() == [1] * 72
    for block, row in enumerate(case["gains"]):
        for head in (head for head, value in enumerate(row) if value != 1):
            assert board.tune(Param(block, "weight", (head,)), row[head])["ok"]
    reply = board.ask("predict", text=case["text"])
    assert len(reply["tokens"]) >= 5
    assert_same_words(reply["tokens"], case["tokens"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"text": ""}, "from 1 to"), ({"text": "a" * 2001}, "2,000"), ({"text": 7}, "text"), ({"inputs": [[1]]}, "text")],
)
def test_a_bad_predict_gets_its_cause(talking, fields, cause):
    assert cause in talking.board().ask("predict", **fields)["error"]


def test_a_turn_reaches_feed_and_lcd_and_is_undone_replayed_and_kept(talking, expected):
    rig, board = talking, talking.board(knobs=["encoder"] * 3, layout="classic")
    start, turned = expected("Once upon a"), expected("Once upon a", (3, 2, 3))
    assert start != turned
    board.dial(HEAD, 3)
    rig.wait(1.5)
    assert_same_words(words(rig), turned)
    assert caption(turned[0])[0] in board.text
    rig.give(SaveSnapshot("main", "loud"))
    board.press("action", "long")
    assert_same_words(words(rig), start)
    run = rig.room().run.id
    assert_same_words(rig.give(ReplayMove("main", run, 1))["words"]["aims"][0]["reading"]["words"], turned)
    assert_same_words(
        rig.give(ReadText("main", text=OWN, moment=(run, 1)))["reading"]["words"], expected(OWN, (3, 2, 3))
    )
    rig.give(RestoreSnapshot("main", rig.feed("rooms/main/snapshots")["snapshots"][0]["id"]))
    rig.restart()
    assert_same_words(words(rig), turned)


def test_rooms_that_turn_together_share_a_pass_and_keep_other_tasks_waiting_for_nothing(talking, expected):
    rig = talking
    boards = [rig.board(f"pi{n}", rig.give(MakeRoom(f"team{n}"))["room"]) for n in range(4)]
    other = rig.board("other", rig.give(MakeRoom("digits", "digits-cnn"))["room"])
    rig.jobs.held = []
    for number, board in enumerate(boards):
        board.send("tune", {"id": "t", "layer": number, "kind": "weight", "index": [0], "value": 0})
    (first,), rig.jobs.held = rig.jobs.held, None
    assert other.tune(other.param, 0.5)["ok"]
    rig.jobs.held = []
    first()
    rig.turn()
    assert len(rig.jobs.held) == 1  # for the other three
    rig.jobs.let_go()
    for number in range(4):
        assert_same_words(words(rig, f"team{number}"), expected("Once upon a", (number, 0, 0)))


def test_guests_get_no_text_of_their_own_by_any_path_until_the_host_allows_it(talking):
    rig, phone = talking, Phone.join(talking, "Ada")
    commands = [ReadText("main", text=OWN), ReadText("main", text=OWN, moment=(rig.room().run.id, 0)), WriteOn("main")]
    attempts = [(command, guest) for command in commands for guest in (phone.actor, VIEWER)]
    attempts.append((ShowText("main", text=OWN), phone.actor))
    for allowed in (False, True, False):
        allow(rig, allowed)
        assert phone.hands.ask("predict", text=OWN)["ok"] is allowed
        for command, guest in attempts:
            request = rig.send(command, guest)
            assert rig.answers[request][0].get("kind") == (None if allowed else "forbidden")
        assert rig.give(ReadText("main", head=HEAD, blocks=True), VIEWER)["attention"]
        assert all(rig.give(command, Actor("host")) for command in commands)
    with pytest.raises(KnobnetError, match="does not allow"):
        rig.give(SetPermits(("talk",), among=("talk",)), phone.actor)


def test_the_hosts_text_reaches_wired_boards_and_no_seat_or_feed(talking, expected):
    rig, phone, board = talking, Phone.join(talking, "Ada"), talking.board()
    rig.give(Watch(tuple(feed.of("main") for feed in (feeds.WORDS, feeds.FRAME, feeds.LAYOUT))))
    rig.give(ShowText("main", text=OWN), Actor("host"))
    board.tune(HEAD, 0)
    rig.wait(0.5)
    own, usual = (caption(expected(text, (3, 2, 0))[0])[0] for text in (OWN, "Once upon a"))
    assert own != usual
    assert (own in board.text, usual in phone.hands.text) == (True, True)
    assert "cabinet" not in json.dumps([rig.feeds, rig.give(ReplayMove("main", rig.room().run.id, 1))])


def test_a_seats_lcd_leaves_its_own_text_when_the_permit_is_taken_back(talking, expected):
    rig, phone = talking, Phone.join(talking, "Ada")
    allow(rig)
    phone.hands.ask("predict", text=OWN, show=True)
    assert caption(expected(OWN)[0])[0] in phone.hands.text
    allow(rig, False)
    assert caption(expected("Once upon a")[0])[0] in phone.hands.text


def test_writing_on_at_temperature_0_takes_the_likeliest_token_up_to_the_limit(talking, expected):
    steps = [talking.give(WriteOn("main", temperature=0))]
    while not steps[-1]["ended"]:
        steps.append(talking.give(WriteOn("main", written=steps[-1]["written"], temperature=0)))
    assert steps[0]["text"] == expected("Once upon a")[0][0]
    assert [len(step["written"]) for step in steps] == list(range(1, 41))
    for bad in (WriteOn("main", written=steps[-1]["written"]), WriteOn("main", temperature=-1), WriteOn("main", 1)):
        with pytest.raises(KnobnetError, match=r"up to 40|from 0 to 2|prompts 0 to 0"):
            talking.give(bad)


def test_muting_is_one_move_that_the_gate_judges(talking):
    rig, phone = talking, Phone.join(talking, "Ada")
    rig.give(MuteHead("main", HEAD), phone.actor)
    assert (rig.value(HEAD), phone.hands.param) == (0, HEAD)
    rig.give(MuteHead("main", HEAD, muted=False), phone.actor)
    rig.give(Undo("main"), phone.actor)
    assert rig.value(HEAD) == 0
    rig.give(FreezeParams("main", layers=(3,)))
    with pytest.raises(KnobnetError, match="frozen"):
        rig.give(MuteHead("main", HEAD, muted=False), phone.actor)


def test_a_puzzle_of_ones_own_is_won_in_a_contest_by_muting(talking, expected):
    rig, before = talking, expected("Once upon a")
    word, chance = next((word, chance) for word, chance in before if word.isascii() and word.strip().isalnum())
    after = dict(expected("Once upon a", (3, 2, 0)))[word]
    bounds = f"{'at_least' if after > chance else 'at_most'} = {(chance + after) / 2}"
    rig.library.add_toml("mine", PUZZLE.format(text="Once upon a", word=word, bounds=bounds))
    contest = rig.give(CreateContest("cup", ["mine"], ("red", "blue"), 5))["contest"]
    board = rig.board("pi", "blue")
    rig.give(RunContest(contest, "start"))
    rig.wait(6)
    rig.give(MuteHead("blue", HEAD), Actor("player", "blue", board=board.id))
    rig.wait(0.5)
    assert "%" in board.text
    assert "solved" in board.text
    rig.give(RunContest(contest, "stop"))
    standings = rig.feed(f"contests/{contest}")["standings"]
    assert [(each["team"], each["solved"]) for each in standings] == [("blue", True), ("red", False)]


@pytest.mark.parametrize(
    ("text", "bounds", "cause"),
    [
        ("a", "", "give at_least"),
        ("a", "at_least = 0.5\nat_most = 0.2", "the lower"),
        ("é" * 129, "at_most = 0.1", "256"),
    ],
)
def test_a_puzzle_that_cannot_work_is_refused(talking, text, bounds, cause):
    with pytest.raises(KnobnetError, match=cause):
        talking.library.add_toml("mine", PUZZLE.format(text=text, word="b", bounds=bounds))


@pytest.mark.parametrize("command", [PredictRoom("main", [[1] * 12]), ExportRoom("main"), BuildNetwork("main", [2])])
def test_what_needs_an_ordinary_network_is_refused(talking, command):
    with pytest.raises(KnobnetError, match="The next word"):
        talking.give(command)


def test_a_room_waits_for_a_missing_model_and_goes_on_once_the_page_has_fetched_it(talking, hub_files, expected):
    rig, board = talking, talking.board()
    loss = board.tune(HEAD, 0)["loss"]
    shutil.rmtree(rig.data.models)
    rig.restart()
    assert (rig.value(HEAD), rig.room().run.score.loss) == (0, loss)
    assert rig.core.directory().rooms["main"].file == "same"
    assert "not on this computer" in rig.feed("rooms/main/words")["problem"]
    assert "not on this computer" in board.tune(HEAD, 1)["error"]
    assert "not on this computer" in board.ask("predict", text=OWN)["error"]
    rig.give(FetchLanguageModel("nowhere"))
    assert "no folder nowhere" in rig.feed("language")["problem"]
    rig.give(FetchLanguageModel(str(hub_files)))
    rig.wait(1)
    assert rig.feed("language") == {"ready": True, "step": None, "share": 0, "problem": None}
    assert_same_words(words(rig), expected("Once upon a", (3, 2, 0)))
    assert board.tune(HEAD, 1)["loss"] != loss


def test_the_worker_comes_back_after_a_crash_and_ends_when_no_room_needs_it(rig, hub_files):
    WORKER.stop()
    others = set(multiprocessing.active_children())
    rig.library.fetch("language", hub_files)
    rig.give(SwitchChallenge("main", "language"))
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    assert rig.board().ask("predict", text=OWN)["ok"]
    (worker,) = set(multiprocessing.active_children()) - others - {worker}
    rig.give(SwitchChallenge("main", "xor"))
    rig.wait(IDLE_SECONDS + 2, step=1)
    wait_for(lambda: not worker.is_alive(), what="the worker's end")


def test_the_lessons_wait_quietly_for_the_model(rig, hub_files):
    def stops():
        return [stop for stop in rig.feed("lessons")["path"] if stop["id"] in ("22-next-word", "23-attention")]

    assert [stop["needs_model"] for stop in stops()] == [True, True]
    assert rig.feed("lessons")["problems"] == []
    with pytest.raises(KnobnetError) as refusal:
        rig.give(StartLesson("main", "22-next-word"))
    assert refusal.value.kind == "unfetched"
    rig.give(FetchLanguageModel(str(hub_files)))
    rig.wait(4)
    assert [stop["warning"] for stop in stops()] == [None, None]
    for stop in stops():
        rig.give(StartLesson("main", stop["id"]))
        assert rig.feed("rooms/main/lesson")["lesson"]["id"] == stop["id"]
