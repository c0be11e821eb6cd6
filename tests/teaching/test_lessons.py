from pathlib import Path

import pytest

from knobnet_service.features.teaching.lesson import BUILT_IN
from knobnet_service.network import Param
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import NewClass, TakeSeat
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import AnswerLesson, ExplainGradient, SendLesson, StartLesson, TraceCase
from knobnet_shared.errors import KnobnetError
from tests.teaching.following import advised, hint, obey

WEIGHT, BIAS = Param(0, "weight", (0, 0)), Param(0, "bias", (0,))
LINE = {WEIGHT: 2, BIAS: -1}
NEURON = (BUILT_IN / "01-neuron.toml").read_text("utf-8")


def lesson(rig, room="main"):
    return rig.feed(f"rooms/{room}/lesson")["lesson"]


def seat(rig, name):
    taken = rig.give(TakeSeat(name, "main"))
    return rig.attach(taken["board"]), Actor("player", "main", board=taken["board"])


def finished(rig):
    return {learner["name"]: learner["finished"] for learner in rig.feed("lessons")["learners"]}


def write(rig, name, text, encoding="utf-8"):
    rig.data.lessons.mkdir(exist_ok=True)
    (rig.data.lessons / name).write_text(text, encoding)
    rig.wait(3.25)


def test_a_learner_alone_can_walk_the_whole_path(rig):
    rig.give(SetHints("full"))
    board, learner = seat(rig, "Ada")
    path = [entry["id"] for entry in rig.feed("lessons")["path"]]
    assert len(path) == len(list(BUILT_IN.iterdir())) >= 10
    following = path[0]
    while following:
        rig.give(StartLesson("main", following), learner)
        rig.wait(0.5)
        assert not lesson(rig)["done"]
        if following == "07-forward-pass":
            rig.give(AnswerLesson("main", 10 * 0.02 + 0.10 + 0.14), learner)
        elif following == "11-backpropagation":
            gradient = rig.give(ExplainGradient("main", Param(0, "weight", (1, 0)), 2))["gradient"]
            assert abs(gradient) > 0.1  # or a guess of 0 would do
            rig.give(AnswerLesson("main", round(gradient, 2)), learner)
        for _ in range(30):
            rig.wait(0.5)
            if lesson(rig)["done"]:
                break
            said = hint(rig, board.id)
            board.dial(advised(said), said["target"])
        assert lesson(rig)["done"], following
        following = lesson(rig)["next"]
    assert finished(rig) == {"Ada": path}


def test_a_wrong_answer_finishes_nothing_and_the_right_one_is_never_sent(rig):
    rig.give(StartLesson("main", "07-forward-pass"))
    assert rig.give(AnswerLesson("main", 0.58)) == {"right": False}
    rig.wait(0.25)
    assert not lesson(rig)["done"]
    assert "0.44" not in str(rig.feed("rooms/main/lesson"))


def test_the_host_sends_the_class_and_sees_who_has_finished_after_a_restart_too(rig):
    (ada, _), (bo, _) = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(SendLesson("01-neuron", "alone"))
    ada.solve(LINE)
    rig.wait(0.25)
    rig.restart()
    assert finished(rig) == {"Ada": ["01-neuron"], "Bo": []}
    bo.solve(LINE)
    rig.wait(0.25)
    rig.give(SendLesson("02-negation", "together"))
    assert finished(rig) == {"Ada": ["01-neuron"], "Bo": ["01-neuron"]}
    assert lesson(rig)["title"] == "Negation"


def test_a_new_class_starts_with_nothing_finished(rig):
    board = rig.board()
    rig.give(SendLesson("01-neuron"))
    board.solve(LINE)
    rig.wait(0.25)
    assert finished(rig) == {"pi": ["01-neuron"]}
    rig.give(NewClass())
    rig.restart()
    assert (finished(rig), lesson(rig)) == ({"pi": []}, None)


