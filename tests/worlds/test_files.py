"""Challenge files that name a world."""

import json
import re
from pathlib import Path

import pytest

from knobnet import cli
from knobnet_service.tasks import formats
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.errors import KnobnetError
from tests.challenges.support import XOR
from tests.worlds.support import CAREFUL, PEDAL, TANGLED_TRACK, TRACK, score_of, wired


def test_the_example_in_the_manual_is_added_from_the_command_line(library, tmp_path, capsys):
    (text,) = re.findall(r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/worlds.md").read_text("utf-8"), re.S)
    (tmp_path / "ours.toml").write_text(text)
    cli.main(["challenge", "add", "ours", "--toml", str(tmp_path / "ours.toml"), "--data", str(tmp_path), "--json"])
    assert json.loads(capsys.readouterr().out)["targets"] == ["steer", "pedal"]
    assert library.load("ours").world.scenery() != library.load("track").world.scenery()
    assert score_of(library.load("ours"), CAREFUL).solved


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 2", "version = 1", "a world needs version 2"),
        ('name = "track"', 'name = "moon"', "world.name cannot be 'moon': use one of track, balance"),
        ("seed =", "sead =", "there is no key world.sead; did you mean seed?"),
        ("[world]", "[world]\nstarts = 1000", "world.starts cannot be 1000"),
        ("[start]", "[network]\nscale = true\n[start]", "a world takes no scale"),
        ("[start]", "[network]\nhidden = [200, 200]\n[start]", "at most 10,000 parameters"),
        ("[start]", '[training]\nmethod = "adam"\n[start]', "use one of evolve, swap"),
        ("[start]", "[training]\npopulation = 1\n[start]", "training: a population is 2 to 100"),
        ("spread = 0", "values = [1]", "start.values: the network has 12 parameters"),
    ],
)
def test_a_mistake_is_named(library, old, new, message):
    with pytest.raises(KnobnetError, match=re.escape(message)):
        library.add_toml("mine", TRACK.replace(old, new))


def test_cases_are_not_learnt_by_evolution(library):
    with pytest.raises(KnobnetError, match="use one of sgd, adam, swap"):
        library.add_toml("mine", re.sub('method = ".*"', 'method = "evolve"', XOR))


def test_a_file_can_start_from_a_model_beside_it(library, tmp_path):
    formats.save(wired(library.load("track"), CAREFUL), tmp_path / "driver.onnx")
    task = library.add_toml("mine", TRACK + '[network]\nfile = "driver.onnx"\n', tmp_path)
    assert score_of(task, {}).solved


def test_a_stored_world_is_the_same_task(library, tmp_path):
    task, store = library.add_toml("mine", TANGLED_TRACK), TaskStore(tmp_path / "tasks")
    key = store.keep(task).key
    store.sweep([key])
    stored = store.open(key)
    assert (stored.origin, stored.recipe, stored.knobs) == (task.origin, task.recipe, task.knobs)
    assert stored.start(3).vector().tolist() == task.start(3).vector().tolist() != task.start(4).vector().tolist()
    assert score_of(stored, {PEDAL: 3}).loss == score_of(task, {PEDAL: 3}).loss < 1
