"""Points on a plane from −6 to 6, in the six arrangements that TensorFlow Playground made familiar."""

from collections.abc import Callable

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.spec import Data

REACH = 6
BLUR = 3  # how far a noise of 1 typically moves a point

Rng = np.random.Generator


def circle(rng: Rng, blue: Array) -> Array:
    """A blue disc inside an orange ring."""
    radius = np.where(blue, rng.uniform(0, 2.4, len(blue)), rng.uniform(3.6, 5, len(blue)))
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(blue)))


def quadrants(rng: Rng, blue: Array) -> Array:
    """Blue where x and y have the same sign."""
    side = rng.choice([-1, 1], len(blue))
    points: Array = rng.uniform(0.3, 5, (len(blue), 2)) * np.column_stack([side, side * (2 * blue - 1)])
    return points


def blobs(rng: Rng, blue: Array) -> Array:
    return rng.normal((4 * blue - 2)[:, None], 0.8, (len(blue), 2))


def spirals(rng: Rng, blue: Array) -> Array:
    along = rng.uniform(0.04, 1, len(blue))
    return _polar(5 * along, 3.5 * np.pi * along + np.pi * blue)


def tilt(points: Array) -> Array:
    height: Array = points.sum(axis=1) / 10
    return height


def bumps(points: Array) -> Array:
    """Hills and hollows in turn, in two rows of three."""
    height = np.zeros(len(points))
    for number, centre in enumerate((x, y) for y in (2.5, -2.5) for x in (-4, 0, 4)):
        height += (-1) ** number * np.maximum(1 - np.linalg.norm(points - centre, axis=1) / 2, 0)
    return height


CLASSES: dict[str, Callable[[Rng, Array], Array]] = {
    draw.__name__: draw for draw in (circle, quadrants, blobs, spirals)
}
HEIGHTS = {"tilt": tilt, "bumps": bumps}


def read(data: Data) -> Cases:
    """Noise moves a point after its target is settled. More noise blurs the same points further."""
    rng = np.random.default_rng(data.seed)
    if data.source in CLASSES:
        targets: Array = np.arange(data.count) % 2.0
        points, output, classes = CLASSES[data.source](rng, targets), "blue", ["orange", "blue"]
    else:
        points = rng.uniform(-REACH, REACH, (data.count, 2))
        targets, output, classes = HEIGHTS[data.source](points), "height", []
    points = (points + rng.normal(0, BLUR, points.shape) * data.noise).clip(-REACH, REACH)
    return Cases(points, targets[:, None], ["x", "y"], [output], classes)


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
