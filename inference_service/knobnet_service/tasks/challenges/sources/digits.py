"""The UCI 8×8 digits, which ship with Knobnet. digits-licence.txt gives their credit."""

from pathlib import Path

import numpy as np

from knobnet_service.tasks.challenges.cases import Cases, one_hot, shuffle
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError

DIGITS = [str(digit) for digit in range(10)]
DARKEST = 16


def read(data: Data, folder: Path) -> Cases:
    """All digits are shuffled before some are chosen, so that no challenge shows an image that another hides."""
    classes = data.classes or DIGITS
    if len(classes) < 2 or len(set(classes) & set(DIGITS)) < len(classes):
        raise KnobnetError('classes must be two or more different digits, as in classes = ["3", "8"]')
    rows = np.loadtxt(Path(__file__).with_name("digits.csv.gz"), np.intp, delimiter=",")
    ranks = shuffle(rows[:, -1], data.seed)
    labels = np.array([classes.index(digit) if digit in classes else -1 for digit in DIGITS])[rows[:, -1]]
    chosen = labels >= 0
    targets = one_hot(labels[chosen], len(classes))
    output = "digit"
    if len(classes) == 2:  # one output is enough, and leaves half the knobs
        targets, output = targets[:, 1:], f"is {classes[1]}"
    images = rows[chosen, :-1] / DARKEST
    return Cases(images, targets, output_names=[output], classes=classes, image=(8, 8), ranks=ranks[chosen])
