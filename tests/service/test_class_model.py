"""A random term. After each event, the phones, the host's board and the exports agree with the model and each other."""

import csv
import io

import pytest
from openpyxl import load_workbook

from knobnet_shared.access import may_watch
from knobnet_shared.commands.contests import ContestResults, ExportResults
from knobnet_shared.commands.teaching import ExportProgress, ReportProgress
from tests.service.term import LESSONS, PLAYING, Term

SEEDS, STEPS = range(4), 120


def rows(rig, export):
    rig.give(export)
    return list(csv.DictReader(io.StringIO(rig.file.decode("utf-8-sig"))))


def check_seats(term):
    directory = term.directory
    listed = {board: (each.name, directory.classes[each.classroom]) for board, each in directory.students.items()}
    assert listed == {person.board: (person.name, group.name) for group in term.groups for person in group.people}
    assert directory.classes[directory.classroom] == term.present.name
    assert not any(phone.id for phone in term.ended_phones)
    for person in term.people:
        assert {phone.id for phone in person.phones} <= {person.board}
        assert not person.phones or person.phones[0].code == person.code
    names = {person.board: person.name for person in term.people}
    assert all(room.name == names[room.owner] for room in directory.rooms.values() if room.owner)


def check_places(term):
    """Whoever has come is where the class is, on their own by choice, or waiting for a round to end."""
    contest = term.contest
    for person in (person for person in term.people if person.phones):
        phone = person.phones[-1]
        room = term.directory.rooms.get(phone.room)
        assert room is None or may_watch(phone.actor, room.id, term.directory)
        if person not in term.present.people:
            assert room is None or room.owner == person.board
        elif room is None:
            assert phone.student.waiting
            assert contest.phase in PLAYING
        elif person.strayed and room.owner == person.board:
            assert phone.student.homework or not contest
        else:
            assert (room.challenge, term.lesson_in(room.id)) in term.present.doing
            assert not contest or room.id in contest.teams


def check_phones_against_the_board(term):
    rig = term.rig
    learners = {each["name"]: each for each in rig.feed("lessons")["learners"]}
    overview = {each["id"]: each for each in rig.feed("overview")["rooms"]}
    online = [person for person in term.present.people if person.online and person.phones[-1].room]
    assert sorted(name for room in overview.values() for name in room["members"]) == sorted(p.name for p in online)
    assert {name for name, learner in learners.items() if learner["online"]} == {person.name for person in online}
    for person in (person for person in term.people if person.online and person.phones[-1].room):
        phone = person.phones[-1]
        frame, page = rig.feed(f"rooms/{phone.room}/frame"), rig.feed(f"rooms/{phone.room}/lesson")
        assert page["boards"][person.board]["finished"] == sorted(person.finished)
        assert phone.hands.lcd["loss"] == pytest.approx(frame["loss"])
        if person in online:
            shown, learner = overview[phone.room], learners[person.name]
            assert (person.name in shown["members"], shown["loss"]) == (True, frame["loss"])
            assert (learner["room"], learner["lesson"]) == (shown["name"], (page["lesson"] or {}).get("id"))


def check_results(term, final):
    """`final` has each finished contest as it was first seen, and gets those that have finished since."""
    rig = term.rig
    for name in term.present.contests:
        shown = rig.feed(f"contests/{rig.give(ContestResults(name))['id']}")
        view = rig.give(ContestResults(name))  # now, since a feed takes time
        tables = {"all": view["standings"]} | {str(n): each["standings"] for n, each in enumerate(view["rounds"], 1)}
        placed = [(n, each["team"], each["rank"], each["points"]) for n, table in tables.items() for each in table]
        exported = rows(rig, ExportResults(name))
        assert [(row["round"], row["team"], int(row["rank"]), int(row["points"])) for row in exported] == placed
        assert [(each["team"], each["rank"], each["points"]) for each in shown["standings"]] == [
            each[1:] for each in placed if each[0] == "all"
        ]
        for table in (shown["standings"], *(each["standings"] for each in shown["rounds"])):
            for members in ([member["name"] for member in each["members"]] for each in table):
                assert len(set(members)) == len(members)
                assert set(members) <= {person.name for person in term.present.people}
        if view["phase"] == "final":
            assert final.setdefault(name, (placed, view))[0] == placed


def points_of(person, contest):
    rounds = [{each["room"]: each["points"] for each in played["standings"]} for played in contest["rounds"]]
    earned = [
        max(rounds[number][room] for room in rooms)
        for (name, number), rooms in person.teams.items()
        if name == contest["name"]
    ]
    return sum(earned) if earned else None


def check_progress(term, final):
    rig = term.rig
    assert rig.feed("lessons") == rig.give(ReportProgress())
    for group in term.groups:
        report = rig.give(ReportProgress(group.name))
        titles = {stop["id"]: f"{number}. {stop['title']}" for number, stop in enumerate(report["path"], 1)}
        learners = {each["name"]: each for each in report["learners"]}
        exported = {row["Student"]: row for row in rows(rig, ExportProgress("csv", group.name))}
        assert sorted(learners) == sorted(exported) == sorted(person.name for person in group.people)
        contests = [final[name][1] for name in group.contests if name in final and not final[name][1]["called_off"]]
        assert report["contests"] == [contest["name"] for contest in contests]
        for person in group.people:
            learner, row = learners[person.name], exported[person.name]
            ticks = [lesson for lesson in LESSONS if row[titles[lesson]] == "finished"]
            assert learner["finished"] == ticks == sorted(person.finished)
            for lesson in LESSONS:
                moves = learner["work"].get(lesson, {"moves": 0})["moves"]
                assert moves == int(row.get(f"{titles[lesson]}: moves") or 0) == person.moves[lesson]
            cells = [row[f"Points: {contest['name']}"] for contest in contests]
            points = [points_of(person, contest) for contest in contests]
            assert learner["points"] == [int(cell) if cell else None for cell in cells] == points


def check_workbook(rig):
    expected = [list(row.values()) for row in rows(rig, ExportProgress("csv"))]
    rig.give(ExportProgress("xlsx"))
    _, *found = load_workbook(io.BytesIO(rig.file))["Progress"].values
    assert [["" if cell is None else str(cell) for cell in row] for row in found] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term(rig, seed):
    term, final = Term(rig, seed), {}
    for step in range(STEPS):
        print(step, term.step())
        check_seats(term)
        check_places(term)
        check_phones_against_the_board(term)
        check_results(term, final)
        check_progress(term, final)
        if step % 20 == 19:  # it is slow
            check_workbook(rig)
