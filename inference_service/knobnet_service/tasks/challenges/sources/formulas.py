"""Cases that follow from a short rule."""

from pathlib import Path

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.spec import Data

LETTERS = {"L": "#... #... #... ####", "T": "#### .##. .##. .##."}


def sums(data: Data) -> Cases:
    terms = np.random.default_rng(data.seed).uniform(0, 10, (data.count, 2))
    return Cases(terms, terms.sum(axis=1, keepdims=True), ["a", "b"], ["a + b"])


def drive(distances: Array) -> Array:
    """Mark Riedl's driver: brake or swerve when something is close on one side and the other side is clear."""
    front, back, left, right = distances.T

    def avoid(near: Array, other: Array) -> Array:
        return np.where((near < 0.5) & (other > 0.5), 1 - 2 * near, 0)

    return np.column_stack([avoid(front, back), np.maximum(2 * front - 1, 0), avoid(right, left), avoid(left, right)])


def driving(data: Data) -> Cases:
    distances = np.random.default_rng(data.seed).random((data.count, 4))
    sensors, controls = ["front", "back", "left", "right"], ["brake", "accelerator", "left", "right"]
    return Cases(distances, drive(distances), sensors, controls)


def letters(data: Data, folder: Path) -> Cases:
    """Each letter as it is, and with each one of its 16 pixels wrong."""
    smudges = np.eye(17, 16, k=-1)
    clean = np.array([[pixel == "#" for pixel in drawing if pixel != " "] for drawing in LETTERS.values()])
    images = np.abs(clean - smudges[:, None]).reshape(-1, 16)
    is_t = np.tile([[0.0], [1.0]], (len(smudges), 1))
    return Cases(images, is_t, output_names=["T"], classes=list(LETTERS), image=(4, 4))
