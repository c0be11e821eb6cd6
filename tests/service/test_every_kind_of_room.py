"""Whatever is asked of a room of any kind is answered, or refused with a reason. The rig fails on a logged error."""

from contextlib import suppress
from dataclasses import MISSING, fields

import pytest

from knobnet_shared import feeds
from knobnet_shared.commands import COMMANDS
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.workshop import ImportModel
from knobnet_shared.errors import KnobnetError
from tests.language.conftest import hub_files  # noqa: F401
from tests.support.pictures import colour_reader

LEAVE_THE_ROOM = {"SwitchChallenge", "DeleteRoom", "StartLesson", "ImportModel", "RenameBoard", "MoveBoard"}
SLOW = {"Race"}  # thousands of steps of gradient descent
FURTHER = {"BuildNetwork": {"hidden": (3,)}, "ExportRoom": {"extension": ".onnx"}, "RecordCase": {"afresh": False}}
ROOM_FEEDS = [
    feed.of("main", {feeds.COACH: "pi", feeds.CURVE: 0}.get(feed, "all"))
    for feed in feeds.FEEDS.values()
    if feed.audience == "room"
]


def commands(run):
    param = run.network.param_at(0)
    values = {
        "name": "Name",
        "title": "Title",
        "sharing": "free",
        "hints": "direction",
        "role": "viewer",
        "board": "pi",
    }
    values |= {"targets": (0.0,) * min(run.network.output_size, 8), "case": 0, "layer": 0, "neuron": 0, "head": param}
    values |= {"param": param, "permits": ("build", "train"), "subject": {}, "answer": 1.0, "action": "step"}
    values |= {"snapshot": 1, "run": run.id, "number": 1, "filename": "none.onnx"}
    for name, kind in COMMANDS.items():
        if name not in LEAVE_THE_ROOM | SLOW and any(each.name == "room" for each in fields(kind)):
            needed = (each.name for each in fields(kind) if each.default is each.default_factory is MISSING)
            yield kind(**{key: values[key] for key in needed if key != "room"}, room="main", **FURTHER.get(name, {}))


@pytest.mark.parametrize("kind", ["track", "balance", "edges", "language", "imported"])
def test_every_command_and_feed(rig, request, kind):
    if kind == "language":
        rig.library.fetch(kind, request.getfixturevalue("hub_files"))
    if kind == "imported":
        rig.give(ImportModel("main", "colours.safetensors"), file=colour_reader(32))
    else:
        rig.give(SwitchChallenge("main", kind))
    board, answered = rig.board(), set()
    rig.give(SetHints(hints="direction", room="main"))
    rig.give(Watch((*ROOM_FEEDS, "overview", "diagnoses")))
    board.tune(rig.room().run.network.param_at(0), 0.5)
    board.event("inputs", values=[0.5] * min(rig.room().run.network.input_size, 16))
    for button, press in (("action", "short"), ("layer_prev", "long"), ("action", "short"), ("action", "short")):
        board.press(button, press)
    rig.wait(1.5)
    for command in commands(rig.room().run):
        with suppress(KnobnetError):
            rig.give(command)
            answered.add(type(command).__name__)
        rig.wait(0.25)
    assert answered >= {"StartOver", "SaveSnapshot", "RestoreSnapshot", "ReplayMove", "ContinueFrom", "ExportMoves"}

    weights, loss = rig.weights(), rig.room().run.score.loss
    rig.restart()
    assert (rig.weights(), rig.room().run.score.loss) == (weights, pytest.approx(loss))
    if kind != "imported":
        rig.give(CreateContest("cup", (kind,), ("main", "other"), 1, hints="direction"))
        rig.give(Watch((*ROOM_FEEDS, "contests/cup", "races/cup")))
        for action in ("start", "stop"):
            rig.give(RunContest("cup", action))
            rig.wait(4)
        assert rig.give(ContestResults("cup", recompute=True)) == rig.give(ContestResults("cup"))
