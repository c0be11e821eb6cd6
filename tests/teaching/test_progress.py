"""Returning to a lesson, and what is written down about each student."""

import csv
import io

import pytest
from openpyxl import load_workbook

from knobnet_shared.commands.classroom import EraseClass, MergeStudents, NewClass, SendClass, SetHomework
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import StartOver
from knobnet_shared.commands.teaching import (
    AnswerLesson,
    ExportProgress,
    ReportProgress,
    SendLesson,
    ShowWayOut,
    StartLesson,
)
from knobnet_shared.errors import KnobnetError
from tests.teaching.learning import BIAS, LINE, WEIGHT, finished, here, lesson, pass_questions, seat

FIRST, SECOND = "01-neuron", "02-negation"


def pick(rig, student, name, afresh=False):
    student = here(rig, student)
    rig.give(StartLesson(student.room, name, afresh), student)


def go_home(rig, student):
    student = here(rig, student)
    rig.give(SetHomework(True), student)


def state(rig, student):
    room = here(rig, student).room
    return lesson(rig, room)["id"], rig.value(WEIGHT, room)


def report(rig, name=None):
    rig.wait(1.25)
    return {each["name"]: each for each in rig.give(ReportProgress(name))["learners"]}


def test_homework_is_as_it_was_left_after_another_lesson_a_restart_the_host_and_another_class(rig):
    board, ada = seat(rig, "Ada")
    go_home(rig, ada)
    pick(rig, ada, FIRST)
    board.dial(WEIGHT, 1.25)
    pick(rig, ada, SECOND)
    board.dial(WEIGHT, 0.35)
    rig.restart()
    for grouping in ("alone", "together"):
        rig.give(SendClass("or", grouping))
    go_home(rig, ada)
    rig.give(NewClass())
    for name, value in [(FIRST, 1.25), (SECOND, 0.35), (SECOND, 0.35), (FIRST, 1.25)]:
        pick(rig, ada, name)
        assert state(rig, ada) == (name, value)
    assert rig.room(here(rig, ada).room).run.count == 1
    pick(rig, ada, FIRST, afresh=True)
    assert rig.room(here(rig, ada).room).run.count == 0
    board.solve(LINE)
    pass_questions(rig, ada)
    assert (report(rig, "Class 1")["Ada"]["finished"], report(rig)) == ([FIRST], {})


def test_a_student_takes_the_teams_weights_home(rig):
    (board, ada), (_, bo) = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(SendLesson(FIRST, "teams"))
    board.dial(WEIGHT, 1.25)
    go_home(rig, ada)
    assert state(rig, ada) == (FIRST, 1.25)
    rig.give(SendClass("or"))
    go_home(rig, bo)
    pick(rig, bo, FIRST)
    assert state(rig, bo) == (FIRST, 1.25)


def test_a_class_that_is_sent_back_goes_on_but_never_from_somebody_elses_weights(rig):
    rig.give(StartLesson("main", FIRST))
    start = rig.value(WEIGHT)
    rig.attach("host").solve(LINE)
    board, ada = seat(rig, "Ada")
    rig.give(SendLesson(FIRST, "together"))
    assert state(rig, ada) == (FIRST, start)
    board.dial(WEIGHT, 1.25)
    for name in (SECOND, FIRST, FIRST):
        rig.give(SendLesson(name))
    assert state(rig, ada) == (FIRST, 1.25)
    rig.give(SendLesson(FIRST, afresh=True))
    assert state(rig, ada) == (FIRST, start)


def test_a_newcomer_gets_the_lesson_and_earns_the_tick(rig):
    seat(rig, "Ada")
    rig.give(SendLesson(FIRST, "alone"))
    board, late = seat(rig, "Late")
    board.solve(LINE)
    pass_questions(rig, late)
    assert finished(rig) == {"Ada": [], "Late": [FIRST]}


