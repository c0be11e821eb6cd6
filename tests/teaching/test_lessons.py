import re
from pathlib import Path

import pytest

from knobnet_service.features.teaching.lesson_folder import BUILT_IN
from knobnet_service.network import Param
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import NewClass
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.commands.inside import ShowFooled
from knobnet_shared.commands.rooms import SetHints, StartOver, SwitchChallenge
from knobnet_shared.commands.teaching import AnswerLesson, ExplainGradient, SendLesson, StartLesson, TraceCase
from knobnet_shared.commands.workshop import ContinueFrom, Train
from knobnet_shared.errors import KnobnetError
from tests.support.waiting import wait_for
from tests.teaching.following import advised, hint, obey
from tests.teaching.learning import (
    BIAS,
    LINE,
    NEURON,
    PLAIN,
    WEIGHT,
    finished,
    fooling,
    lesson,
    own,
    pass_questions,
    seat,
    write,
)
from tests.teaching.player import MADE_UP
from tests.teaching.training_lessons import WAYS


def test_a_learner_alone_can_walk_the_whole_path(rig):
    rig.give(SetHints("full"))
    board, learner = seat(rig, "Ada")
    stops = rig.feed("lessons")["path"]
    assert len(stops) == len(list(BUILT_IN.iterdir())) >= 10
    path = [stop["id"] for stop in stops if not stop["needs_model"]]
    following = path[0]
    while following:
        rig.give(StartLesson("main", following), learner)
        rig.wait(0.5)
        assert not lesson(rig)["reached"]
        if following == "07-forward-pass":
            rig.give(AnswerLesson("main", 10 * 0.02 + 0.10 + 0.14), learner)
        elif following == "11-backpropagation":
            gradient = rig.give(ExplainGradient("main", Param(0, "weight", (1, 0)), 2))["gradient"]
            assert abs(gradient) > 0.1  # or a guess of 0 would do
            rig.give(AnswerLesson("main", round(gradient, 2)), learner)
        elif following in WAYS:
            WAYS[following](rig, learner)
        elif following == "19-evolution":
            rig.give(Train("main", "play"), learner)
            wait_for(lambda: lesson(rig)["reached"], what="evolution")  # how far a slice gets depends on the computer
        elif following == "21-fool-the-reader":
            rig.give(ShowFooled("main", fooling(rig.give)), learner)
        for _ in range(30):
            rig.wait(0.5)
            if lesson(rig)["reached"]:
                break
            said = hint(rig, board.id)
            board.dial(advised(said), said["target"])
        assert lesson(rig)["reached"], following
        assert (len(lesson(rig)["questions"]), following in finished(rig)["Ada"]) == (1, False)
        pass_questions(rig, learner)
        following = lesson(rig)["next"]
    assert finished(rig) == {"Ada": path}


def test_a_wrong_answer_finishes_nothing_and_the_right_one_is_never_sent(rig):
    rig.give(StartLesson("main", "07-forward-pass"))
    assert rig.give(AnswerLesson("main", 0.58)) == {"right": False, "why": []}
    rig.wait(0.25)
    assert not lesson(rig)["reached"]
    assert "0.44" not in str(rig.feed("rooms/main/lesson"))


