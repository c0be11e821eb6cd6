"""The shape of a race track, made from a seed: where its walls are, and how far a ray gets between them."""

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array

LENGTH = 480.0  # m, along the centre line
WIDTH = 12.0  # m
PIECES = 120  # straight ones, of equal length
PIECE = LENGTH / PIECES
TIGHTEST = 8.5, 10.0  # m: the radius of the sharpest bend lies between these, so all circuits are about as hard
HAIRPIN = 2.2  # rad: the most that it turns within 32 m. A careful driver gets round that
CLEARANCE = 1.5 * WIDTH  # between the centre lines of different stretches
_TOWERS = 3
_PULL = 0.3  # of a tower's storey: how far a corner is moved
_FINE = 8  # points to a piece, while the line is shaped
_ROUNDING = 10.0  # m: how far a corner is smoothed to each side
_BEHIND, _AHEAD = 12, 14  # the pieces of wall that a ray is tried against

Pieces = NDArray[np.intp]


class Circuit:
    """Points are [x or y, point]. Piece i goes from point i to the next, and the start line is at point 0."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        line = _loop(rng)
        while not _is_fair(line):
            line = _loop(rng)
        line = np.roll(line, -_longest_straight(line))
        along = np.roll(line, -1) - np.roll(line, 1)
        across = 1j * along / np.abs(along) * WIDTH / 2
        self.centre, self.left, self.right = _points(line), _points(line + across), _points(line - across)
        piece = np.roll(line, -1) - line
        self._pieces = np.concatenate([self.centre, _points(piece / np.abs(piece))])
        near = (np.arange(PIECES)[:, None] + np.arange(-_BEHIND, _AHEAD + 1)) % PIECES
        self._near_walls = np.concatenate([self.left[:, near], self.right[:, near]], axis=2)  # [x or y, piece, point]

    def place(self, x: Array, y: Array, distance: Array) -> tuple[Array, Array, Array, Array]:
        """Of points that have come about `distance`: just how far, how far left of centre, and the road's direction."""
        count = np.floor(distance / PIECE)
        from_x, from_y, along_x, along_y = self._pieces[:, count.astype(np.intp) % PIECES]
        x, y = x - from_x, y - from_y
        return count * PIECE + x * along_x + y * along_y, y * along_x - x * along_y, along_x, along_y

    def free_way(self, x: Array, y: Array, distance: Array, angles: Array, most: float) -> Array:
        """How far each ray gets, up to `most`. `angles` is [point, ray]."""
        walls_x, walls_y = self._near_walls[:, np.floor(distance / PIECE).astype(np.intp) % PIECES]
        walls_x, walls_y = walls_x - x[:, None], walls_y - y[:, None]
        cos, sin = np.cos(angles), np.sin(angles)
        # A ray's line crosses a piece of wall whose two ends lie on different sides of it.
        rough_cos, rough_sin = cos.astype(np.float32)[:, :, None], sin.astype(np.float32)[:, :, None]
        on_left = rough_cos * walls_y.astype(np.float32)[:, None] > rough_sin * walls_x.astype(np.float32)[:, None]
        sides, points = on_left.ravel(), walls_x.shape[1] // 2
        changes = sides[1:] != sides[:-1]
        changes[points - 1 :: points] = False  # from the last point of one wall to the first of the next
        ray, end = np.divmod(changes.nonzero()[0], 2 * points)
        end += ray // angles.shape[1] * 2 * points
        x0, y0, x1, y1 = walls_x.take(end), walls_y.take(end), walls_x.take(end + 1), walls_y.take(end + 1)
        with np.errstate(all="ignore"):
            reach = (x0 * y1 - y0 * x1) / (cos.take(ray) * (y1 - y0) - sin.take(ray) * (x1 - x0))
        free = np.full(angles.size, most)
        np.minimum.at(free, ray, np.where(reach >= 0, reach, most))
        return free.reshape(angles.shape)


Line = NDArray[np.complex128]  # a closed one, as x + iy


def _loop(rng: np.random.Generator) -> Line:
    """The outline of a row of towers of random heights, pulled out of shape, and rounded off."""
    tops, bottoms = rng.integers(1, 3, _TOWERS), -rng.integers(0, 2, _TOWERS)
    edges = np.append(0, rng.uniform(0.9, 1.7, _TOWERS).cumsum()).repeat(2)[1:-1]
    outline = np.concatenate([edges + 1j * bottoms.repeat(2), (edges + 1j * tops.repeat(2))[::-1]])
    before, after = outline - np.roll(outline, 1), np.roll(outline, -1) - outline
    corners = outline[(before != 0) & (after != 0)]
    corners = corners + rng.uniform(-_PULL, _PULL, (len(corners), 2)) @ [1, 1j]
    corners = (corners + rng.uniform(-0.5, 0.5) * corners.imag)[:: rng.choice([-1, 1])]
    line = _evenly(corners - corners.mean(), PIECES * _FINE)
    waves = np.fft.fftfreq(len(line), PIECE / _FINE)
    return _evenly(np.fft.ifft(np.fft.fft(line) * np.exp(-2 * (np.pi * waves * _ROUNDING) ** 2)), PIECES)


def _evenly(line: Line, count: int) -> Line:
    """The same shape, as long as a circuit is, in equal pieces."""
    closed = np.append(line, line[0])
    way = np.append(0, np.abs(np.diff(closed)).cumsum())
    points = np.interp(np.arange(count) * way[-1] / count, way, closed)
    scaled: Line = points * LENGTH / np.abs(np.roll(points, -1) - points).sum()
    return scaled


def _bends(line: Line) -> Array:
    """The curvature at each point: 1 / radius, positive to the left."""
    pieces = np.roll(line, -1) - line
    bends: Array = np.angle(pieces / np.roll(pieces, 1)) / PIECE
    return bends


def _is_fair(line: Line) -> bool:
    """It bends both ways, is neither too tight nor too easy, keeps clear of itself, and suits a wide screen."""
    bends = _bends(line)
    apart = np.abs(np.arange(PIECES) - np.arange(PIECES)[:, None])
    gaps = np.abs(line - line[:, None])[np.minimum(apart, PIECES - apart) * PIECE > 2 * CLEARANCE]
    both_ways = min(bends[bends > 0].sum(), -bends[bends < 0].sum()) * PIECE > 0.75 * np.pi
    as_hard = TIGHTEST[0] <= 1 / np.abs(bends).max() <= TIGHTEST[1]
    as_hard &= np.abs(_turning(bends, range(8))).max() <= HAIRPIN
    return bool(both_ways and as_hard and gaps.min() > CLEARANCE and np.ptp(line.real) > 1.3 * np.ptp(line.imag))


def _longest_straight(line: Line) -> int:
    """The point with the least bending in the pieces that follow it."""
    return int(_turning(np.abs(_bends(line)), range(-1, 10)).argmin())


def _turning(bends: Array, ahead: range) -> Array:
    """For each point, the angle through which the line turns at those that lie so far ahead."""
    angles: Array = PIECE * np.sum([np.roll(bends, -count) for count in ahead], axis=0)
    return angles


def _points(line: Line) -> Array:
    """To the millimetre, which hides how one machine's sines differ from another's."""
    return np.array([line.real, line.imag]).round(3)
