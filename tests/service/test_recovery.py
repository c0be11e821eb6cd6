"""A disk that refuses, as the Service meets it. tests/faults has real full and read-only disks."""

import pytest

from knobnet_shared.commands.classroom import AddBoard
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.errors import KnobnetError


def test_what_is_under_way_when_the_password_file_fails_is_still_stored(rig):
    rig.jobs.held = []
    rig.send(SwitchChallenge("main", "nand"))
    rig.data.passwords.unlink()
    rig.data.passwords.mkdir()
    rig.give(AddBoard("pi"))
    assert rig.store.problem
    rig.jobs.let_go()
    rig.turn()
    stored = rig.store.database.execute("SELECT challenge FROM runs ORDER BY id DESC").fetchone()
    assert stored == (rig.room().run.task.name,) == ("nand",)


def test_requests_that_are_given_up_still_get_their_refusals(rig):
    rig.give(SwitchChallenge("main", "car"))
    board, before = rig.board(), rig.weights()
    rig.jobs.held = []
    switch = rig.send(SwitchChallenge("main", "nand"))
    rig.store.database.execute("PRAGMA query_only = ON")
    board.send("tune", {"id": "r", "layer": 2, "kind": "bias", "index": [0], "value": 1})
    rig.jobs.let_go()
    rig.turn()
    assert rig.replies["pi"] == [{"id": "r", "ok": False, "error": rig.store.problem}]
    with pytest.raises(KnobnetError, match="Nothing can be saved") as refusal:
        rig.result(switch)
    assert (refusal.value.kind, rig.weights()) == ("storage", before)


def test_a_turn_that_cannot_be_stored_is_never_shown(rig):
    board, before = rig.board(knobs=["encoder"]), rig.weights()
    rig.store.database.execute("PRAGMA query_only = ON")
    board.event("knob", knob=0, delta=1)
    assert (board.lcd["value"], board.lcd["seq"], rig.weights()) == (before[0], 1, before)
    assert "Cannot save" in board.text
    rig.wait(2)
    board.event("knob", knob=0, delta=2)
    assert board.lcd["value"] == pytest.approx(before[0] + 0.1)


def test_a_worker_that_cannot_be_started_refuses_its_command_and_ends_nothing(rig):
    def no_process(*_):
        raise OSError(28, "No space left on device")

    rig.jobs.submit = no_process
    with pytest.raises(KnobnetError, match="No worker process"):
        rig.give(SwitchChallenge("main", "nand"))
