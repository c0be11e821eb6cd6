"""The images and the network that the MNIST benchmarks share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Dataset, Network
from knobnet_service.tasks.challenges.sources import idx
from knobnet_service.training import Recipe

LOSS = "cross-entropy"
RECIPE = Recipe("sgd", rate=0.01, momentum=0.9, batch=64, epochs=5)


class Digits(NamedTuple):
    name: str
    dataset: Dataset


def read(path: Path, axes: int) -> NDArray[np.int64]:
    if not path.is_file():
        raise SystemExit(f"{path.parent} has no {path.name}")
    return idx.parse(path.read_bytes(), axes).astype(np.int64)


def load_digits(folder: Path | None) -> Digits:
    if folder is None:
        rng = np.random.default_rng(0)
        name, labels = "random images (no MNIST folder given)", rng.integers(10, size=10_000)
        inkiness = rng.uniform(0.14, 0.26, (10, 784))  # each class has its habits, so there is something to learn
        pixels = rng.integers(256, size=(10_000, 784)) * (rng.random((10_000, 784)) < inkiness[labels])
    else:
        name = "MNIST test images"
        pixels = read(folder / "t10k-images-idx3-ubyte.gz", 3).reshape(-1, 784)
        labels = read(folder / "t10k-labels-idx1-ubyte.gz", 1)
    inputs = (pixels.astype(np.float32) / 255 - 0.1307) / 0.3081
    return Digits(name, Dataset(inputs, np.eye(10, dtype=np.float32)[labels]))


def untrained() -> Network:
    network = Network.dense([784, 128, 10])
    network.randomize(np.random.default_rng(0))
    return network
