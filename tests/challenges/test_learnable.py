"""A network that could never reach its targets is refused, with the reason."""

import pytest

from knobnet_service.tasks.challenges import Challenge, variant
from knobnet_service.tasks.store import TaskStore
from knobnet_shared.errors import KnobnetError

ONE_SOFTMAX = """version = 1
title = "Always one"
loss = "cross-entropy"
[data]
source = "circle"
[network]
hidden = [3]
output = "softmax"
"""


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("circle", {"output": "softmax"}, "Softmax on one output always gives the same answer"),
        ("circle", {"output": "log-softmax", "loss": "mse"}, "on one output"),
        ("circle", {"output": "relu", "loss": "cross-entropy"}, "never be sure"),
        ("digits", {"output": "tanh", "loss": "cross-entropy"}, "from -1 to 1. Use a softmax"),
        ("digits", {"output": "log-softmax", "loss": "mse"}, "logarithms"),
        ("car", {"output": "softmax"}, "do not add up to 1"),
        ("tilt", {"output": "sigmoid"}, "only numbers from 0 to 1, but the targets go from -1"),
        ("tilt", {"output": "relu", "loss": "mae"}, "nothing below 0"),
        ("tilt", {"output": "step"}, "only 0 or 1"),
        ("xor", {"loss": "cross-entropy"}, "past its target"),
    ],
)
def test_building_names_the_flaw(library, name, changes, reason):
    with pytest.raises(KnobnetError, match=f"cannot learn its task.*{reason}"):
        variant(library.load(name), **changes)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("xor", {"hidden": []}),
        ("xor", {"output": "step"}),
        ("xor", {"output": "sigmoid", "loss": "cross-entropy"}),
        ("circle", {"output": "linear", "loss": "cross-entropy"}),
        ("circle", {"output": "tanh", "loss": "mse"}),
        ("digits", {"output": "log-softmax"}),
        ("digits", {"output": "softmax", "loss": "mse"}),
    ],
)
def test_what_can_reach_its_targets_or_is_only_too_small_is_built(library, name, changes):
    assert variant(library.load(name), **changes).flaw is None


def test_no_built_in_challenge_has_a_flaw(library):
    tasks = [library.load(summary.name) for summary in library.list() if summary.ready]
    assert {task.flaw for task in tasks if isinstance(task, Challenge)} == {None}


def test_a_file_is_refused_when_added_but_one_that_was_stored_before_still_opens(library, tmp_path):
    with pytest.raises(KnobnetError, match="Softmax on one output"):
        library.add_toml("new", ONE_SOFTMAX)
    assert not (library.folder / "new.toml").exists()

    (library.folder / "old.toml").write_text(ONE_SOFTMAX)
    old = TaskStore(tmp_path / "tasks").keep(library.load("old"))
    assert "Softmax on one output" in old.flaw
    with pytest.raises(KnobnetError, match="Softmax on one output"):
        old.trainer(old.start(), old.recipe)
    assert variant(old, output="sigmoid").flaw is None
