"""A pole on a cart, with the constants, inputs and units of gymnasium's CartPole-v1.

Inputs    the cart's position (m) and speed (m/s); the pole's angle (rad) and spin (rad/s). Right is positive
Output    above 0 pushes the cart to the right, and anything else to the left
Goal      500 steps before the pole falls or the cart leaves the track
"""

from math import radians
from typing import Any

import numpy as np

from knobnet_service.network import Array
from knobnet_service.tasks.worlds.world import Flags, World

GRAVITY = 9.8  # m/s²
CART_MASS, POLE_MASS = 1.0, 0.1  # kg
HALF_POLE = 0.5  # m
FORCE = 10.0  # N
FURTHEST = 2.4  # m
STEEPEST = radians(12)
START_SPREAD = 0.05


class Balance(World):
    name = "balance"
    input_names = state_names = ("position", "speed", "angle", "spin")
    short_names = ("pos", "speed", "angle", "spin")
    output_names = ("push",)
    step_seconds, steps = 0.02, 500
    goal, enough, unit = 500, 475, "steps"
    rule = f"Solved when the pole stays up for {enough} of {steps} steps, on average."
    usual_starts = 32

    def __init__(self, seed: int, starts: int) -> None:
        self.starts = np.random.default_rng(seed).uniform(-START_SPREAD, START_SPREAD, (starts, 4)).T

    def sense(self, state: Array) -> Array:
        return state.T

    def step(self, state: Array, outputs: Array) -> Array:
        """The equations of Barto, Sutton and Anderson (1983) without friction, in one Euler step."""
        _, speed, angle, spin = state
        sin, cos, mass = np.sin(angle), np.cos(angle), CART_MASS + POLE_MASS
        push = (np.where(outputs[:, 0] > 0, FORCE, -FORCE) + POLE_MASS * HALF_POLE * spin * spin * sin) / mass
        spin_up = (GRAVITY * sin - cos * push) / (HALF_POLE * (4 / 3 - POLE_MASS / mass * cos * cos))
        speed_up = push - POLE_MASS * HALF_POLE / mass * spin_up * cos
        rates: Array = np.array([speed, speed_up, spin, spin_up])
        return state + self.step_seconds * rates

    def endings(self, state: Array) -> dict[str, Flags]:
        return {"fell": np.abs(state[2]) > STEEPEST, "off-track": np.abs(state[0]) > FURTHEST}

    def achieved(self, state: Array, steps: Array) -> Array:
        return steps

    def solves(self, achieved: Array) -> bool:
        return bool(achieved.mean() >= self.enough)

    def scenery(self) -> dict[str, Any]:
        return {"limit": FURTHEST, "angle_limit": STEEPEST, "pole": 2 * HALF_POLE}