def test_the_host_sends_the_class_and_sees_who_has_finished_after_a_restart_too(rig):
    (ada, as_ada), (bo, as_bo) = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(SendLesson("01-neuron", "alone"))
    ada.solve(LINE)
    pass_questions(rig, as_ada)
    rig.restart()
    assert finished(rig) == {"Ada": ["01-neuron"], "Bo": []}
    bo.solve(LINE)
    pass_questions(rig, as_bo)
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
    (board, ada), (_, bo) = seat(rig, "Ada"), seat(rig, "Bo")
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
    pass_questions(rig, ada)
    with pytest.raises(KnobnetError, match="Waiting for Bo"):
        rig.give(StartLesson("main", "02-negation"), ada)
    pass_questions(rig, bo)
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
    assert rig.feed("lessons")["path"][1] == {
        "id": "01b-mine",
        "title": "Zoë’s line",
        "warning": None,
        "needs_model": False,
    }
    rig.give(StartLesson("main", "01b-mine"))
    board = rig.board()
    assert "frozen" in board.tune(BIAS, 1)["error"]
    rig.give(StartLesson("main", None))
    assert board.tune(BIAS, 1)["ok"]
    assert lesson(rig) is None


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("version = 2", "version = 3", "format 3"),
        ("version = 2", "version = 1", "need version = 2"),
        ("right = true, ", "", "questions.1: one of the choices needs right = true"),
        (', why = "That tilts', " }, # ", "questions.1.choices.1: a wrong choice needs a reason"),
        ("solved = true", "", "goal: give at least one of"),
        ("solved = true", "sloved = true", "goal.sloved"),
        ('"board"', '"bord"', "controls.2: Input should be"),
        ("[goal]", "[goal", "line"),
    ],
)
def test_a_broken_file_is_named_and_stops_nothing(rig, old, new, problem):
    write(rig, "mine.toml", NEURON.replace(old, new))
    view = rig.feed("lessons")
    assert len(view["problems"]) == 1
    assert view["problems"][0].startswith("mine.toml is left out: ")
    assert problem in view["problems"][0]
    assert len(view["path"]) == len(list(BUILT_IN.iterdir()))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('challenge = "neuron"', 'challenge = "nueron"', "nueron"),
        ("version = 2", 'version = 2\nfrozen = ["w2.1.1"]', "there is no w2.1.1"),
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
    board = rig.attach("host")
    rig.wait(0.5)
    obey(rig, [board])
    assert not lesson(rig)["reached"]
    rig.give(AnswerLesson("main", rig.give(TraceCase("main", inputs=[1, 1]))["stages"][0]["activations"][0]))
    assert rig.give(AnswerLesson("main", 2, question=1))["right"]
    assert rig.give(AnswerLesson("main", 3, question=2))["right"]
    assert lesson(rig)["afterwards"] == [["p", {}, "Shown at the end."]]
    assert rig.feed("lessons")["host_finished"] == ["03b-or"]


def test_the_closing_question_waits_for_the_goal_and_each_choice_brings_only_its_own_reason(rig):
    board, ada = seat(rig, "Ada")
    rig.give(StartLesson("main", "01-neuron"), ada)
    assert lesson(rig)["questions"] == []
    with pytest.raises(KnobnetError, match="once the goal is reached"):
        rig.give(AnswerLesson("main", 2, 1), ada)
    board.solve(LINE)
    for bad in (AnswerLesson("main", 0, 1), AnswerLesson("main", 1.5, 1), AnswerLesson("main", 2, 1, "02-negation")):
        with pytest.raises(KnobnetError, match=r"Pick one of the 3|no such question"):
            rig.give(bad, ada)
    assert rig.give(AnswerLesson("main", 1, 1), ada) == {
        "right": False,
        "why": [["p", {}, "That tilts the line: one end goes up, and the other goes down."]],
    }
    [question] = lesson(rig)["questions"]
    assert question["choices"] == [[["p", {}, f"Turn the {each}"]] for each in ("weight up", "bias up", "bias down")]
    assert (question.keys(), lesson(rig)["afterwards"]) == ({"number", "text", "choices"}, [])
    assert (own(rig, ada)["question"], finished(rig)) == (1, {"Ada": []})
    assert rig.give(AnswerLesson("main", 2, 1), ada)["right"]
    assert (own(rig, ada)["question"], finished(rig)) == (None, {"Ada": ["01-neuron"]})


@pytest.mark.parametrize("name", ["01-neuron", "plain"])
def test_a_teammate_who_was_away_at_the_finish_reads_what_the_host_does(rig, name):
    write(rig, "plain.toml", PLAIN)
    (ada, as_ada), (bo, as_bo) = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(SendLesson(name, "together"))
    bo.leave()
    ada.solve(LINE)
    pass_questions(rig, as_ada)
    assert own(rig, as_bo)["finished"] == finished(rig)["Bo"] == []
    bo.announce()
    assert own(rig, as_bo)["finished"] == finished(rig)["Bo"] == [name] * (name == "plain")
    pass_questions(rig, as_bo)
    assert own(rig, as_bo)["finished"] == finished(rig)["Bo"] == [name]


