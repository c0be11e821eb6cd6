"""Challenges that are taught by example. The recorded cases come first among a challenge's, and are all trained on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from knobnet_service.network import CEILING, Array
from knobnet_service.tasks.challenges import rule, spec_file
from knobnet_service.tasks.challenges.cases import Cases, Split, deal
from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.challenges.drafts import NO_FILE
from knobnet_service.tasks.challenges.spec import MAX_TITLE
from knobnet_shared.errors import KnobnetError

MOST_RECORDED = 200
MOST_NUMBERS_TO_ADD_TO = 20_000  # in a challenge's own cases, which are stored again with each recorded one
_TAUGHT = " · taught"  # after the title of a challenge that has cases of its own too
_FIRST: dict[str, Any] = {
    "version": 1,
    "title": "Taught by example",
    "goal": "Record examples of what the board should do. Then tune or train until the outputs match.",
    "group": "Built by you",
    "network": {"hidden": [4], "activation": "tanh"},
    "knobs": {},
    "solved": {"within": 0.15},
    "training": {"method": "adam", "rate": 0.03, "epochs": 3000, "target": 0.0005},
}


def first_case(
    input_names: Sequence[str], output_names: Sequence[str], inputs: Sequence[float], targets: Sequence[float]
) -> Challenge:
    """A small network for these inputs and outputs, with one case."""
    _check_targets(targets, len(output_names))
    spec = spec_file.validate(_FIRST | {"data": {"source": "stored", "file": NO_FILE, "test": 0.0, "hidden": 0.0}})
    cases = Cases(np.array([inputs], float), np.array([targets], float), input_names, output_names, recorded=1)
    return Challenge("taught", spec, cases, deal(cases, spec.data))


def recorded(challenge: Challenge) -> tuple[Array, Array]:
    """Their inputs, as the network gets them, and their targets."""
    cases, data = challenge.cases, challenge.spec.data
    return cases.inputs[: cases.recorded] * data.scale + data.shift, cases.targets[: cases.recorded]


def takes_more(challenge: Challenge) -> bool:
    cases = challenge.cases
    own = (len(cases.inputs) - cases.recorded) * cases.inputs.shape[1]
    return own <= MOST_NUMBERS_TO_ADD_TO and not (cases.tokens or cases.divisor or challenge.spec.data.limit)


def with_case(base: Challenge, inputs: Sequence[float], targets: Sequence[float]) -> Challenge:
    cases, data, at = base.cases, base.spec.data, base.cases.recorded
    if not takes_more(base):
        raise KnobnetError(f"No case can be added to those of {base.title}. Begin a new network for the board.")
    if at >= MOST_RECORDED:
        raise KnobnetError(f"At most {MOST_RECORDED} cases can be recorded. Take some back.")
    _check_targets(targets, cases.targets.shape[1])
    if cases.classes or base.resolved.rule.accuracy is not None:
        one_hot = len(cases.classes) == len(targets)
        if not rule.are_bits(np.array(targets)) or (one_hot and sum(targets) != 1):
            raise KnobnetError("The target must be one class." if one_hot else "Each target must be 0 or 1 here.")
    elif base.loss == "cross-entropy" and not all(0 <= target <= 1 for target in targets):
        raise KnobnetError("Each target must be from 0 to 1 here.")
    more = replace(
        cases,
        inputs=np.insert(cases.inputs.astype(float), at, (np.array(inputs) - data.shift) / data.scale, axis=0),
        targets=np.insert(cases.targets.astype(float), at, targets, axis=0),
        recorded=at + 1,
    )
    train, test, hidden = (rows + (rows >= at) for rows in base.split[:3])
    train = np.concatenate([np.arange(at + 1), train[train > at]])
    return _with(base, more, Split(train, test, hidden, np.insert(base.split.ranks, at, 1.0)))  # 1 is never held out


def without_case(base: Challenge, at: int) -> Challenge:
    cases = base.cases
    inputs, targets = np.delete(cases.inputs, at, axis=0), np.delete(cases.targets, at, axis=0)
    train, test, hidden = (rows[rows != at] - (rows[rows != at] > at) for rows in base.split[:3])
    fewer = replace(cases, inputs=inputs, targets=targets, recorded=cases.recorded - 1)
    return _with(base, fewer, Split(train, test, hidden, np.delete(base.split.ranks, at)))


def _check_targets(targets: Sequence[float], count: int) -> None:
    if len(targets) != count:
        raise KnobnetError(f"Give one target for each output: {count}, not {len(targets)}.")
    if max(map(abs, targets)) > CEILING:
        raise KnobnetError(f"A target must be within ±{CEILING:g}.")


def _with(base: Challenge, cases: Cases, split: Split) -> Challenge:
    """The same network, rule and recipe. A set that was empty stays so, however many cases there come to be."""
    document = spec_file.as_document(base.spec)
    data = spec_file.for_source(document["data"], "stored") | {"file": NO_FILE}
    data |= {key: 0.0 for key in ("test", "hidden") if not len(getattr(split, key))}
    title = base.title.removesuffix(_TAUGHT)
    if 0 < cases.recorded < len(cases.inputs):
        title = title[: MAX_TITLE - len(_TAUGHT)] + _TAUGHT
    spec = spec_file.validate(document | {"title": title, "group": "Built by you", "par": None, "data": data})
    name = f"{base.name}-taught" if base.origin else base.name
    return Challenge(name, spec, replace(cases, ranks=split.ranks), split, resolved=base.resolved)
