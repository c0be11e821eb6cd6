"""An old run gets its built-in challenge as it was at commit 2209c5e.

If this fails after a change to a generator, a default or a rule of thumb, give the migration the old one.
"""

import json

import numpy as np
import pytest

from knobnet_service.service.migration.old_tasks import OldTasks
from knobnet_service.tasks.challenges import Library, library
from knobnet_shared.settings import DataFolder
from tests.challenges.support import XOR, mnist_files, write_folder
from tests.migration.old_folder import FIXTURES

AS_IT_WAS = json.loads((FIXTURES / "built-in.json").read_bytes())


@pytest.mark.parametrize("name", AS_IT_WAS)
def test_data_split_start_and_rules_are_as_they_were(tmp_path, name):
    data = DataFolder(tmp_path)
    if name == "mnist":
        Library(data.challenges).fetch("mnist", write_folder(tmp_path / "idx", mnist_files()))
    challenge = OldTasks(data).load(name)
    rule, loss, display, recipe = AS_IT_WAS[name]["settings"]
    assert (challenge.rule, challenge.loss, challenge.display) == (rule, loss, display)
    assert vars(challenge.recipe).items() >= recipe.items()
    parts = [part for part in (challenge.train, challenge.test, challenge.hidden) if part]
    arrays = [challenge.start().vector(), *(array for part in parts for array in (part.inputs, part.targets))]
    for array, expected in zip(arrays, AS_IT_WAS[name]["arrays"], strict=True):
        assert [*array.shape, array.ravel() @ np.cos(np.arange(array.size))] == pytest.approx(expected, abs=1e-7)


def test_todays_built_in_files_play_no_part(tmp_path, monkeypatch):
    changed = XOR.replace("par = 9", "par = 3").encode()
    monkeypatch.setattr(
        library, "BUILT_IN", write_folder(tmp_path / "new", {"xor.toml": changed, "mine.toml": changed})
    )
    data = DataFolder(tmp_path)
    write_folder(data.challenges, {"mine.toml": XOR.replace("par = 9", "par = 5").encode()})
    assert (OldTasks(data).load("xor").par, OldTasks(data).load("mine").par) == (9, 5)
