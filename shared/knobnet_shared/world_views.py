"""What the service shows of networks that steer a world. Lengths are in metres, and y runs down the screen."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    """Channels of numbers, sampled evenly from a recording's start to its end."""

    scales: list[float]  # for each channel, what the largest integer stands for
    bits: int  # 8 or 16
    data: str  # base64 of signed little-endian integers, [channel][sample]


@dataclass(frozen=True)
class TrackScenery:
    """A path on it is x, y and heading."""

    kind: Literal["track"]
    centre: Series  # x and y of a closed line, which begins at the start
    length: float
    width: float
    car_length: float
    rays: list[float]  # from the car's heading. A ray's input is 1 for a wall that touches, and 0 at `reach`
    reach: float


@dataclass(frozen=True)
class BalanceScenery:
    """A path on it is the cart's position and the pole's angle."""

    kind: Literal["balance"]
    furthest: float
    steepest: float
    pole: float
    longest: float  # seconds


@dataclass(frozen=True)
class RoadScenery:
    """A path on it is x, y and heading, then the car ahead's distance and y, and the follower's distance."""

    kind: Literal["road"]
    half_width: float
    car_length: float
    car_width: float
    reaches: list[float]  # of the radars: front, rear, left, right
    closeness: bool  # they say 1, rather than 0, for what touches


Scenery = TrackScenery | BalanceScenery | RoadScenery


@dataclass(frozen=True)
class Episode:
    """One drive of a room's network. It has fewer samples while knobs turn."""

    run: int
    edits: int  # how many changes of the run's weights it includes
    move: int
    scenery: Scenery
    seconds: float
    steps: int
    path: Series
    values: Series  # the inputs come first, and the outputs last
    neurons: list[int]  # the last channels of `values`, as the diagram's columns. Empty for a network too large for it
    crashes: list[float]  # when
    outcome: str  # in words


@dataclass(frozen=True)
class Course:
    """Where one of many drivers went."""

    seconds: float
    path: Series  # the first two channels of a path; in a final, also the distance along the track
    crashed: bool


@dataclass(frozen=True)
class Population:
    run: int
    generation: int
    drivers: list[Course]  # best first. Empty while nothing trains


@dataclass(frozen=True)
class Racer:
    room: str
    course: Course
    lap_seconds: float | None


@dataclass(frozen=True)
class Race:
    """All teams on one track. Until the final, it has only rough positions: no heading, sensor or control."""

    round: int
    final: bool  # on the unseen track, with the weights that the round ended on
    scenery: TrackScenery | None  # None if the round is no race
    racers: list[Racer]