def test_a_lesson_of_questions_alone_gives_a_wired_board_no_tick(rig):
    write(rig, "quiz.toml", NEURON.partition("[goal]")[0] + "[[questions]]" + NEURON.partition("[[questions]]")[2])
    rig.board()
    _, ada = seat(rig, "Ada")
    rig.give(SendLesson("quiz", "together"))
    pass_questions(rig, ada)
    assert finished(rig) == {"pi": [], "Ada": ["quiz"]}


def test_starting_over_and_continuing_from_a_move_keep_the_lesson_and_what_it_froze(rig):
    write(rig, "mine.toml", NEURON.replace("version = 2", 'version = 2\nfrozen = ["b1.1"]\ngradients = true'))
    rig.give(StartLesson("main", "mine"))
    start, first = rig.weights(), rig.room().run.id
    rig.board().tune(WEIGHT, 0.5)
    assert rig.give(StartOver("main"))["notices"] == []
    assert (rig.weights(), lesson(rig)["id"], rig.room().hints) == (start, "mine", "direction")
    rig.give(ContinueFrom("main", first, 1))
    assert (rig.value(WEIGHT), lesson(rig)["id"], rig.room().record.frozen_params) == (0.5, "mine", {BIAS})
    rig.give(StartLesson("main", None))
    rig.give(StartOver("main"))
    assert (lesson(rig), rig.room().hints) == (None, "warmer")


def test_with_no_hints_no_lesson_points_to_a_panel_that_is_not_there(rig):
    write(rig, "mine.toml", PLAIN.replace("version = 1", "version = 1\ngradients = true"))
    rig.give(SetHints("off"))
    for name, words in [("10-gradient", "by one step"), ("11-backpropagation", "Forward pass"), ("mine", "too low")]:
        rig.give(StartLesson("main", name))
        text = str(lesson(rig)["text"])
        assert words in text
        assert not re.search("Under Backpropagation|whole range", text)
    rig.give(StartLesson("main", "11-backpropagation"))
    assert "forward" in lesson(rig)["controls"]
    trace = rig.give(TraceCase("main", 2))
    by_hand = (
        2 * (trace["outputs"][0] - 1) * rig.value(Param(1, "weight", (0, 1))) * (trace["stages"][0]["sums"][1] > 0)
    )
    assert rig.give(AnswerLesson("main", by_hand))["right"]


def test_a_lesson_with_an_unknown_challenge_has_a_warning_until_that_is_added(rig):
    write(rig, "01b.toml", NEURON.replace('challenge = "neuron"', 'challenge = "made-up"'))
    rig.give(StartLesson("main", "01-neuron"))
    view = rig.feed("lessons")
    assert view["path"][1]["warning"] == "It cannot be started: there is no challenge 'made-up'."
    assert (len(view["problems"]), lesson(rig)["next"]) == (1, "02-negation")
    rig.library.add_toml("made-up", MADE_UP)
    rig.wait(6.5)
    assert (rig.feed("lessons")["problems"], lesson(rig)["next"]) == ([], "01b")


def test_a_student_picks_a_lesson_while_the_host_looks_into_the_room(rig):
    rig.attach("host")
    _, ada = seat(rig, "Ada")
    rig.give(StartLesson("main", "03-and"), ada)
    assert lesson(rig)["id"] == "03-and"


def test_only_a_first_visit_that_would_disturb_nobody_is_invited(rig):
    rig.attach("host")
    assert own(rig, Actor("host", board="host"))["invited"]
    (_, ada), (bo, _) = seat(rig, "Ada"), seat(rig, "Bo")
    assert not any(each["invited"] for each in rig.feed("rooms/main/lesson")["boards"].values())
    bo.leave()
    assert own(rig, ada)["invited"]
    rig.give(StartLesson("main", "01-neuron"), ada)
    rig.give(SwitchChallenge("main", "xor"))
    assert not own(rig, ada)["invited"]
