"""A viewer on the internet gets no name, from any feed or query."""

import json
import re
from dataclasses import MISSING, fields

import pytest

from knobnet_shared.commands import COMMANDS, Actor
from knobnet_shared.commands.classroom import RenameBoard, SendClass, TakeSeat
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import SaveSnapshot
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import FEEDS, WITH_INITIALS, hides_names
from knobnet_shared.initials import initials
from knobnet_shared.messages import Param
from tests.service.rig import Rig

NAME = "Quentin Zylberstein"


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.close()


def all_that_a_viewer_gets(rig, room, board, masked):
    """By the name of each feed and query."""
    got, run = {}, rig.room(room).run.id
    for feed in FEEDS.values():
        if feed.audience in ("room", "contest", "anyone"):
            name = feed.of("cup" if feed.audience == "contest" else room, board)
            name += WITH_INITIALS * (masked and hides_names(name))
            try:
                got[feed.pattern] = json.dumps(rig.feed(name), ensure_ascii=False)
            except KeyError:  # it has no view in this room
                continue
    known = {"room": room, "run": run, "number": 1}
    for command in COMMANDS.values():
        needed = {each.name for each in fields(command) if each.default is each.default_factory is MISSING}
        if command.who == "watcher" and needed <= known.keys():
            try:
                result = rig.give(
                    command(**{key: known[key] for key in needed}), Actor("viewer", room, sees_initials=masked)
                )
                got[command.__name__] = json.dumps(result) + rig.file.decode(errors="replace")
            except KnobnetError as error:
                got[command.__name__] = str(error)
    return got


@pytest.mark.parametrize("scene", ["lesson", "contest"])
def test_no_feed_and_no_query_names_anyone(rig, scene):
    board = rig.give(TakeSeat(NAME))["board"]
    hands = rig.attach(board)
    rig.give(SendClass("xor", "alone"))
    room = rig.core.boards.get(board).room.id
    rig.give(SaveSnapshot(room, f"{NAME}'s best"))
    if scene == "lesson":
        rig.give(StartLesson(room, "06-xor"))
    else:
        rig.give(CreateContest("cup", ("xor",), (room, "Foxes"), 1))
        rig.give(RunContest("cup", "start"))
        rig.wait(3)
    hands.dial(Param(1, "bias", (0,)), 2)
    if scene == "contest":
        rig.give(RunContest("cup", "stop"))

    def naming(masked):
        got = all_that_a_viewer_gets(rig, room, board, masked)
        return {key for key, text in got.items() if re.search("quentin|zylberstein", text, re.IGNORECASE)}

    assert naming(masked=False) >= {"rooms/*/frame", "rooms/*/layout", "ListMoves", "ReplayMove", "ExportMoves"}
    assert naming(masked=True) == set()
    if scene == "contest":
        assert {each["team"] for each in rig.feed("contests/cup" + WITH_INITIALS)["standings"]} >= {"Foxes"}


def test_a_board_that_sends_live_inputs_is_shown_by_its_initials(rig):
    rig.board().event("inputs", values=[0, 1])
    rig.give(RenameBoard("main", "pi", NAME))
    assert NAME in all_that_a_viewer_gets(rig, "main", "pi", masked=False)["rooms/*/live"]
    assert "Quentin" not in str(all_that_a_viewer_gets(rig, "main", "pi", masked=True))


def test_initials_are_the_first_and_the_last():
    names = {"zoë van dijk": "Z.D.", "Sam 2": "S.", "🎛": "?", "<b>x": "B.X."}
    assert {name: initials(name) for name in names} == names