def test_moves_time_hints_and_answers_are_each_students_own_and_end_with_the_tick(rig):
    (ada, as_ada), (bo, _) = seat(rig, "Ada"), seat(rig, "Bo")
    rig.give(SendLesson(FIRST, "together"))
    for move in range(12):
        ada.dial(WEIGHT, -2 - move % 2)
        rig.wait(2)
    rig.give(ShowWayOut("main"), as_ada)
    bo.leave()
    rig.wait(1000, step=10)
    ada.dial(BIAS, 0)
    rig.give(StartOver("main"))
    rig.restart()
    bo.leave()
    ada.solve(LINE)
    for choice in (3, 1, 2, 1):
        rig.give(AnswerLesson("main", choice, 1), as_ada)
    ada.dial(WEIGHT, 0)
    rig.wait(60, step=1)
    works = {name: each["work"][FIRST] for name, each in report(rig).items()}
    answer = {"question": 1, "first": "Turn the bias down", "right": False, "tries": 3, "passed": True}
    seconds = pytest.approx(24 + 120, abs=4)
    assert works["Ada"] == {"moves": 15, "seconds": seconds, "hints": 1, "coach": "full", "answers": [answer]}
    assert works["Bo"] == {"moves": 0, "seconds": pytest.approx(24, abs=2), "hints": 1, "coach": "off", "answers": []}


def test_the_chart_counts_first_answers(rig):
    students = [seat(rig, name) for name in "ABCD"]
    rig.give(SendLesson(FIRST, "together"))
    students[0][0].solve(LINE)
    assert rig.feed("lessons")["questions"] == []
    for (_, student), choice in zip(students, (1, 2, 1), strict=False):
        rig.give(AnswerLesson("main", choice, 1), student)
        pass_questions(rig, student)
    [chart] = rig.feed("lessons")["questions"]
    assert [(bar["count"], bar["right"]) for bar in chart["bars"]] == [(2, False), (1, True), (0, False)]


def test_the_downloads_have_ticks_points_and_details_and_names_stay_text(rig):
    (board, student), _ = seat(rig, "=1+1"), seat(rig, "مريم")
    rig.give(SendLesson(FIRST, "alone"))
    board.solve(LINE)
    pass_questions(rig, student)
    contest = rig.give(CreateContest("@Cup", ("xor",), ("red", "blue"), 5, deal=True))["contest"]
    rig.give(RunContest(contest, "start"))
    rig.wait(7)
    board.solve()
    rig.give(RunContest(contest, "stop"))
    points = report(rig)["=1+1"]["points"][0]
    rig.give(ExportProgress("csv"))
    rows = list(csv.DictReader(rig.file.decode("utf-8-sig").splitlines()))
    columns = ["Student", "1. A neuron", "2. Negation", "1. A neuron: moves", "1. A neuron: first answers"]
    assert [[row[column] for column in columns] for row in rows] == [
        ["'=1+1", "finished", "", "2", "Turn the weight up"],
        ["مريم", "begun", "", "0", ""],
    ]
    assert int(rows[0]["Points: @Cup"]) == points > 0
    rig.give(ExportProgress("xlsx"))
    book = load_workbook(io.BytesIO(rig.file))
    assert [cell.value for cell in book["Progress"][1]] == list(rows[0])
    assert [(sheet["A2"].value, sheet["A2"].data_type) for sheet in book] == [("=1+1", "s")] * 2
    assert [cell.value for cell in book["Answers"][2]][3:] == ["Turn the weight up", False, 2, True]
    with pytest.raises(KnobnetError, match="no class '7b'"):
        rig.give(ExportProgress("csv", "7b"))


def test_twins_add_up_and_an_erased_class_leaves_no_answer(rig):
    (first, amira), (second, twin) = seat(rig, "Amira"), seat(rig, "Amira")
    rig.give(SendLesson(FIRST, "alone"))
    first.dial(WEIGHT, 1)
    second.solve(LINE)
    pass_questions(rig, twin)
    rig.wait(1.25)
    rig.give(MergeStudents(amira.board, twin.board))
    rig.restart()
    [merged] = report(rig).values()
    assert (merged["name"], merged["finished"], merged["work"][FIRST]["moves"]) == ("Amira", [FIRST], 3)
    rig.give(EraseClass("Class 1"))
    rig.wait(1.25)
    assert not [file for file in rig.data.root.glob("knobnet.db*") if b"Turn the weight" in file.read_bytes()]
