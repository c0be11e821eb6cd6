"""What the coach says. On a 16-column LCD, nine characters fit beside the loss."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from knobnet_service.features.teaching.diagnoses import Finding, Trouble
from knobnet_service.features.teaching.steps import neuron
from knobnet_service.network import Param
from knobnet_service.rooms.boards.numbers import value_text
from knobnet_shared.formatting import format_value
from knobnet_shared.labels import label
from knobnet_shared.teaching_views import Sign


@dataclass(frozen=True)
class Hint:
    sign: Sign
    headline: str
    detail: str
    lcd: tuple[str, ...]  # longest first
    param: Param | None = None  # the knob to turn, and
    target: float | None = None  # how far: at the top level only


@dataclass(frozen=True)
class Diagnosis:
    trouble: Trouble
    name: str
    cause: str
    cure: str
    lcd_name: tuple[str, ...]
    lcd_cure: tuple[str, ...]


THINKING = Hint("thinking", "Thinking…", "", ())
TRY_IT = Hint("wait", "Turn a knob", "I will say whether you are getting warmer.", ())
NO_BETTER = Hint("wait", "I see no better move", "This may be as good as this network gets.", ("no better",))
STUCK = Hint("wait", "You are stuck", "Small turns no longer help.", ("stuck",))
ASK_ON_LCD = ("way out: menu, Hint", "menu>Hint")
SOLVED = Hint("warmer", "Solved", "Well done.", ())
OTHERS = Hint("wait", "Over to your team", "The knobs that have to move are in other hands.", ("team's turn", "wait"))
BY_TREND = {
    -1: Hint("warmer", "Warmer", "The loss is falling. Keep going.", ("warmer",)),
    0: Hint("wait", "No change", "That turn left the loss as it was.", ("no change",)),
    1: Hint("colder", "Colder", "The loss is rising. Try the other way.", ("colder",)),
}
FOLLOW_THE_PLAN = "The coach's plan allows for this, so go on with it."
_ESCAPE = "This is the way out of a local minimum, so the loss may rise for now."


class Knob(NamedTuple):
    param: Param
    name: str  # as on the LCD


def which_way(knob: Knob, value: float, target: float, escaping: bool) -> Hint:
    if target == value:
        detail = "The way out does not need it." if escaping else "By itself it can do no better."
        return Hint("wait", f"Leave {knob.name}", f"{detail} Try another knob.", ("try another knob", "leave it"))
    way: Sign = "up" if target > value else "down"
    detail = _ESCAPE if escaping else "The lowest loss for this knob lies that way."
    return Hint(way, f"Turn {knob.name} {way}", detail, (f"turn {way}",))


@lru_cache(maxsize=4096)
def go_to(knob: Knob, target: float, step: float, detail: str) -> Hint:
    headline = f"Next: {knob.name} to {format_value(target, step)}"
    return Hint("go", headline, detail, (f"go to {knob.name}", f"go {knob.name}"), knob.param, target)


def turn_to(knob: Knob, value: float, target: float, step: float, detail: str) -> Hint:
    return _turn_to(knob, "up" if target > value else "down", target, step, detail)


@lru_cache(maxsize=4096)
def _turn_to(knob: Knob, way: Sign, target: float, step: float, detail: str) -> Hint:
    text = value_text(target, step)
    headline = f"Turn {knob.name} {way} to {format_value(target, step)}"
    return Hint(way, headline, detail, (f"turn {way} to {text}", f"to {text}"), knob.param, target)


def plan_detail(moves: int, solves: bool) -> str:
    if not solves:
        return "This brings the loss down." if moves == 1 else f"Together, {moves} moves bring the loss down."
    return "This one solves it." if moves == 1 else f"{moves} moves to go. The loss may rise first."


def diagnose(finding: Finding) -> Diagnosis:
    if finding.param is None:
        return Diagnosis(
            "minimum",
            "Local minimum",
            "No single knob can lower the loss.",
            "Two or more have to move together: turn one a good way although the loss rises, then adjust the others.",
            ("local minimum", "local min"),
            ("go uphill first", "go uphill"),
        )
    knob, unit = label(finding.param), neuron(finding.param.layer, finding.param.index[0])
    if finding.trouble == "dead":
        return Diagnosis(
            "dead",
            f"Dead ReLU: neuron {unit}",
            "Its sum is never above 0, so it always gives 0 and small turns of its knobs do nothing.",
            f"Turn {knob} up until it wakes.",
            (f"dead ReLU {unit}", "dead ReLU"),
            (f"turn {knob} up", f"{knob} up"),
        )
    if finding.trouble == "saturated":
        return Diagnosis(
            "saturated",
            f"Saturated: neuron {unit}",
            "Its sum is far out on the flat part of its curve in every case, so its knobs hardly matter.",
            f"Turn {knob} and the neuron's weights toward 0.",
            (f"saturated {unit}", "saturated"),
            (f"turn {knob} toward 0", f"{knob} to 0"),
        )
    return Diagnosis(
        "limit",
        f"At its limit: {knob}",
        "The loss would go on falling, but the knob goes no further.",
        "Let others do its work: enlarge a weight before or after it, or shrink those that pull against it.",
        (f"{knob} at limit", "at limit"),
        ("try another knob", "try other"),
    )