def test_a_player_with_company_can_only_go_on_from_a_finished_lesson(rig):
    (board, ada), _ = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(StartLesson("main", "01-neuron"))
    for wish in ("02-negation", None):
        with pytest.raises(KnobnetError, match="You share this room"):
            rig.give(StartLesson("main", wish), ada)
    board.solve(LINE)
    rig.wait(0.25)
    with pytest.raises(KnobnetError, match="You share this room"):
        rig.give(StartLesson("main", "06-xor"), ada)
    with pytest.raises(KnobnetError, match="does not allow"):
        rig.give(StartLesson("main", "02-negation"), Actor("viewer", "main"))
    rig.give(StartLesson("main", "02-negation"), ada)
    assert lesson(rig)["id"] == "02-negation"


def test_a_team_in_a_contest_cannot_start_a_lesson(rig):
    rig.give(CreateContest("Cup", ("xor",), ("red", "blue"), 5))
    for command in (StartLesson("red", "01-neuron"), SendLesson("01-neuron")):
        with pytest.raises(KnobnetError, match="contest"):
            rig.give(command)


@pytest.mark.parametrize(("level", "during"), [("off", "off"), ("warmer", "direction"), ("full", "full")])
def test_a_lesson_on_gradients_shows_them_while_it_lasts_unless_hints_are_off(rig, level, during):
    rig.give(SetHints(level))
    rig.give(StartLesson("main", "10-gradient"))
    assert rig.room().hints == during
    rig.give(SwitchChallenge("main", "neuron"))
    rig.wait(0.25)
    assert (rig.room().hints, lesson(rig)) == (level, None)


def test_a_teachers_copy_joins_the_path_and_can_freeze_parameters(rig):
    copy = NEURON.replace('"A neuron"', '"Zoë’s line"\nfrozen = ["B1.1"]').replace("\n", "\r\n")
    write(rig, "01b-mine.TOML", copy, "utf-8-sig")
    assert rig.feed("lessons")["path"][1] == {"id": "01b-mine", "title": "Zoë’s line"}
    rig.give(StartLesson("main", "01b-mine"))
    board = rig.board()
    assert "frozen" in board.tune(BIAS, 1)["error"]
    rig.give(StartLesson("main", None))
    assert board.tune(BIAS, 1)["ok"]
    assert lesson(rig) is None


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("version = 1", "version = 2", "format 2"),
        ("solved = true", "", "goal: give at least one of"),
        ("solved = true", "sloved = true", "goal.sloved"),
        ('"board"', '"bord"', "controls: Input should be"),
        ("[goal]", "[goal", "line"),
    ],
)
def test_a_broken_file_is_named_and_stops_nothing(rig, old, new, problem):
    write(rig, "mine.toml", NEURON.replace(old, new))
    view = rig.feed("lessons")
    assert len(view["problems"]) == 1
    assert view["problems"][0].startswith("mine.toml: ")
    assert problem in view["problems"][0]
    assert len(view["path"]) == len(list(BUILT_IN.iterdir()))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('challenge = "neuron"', 'challenge = "nueron"', "nueron"),
        ("version = 1", 'version = 1\nfrozen = ["w2.1.1"]', "there is no w2.1.1"),
        ("solved = true", 'question = { text = "?", value_of = "z1.2" }', "there is no z1.2"),
    ],
)
def test_a_lesson_that_does_not_fit_its_challenge_changes_nothing(rig, old, new, problem):
    write(rig, "mine.toml", NEURON.replace(old, new))
    with pytest.raises(KnobnetError, match=problem):
        rig.give(SendLesson("mine"))
    assert rig.room().run.task.name == "xor"


def test_the_manuals_example_can_be_finished(rig):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    write(rig, "03b-or.toml", manual.partition("```toml\n")[2].partition("```")[0])
    rig.give(SetHints("full"))
    rig.give(StartLesson("main", "03b-or"))
    board = rig.board()
    rig.wait(0.5)
    obey(rig, [board])
    assert not lesson(rig)["done"]
    rig.give(AnswerLesson("main", rig.give(TraceCase("main", inputs=[1, 1]))["stages"][0]["activations"][0]))
    rig.wait(0.25)
    assert lesson(rig)["afterwards"] == "Shown once the goal is reached."
