"""Drivers that a hand can wire."""

from knobnet_service.tasks.challenges.world_kind import WorldKind
from knobnet_shared.messages import Param

TRACK = (WorldKind.built_in / "track.toml").read_text("utf-8")
TANGLED_TRACK = TRACK.replace("spread = 0", "spread = 1")

FRONT_LEFT, FRONT_RIGHT = Param(0, "weight", (0, 1)), Param(0, "weight", (0, 3))
PEDAL, BRAKE = Param(0, "bias", (1,)), Param(0, "weight", (1, 2))
ANGLE, SPIN = Param(0, "weight", (0, 2)), Param(0, "weight", (0, 3))

CAREFUL = {FRONT_LEFT: 1, FRONT_RIGHT: -1, PEDAL: 0.25}
RECKLESS = CAREFUL | {PEDAL: 1}
BRISK = CAREFUL | {PEDAL: 0.7, BRAKE: -0.8}
RACER = RECKLESS | {BRAKE: -1.25}
STEADY = {ANGLE: 1, SPIN: 0.5}


def wired(task, wires):
    network = task.start()
    for param, value in wires.items():
        network.set(param, value)
    return network


def score_of(task, wires):
    return task.scoring(wired(task, wires)).first_score()
