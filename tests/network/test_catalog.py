"""Whatever the catalog offers a page, the service accepts."""

import subprocess
import sys

from knobnet_service.features.workshop.catalog import catalog
from knobnet_service.network import ACTIVATIONS, Features, Network, measure
from knobnet_service.tasks.formats import encode
from knobnet_service.training import Recipe
from tests.network.examples import XOR


def names(choices):
    return [choice.name for choice in choices]


def test_every_choice_is_accepted():
    offered = catalog()
    assert names(offered.outputs) == list(ACTIVATIONS)
    assert set(ACTIVATIONS) - set(names(offered.activations)) == {"softmax", "log-softmax"}
    assert Features(names(offered.features)).names == Features().names
    assert all(measure(Network.dense([2, 1]), XOR, loss).loss > 0 for loss in names(offered.losses))
    assert all(encode(Network.dense([500, 1], output="relu-20"), extension) for extension in names(offered.formats))
    for setting in offered.settings:
        assert set(setting.methods) <= set(names(offered.methods))
        for value in (setting.low, setting.high):
            assert getattr(Recipe(setting.methods[0], **{setting.name: value}), setting.name) == value


def test_it_loads_no_library_of_a_file_format():
    code = "import sys; from knobnet_service.features.workshop.catalog import catalog; catalog(); print(*sys.modules)"
    assert not {"onnx", "pyfive"} & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
