"""Data for the one-neuron lab: its own NNTrainData files, or else made-up cases of the same kind."""

import re
from pathlib import Path

import numpy as np

from knobnet_service.network import CEILING, Array
from knobnet_service.tasks import array_file
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError

STORE = "relu-neuron.npz"
INPUTS = 500
MADE_UP = 2000  # cases
MAX_FILES = 20_000
FILE_BYTES = (INPUTS + 1) * 8


def read(data: Data, folder: Path) -> Cases:
    if (folder / STORE).exists():
        stored = array_file.read(folder / STORE, "inputs", "targets")
        inputs, targets = stored["inputs"], stored["targets"]
    else:
        rng = np.random.default_rng([data.seed, INPUTS])  # not the start weights' stream, or they would be the answer
        inputs = rng.uniform(-1, 1, (MADE_UP, INPUTS))
        targets = np.maximum((inputs @ rng.uniform(-1, 1, (INPUTS, 1)) + 0.5) / 20, 0)
    return Cases(inputs, targets, output_names=["y"])


def collect(folder: Path) -> bytes:
    """What to store, given a folder of NNTrainData0000.dbl and so on."""
    paths = sorted(path for path in folder.iterdir() if re.fullmatch(r"nntraindata\d+\.dbl", path.name.lower()))
    if not 1 <= len(paths) <= MAX_FILES:
        raise KnobnetError(f"{folder} has {len(paths):,} files like NNTrainData0000.dbl, but needs 1 to {MAX_FILES:,}")
    rows = np.array([_case(path) for path in paths], np.float64)
    return array_file.pack(inputs=rows[:, :-1], targets=rows[:, -1:])


def _case(path: Path) -> Array:
    if (size := path.stat().st_size) != FILE_BYTES:
        raise KnobnetError(f"{path.name} has {size:,} bytes, but {INPUTS} inputs and a target take {FILE_BYTES:,}")
    values = np.fromfile(path, ">f8")
    # Bytes in the wrong order still make finite numbers, but absurdly large or small ones.
    sizes = np.abs(values[values != 0])
    if len(sizes) and not (sizes.max() <= CEILING and np.median(sizes) > 1e-100):
        raise KnobnetError(f"{path.name} holds absurd numbers; it must be big-endian doubles, as Java writes them")
    return values
