"""A road for the article's cars. It is only a picture of what a network does, and no score depends on it.

The traffic comes in encounters, each placed around the car, so every driver meets the same ones.

| Inputs | Four radars: front, rear, left, right. With a fifth input, the speed, they say 1 when close; without, 0 |
| Outputs | Brake, accelerator, left, right: each from 0 to 1 |
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from knobnet_service.network import Array, Dataset, Network
from knobnet_service.network.forward import forward

# Metres and seconds.
STEP = 0.1
ENCOUNTER = 6.0
HALF_WIDTH, LANE = 5.5, 3.6
CAR_LENGTH, CAR_WIDTH = 4.4, 1.9
REACHES = (18.0, 18.0, 3.0, 3.0)
TOP_SPEED, FIRST_SPEED, CRAWL, FOLLOWER_SPEED = 20.0, 16.0, 4.0, 9.0
ENGINE, BRAKES, DRAG = 8.0, 40.0, 0.1
SWERVE, CENTRING = 6.0, 0.6  # left alone, the car drifts back to the middle lane
FAR_AHEAD, FAR_BEHIND = 33.0, 24.0


class Drive(NamedTuple):
    poses: Array  # [step, (x, y, heading, the car ahead's distance, its y, the follower's distance)]; y is to the right
    inputs: Array
    crashes: list[int]  # steps; at most one in an encounter


@dataclass
class _Road:
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    speed: float = FIRST_SPEED
    ahead: float = FAR_AHEAD  # from the car's centre to the other's
    lane: float = 0.0
    behind: float = FAR_BEHIND
    touched: bool = False

    def distances(self) -> list[float]:
        """What each radar sees, as a share of its reach."""
        beside, apart = self.ahead < CAR_LENGTH, abs(self.lane - self.y) - CAR_WIDTH
        front = self.ahead - CAR_LENGTH if apart < 0 and not beside else math.inf
        left = apart if beside and self.lane < self.y else HALF_WIDTH + self.y - CAR_WIDTH / 2
        right = apart if beside and self.lane > self.y else HALF_WIDTH - self.y - CAR_WIDTH / 2
        gaps = front, self.behind - CAR_LENGTH, left, right
        return [_share(gap / reach) for gap, reach in zip(gaps, REACHES, strict=True)]

    def move(self, brake: float, accelerator: float, left: float, right: float) -> None:
        gain = ENGINE * accelerator - BRAKES * brake - DRAG * self.speed
        self.speed = TOP_SPEED * _share((self.speed + gain * STEP) / TOP_SPEED)
        sideways = SWERVE * (right - left) - CENTRING * self.y
        self.x, self.y = self.x + self.speed * STEP, self.y + sideways * STEP
        self.heading = (self.heading + math.atan2(sideways, TOP_SPEED)) / 2
        if abs(self.y) > (verge := HALF_WIDTH - CAR_WIDTH / 2):
            self.y, self.touched = math.copysign(verge, self.y), True


def _crawler(road: _Road, time: float) -> None:
    road.lane = road.y
    if time > 4.5:
        road.ahead = _toward(road.ahead, FAR_AHEAD, 22)
    elif (ahead := road.ahead + (CRAWL - road.speed) * STEP) < CAR_LENGTH:
        road.ahead, road.speed, road.touched = CAR_LENGTH, CRAWL, True
    else:
        road.ahead = min(ahead, FAR_AHEAD)


def _drifter(side: int, road: _Road, time: float) -> None:
    """It comes alongside, and strays into the middle lane."""
    road.ahead = _toward(road.ahead, 0 if time < 4.4 else FAR_AHEAD, 22)
    road.lane = side * LANE if time < 1.7 else _toward(road.lane, side * (0.9 if time < 4 else LANE), 2)
    if road.ahead < CAR_LENGTH and side * (road.lane - road.y) < CAR_WIDTH:
        road.y, road.touched = road.lane - side * CAR_WIDTH, True


def _follower(road: _Road, time: float) -> None:
    """It closes up, and will not go slowly."""
    if time > 5:
        road.behind = _toward(road.behind, FAR_BEHIND, 22)
        return
    closing = max(FOLLOWER_SPEED - road.speed, 2 * (road.behind - CAR_LENGTH - 2.5))
    road.behind -= closing * STEP
    if road.behind < CAR_LENGTH:
        road.behind, road.speed, road.touched = CAR_LENGTH, FOLLOWER_SPEED, True


def _boxed_in(road: _Road, time: float) -> None:
    """The car ahead is close, but keeps its distance: only braking is dangerous."""
    _follower(road, time)
    road.lane, road.ahead = road.y, _toward(road.ahead, CAR_LENGTH + 6 if 0.7 < time < 4 else FAR_AHEAD, 18)


def reports_closeness(network: Network) -> bool:
    return network.input_size > len(REACHES)


def asks_for_unless(cases: Dataset) -> bool:
    """Whether the case that is most like being close to cars both ahead and behind says not to brake."""
    close = float(cases.inputs.shape[1] > len(REACHES))
    nearest = np.abs(cases.inputs[:1000, :2] - close).sum(axis=1).argmin()
    return bool(cases.targets[nearest, 0] < 0.5)


def drive(network: Network, cases: Dataset) -> Drive:
    encounters: list[Callable[[_Road, float], None]] = [_crawler, partial(_drifter, -1), partial(_drifter, 1)]
    encounters += [_follower, _boxed_in] if asks_for_unless(cases) else [_follower]
    road, poses, rows, crashes = _Road(), [], [], []
    for encounter in encounters:
        road.touched = False
        for step in range(round(ENCOUNTER / STEP)):
            seen, touched = road.distances(), road.touched
            rows.append([*(1 - each for each in seen), road.speed / TOP_SPEED] if reports_closeness(network) else seen)
            poses.append([road.x, road.y, road.heading, road.ahead, road.lane, -road.behind])
            controls = forward(network.layers, np.array(rows[-1]).reshape(1, *network.input_shape))
            road.move(*map(_share, controls.ravel().tolist()))
            encounter(road, step * STEP)
            if road.touched and not touched:
                crashes.append(len(poses) - 1)
    return Drive(np.array(poses), np.array(rows), crashes)


def _share(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0


def _toward(value: float, goal: float, speed: float) -> float:
    return value + max(-speed * STEP, min(goal - value, speed * STEP))
