"""Pictures of rectangles, each with the map of its upright edges."""

from pathlib import Path

import numpy as np

from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.spec import Data

SIDE = 10
COUNT = 16


def read(data: Data, folder: Path) -> Cases:
    """For each 3×3 patch, the target is the light in its right column less the light in its left."""
    rng = np.random.default_rng(data.seed)
    pictures = np.zeros((COUNT, SIDE, SIDE))
    pictures[0, 2:8, 3:7] = 1
    for picture in (*pictures[1:], *pictures[COUNT // 2 :]):
        top, left = rng.integers(0, SIDE - 3, 2)
        height, width = rng.integers(1, 6, 2)
        picture[top : top + height, left : left + width] = 1
    columns = pictures[:, :-2] + pictures[:, 1:-1] + pictures[:, 2:]
    edges = columns[:, :, 2:] - columns[:, :, :-2]
    return Cases(pictures.reshape(COUNT, -1), edges.reshape(COUNT, -1), image=(SIDE, SIDE))
