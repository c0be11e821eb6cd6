"""A car on a race track.

Inputs    five distance sensors, from left to right: 1 for a wall that touches, down to 0 for one 40 m away or more
Outputs   steer, from -1 (left) to 1 (right); pedal, from -1 (full brake) to 1 (full power)
Goal      a distance that no driver reaches in the 40 seconds, so faster is always better. One lap solves it
"""

from typing import Any

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.worlds.circuit import LENGTH, WIDTH, Circuit
from knobnet_service.tasks.worlds.world import Flags, World

RAYS = np.radians([70, 30, 0, -30, -70])  # from the car's heading, anticlockwise
RANGE = 40.0  # m
CAR_LENGTH, CAR_WIDTH = 4.0, 2.0  # m
POWER = 100.0  # m/s² at full pedal, either way
DRAG = 2.0  # m/s² for each m/s, so the top speed is 50 m/s
LOCK = 0.25  # 1/m: the curvature at full steering, a circle of 4 m radius
GRIP = 16.0  # m/s² sideways. Past it the car runs wide


class Track(World):
    name = "track"
    input_names = ("left", "front left", "ahead", "front right", "right")
    short_names = ("L", "FL", "A", "FR", "R")
    output_names = ("steer", "pedal")
    state_names = ("x", "y", "heading", "speed", "distance")  # and then: how far off centre, and how well aligned
    step_seconds, steps = 0.1, 400
    goal, enough, unit = 2000, LENGTH, "m"  # the goal is top speed, all the time
    rule = "Solved when the car drives a whole lap from each of its starts."
    has_laps, usual_starts = True, 3

    def __init__(self, seed: int, starts: int) -> None:
        """The first start is in the middle of the line. The others are beside it, and a little askew."""
        self.circuit = circuit = Circuit(seed)
        aside, askew = np.random.default_rng(seed).uniform(-1, 1, (starts, 2)).T * (np.arange(starts) > 0)
        x, y = circuit.centre[:, :1] + (circuit.left - circuit.centre)[:, :1] * aside / 2
        along_x, along_y = circuit.centre[:, 1] - circuit.centre[:, 0]
        zeros = np.zeros(starts)
        self.starts = np.array([x, y, np.arctan2(along_y, along_x) + askew / 10, zeros, zeros, zeros, zeros + 1])

    def sense(self, state: Array) -> Array:
        x, y, heading, _, distance = state[:5]
        return 1 - self.circuit.free_way(x, y, distance, heading[:, None] + RAYS, RANGE) / RANGE

    def step(self, state: Array, outputs: Array) -> Array:
        x, y, heading, speed, distance = state[:5]
        steer, pedal = np.minimum(np.maximum(outputs, -1), 1).T
        speed = np.maximum(speed + (POWER * pedal - DRAG * speed) * self.step_seconds, 0)
        way = speed * self.step_seconds
        tightest = GRIP / np.maximum(speed * speed, 1)
        heading = heading - np.minimum(np.maximum(LOCK * steer, -tightest), tightest) * way
        cos, sin = np.cos(heading), np.sin(heading)
        x, y = x + way * cos, y + way * sin
        distance, aside, along_x, along_y = self.circuit.place(x, y, distance + way)
        return np.array([x, y, heading, speed, distance, aside, cos * along_x + sin * along_y])

    def endings(self, state: Array) -> dict[str, Flags]:
        """A car that stands sees the same for ever, and so never moves again."""
        crashed = np.abs(state[5]) > (WIDTH - CAR_WIDTH) / 2
        return {"crash": crashed, "stalled": state[3] == 0, "wrong-way": state[6] < -0.5}

    def achieved(self, state: Array, steps: Array) -> Array:
        """In whole centimetres, so that a car which never moves has achieved nothing."""
        distance: Array = np.floor(100 * state[4].clip(0)) / 100
        return distance

    def solves(self, achieved: Array) -> bool:
        return bool(achieved.min() >= self.enough)

    def lap_seconds(self, states: Array) -> float | None:
        distances = states[:, 4]
        if distances[-1] < LENGTH:
            return None
        over = int(np.argmax(distances >= LENGTH))
        before, after = distances[over - 1 : over + 1].tolist()
        return float(over - (after - LENGTH) / (after - before)) * self.step_seconds

    def scenery(self) -> dict[str, Any]:
        lines = {name: getattr(self.circuit, name).T.round(2).tolist() for name in ("left", "right", "centre")}
        sizes = {"length": LENGTH, "width": WIDTH, "car": [CAR_LENGTH, CAR_WIDTH]}
        return lines | sizes | {"rays": RAYS.tolist(), "range": RANGE}
