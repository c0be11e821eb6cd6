"""A user's challenge whose name a later built-in one has too."""

import pytest

from knobnet_service.features.teaching.lesson_folder import BUILT_IN as LESSONS
from knobnet_service.tasks.challenges.library import BUILT_IN
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.errors import KnobnetError
from tests.teaching.learning import PLAIN

OWN = (BUILT_IN / "neuron.toml").read_text("utf-8")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


@pytest.mark.parametrize(("name", "lesson"), [("balance", "18-pole"), ("edges", "20-edges")])
def test_it_keeps_its_name_and_the_built_in_lesson_keeps_its_challenge(rig, name, lesson):
    shipped = rig.library.load(name).title
    write(rig.data.challenges / f"{name}.toml", OWN)
    write(rig.data.lessons / "99-ours.toml", PLAIN.replace('"neuron"', f'"{name}"'))
    rig.library.retitle(name, "Ours")
    rig.restart()
    listed = {each.name: (each.title, each.built_in) for each in rig.library.list()}
    assert (listed[name], listed[f"{name}-built-in"]) == (("Ours", False), (shipped, True))
    for started, title in (("99-ours", "Ours"), (lesson, shipped)):
        rig.give(StartLesson("main", started))
        assert rig.room().run.task.title == title
    rig.give(CreateContest("cup", (name,), ("red",), 5))
    assert rig.room("red").run.task.title == "Ours"

    with pytest.raises(KnobnetError, match="is built in"):
        rig.library.remove(f"{name}-built-in")
    rig.library.remove(name)
    assert rig.library.load(name).title == shipped


def test_a_lesson_of_ones_own_in_a_built_in_ones_place_gets_ones_own_challenge(rig):
    write(rig.data.challenges / "balance.toml", OWN)
    write(rig.data.lessons / next(LESSONS.glob("18-*")).name, PLAIN.replace('"neuron"', '"balance"'))
    rig.restart()
    rig.give(StartLesson("main", "18-pole"))
    assert rig.room().run.network.size == 2


def test_a_name_that_was_always_built_in_stays_so(rig):
    write(rig.data.challenges / "xor.toml", OWN)
    assert rig.library.load("xor").start().size == 9
