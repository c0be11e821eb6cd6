"""Backpropagation for one parameter and one case, with the network's own numbers filled in.

The page calls a neuron's δ its blame: the loss's slope in that neuron's sum.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knobnet_service.features.teaching.forward_pass import annotation
from knobnet_service.features.teaching.steps import (
    MOST_LINES,
    MOST_TERMS,
    Example,
    as_printed,
    factor,
    is_plain_dense,
    largest,
    leak_note,
    line,
    names_of,
    neuron,
    number,
    printed,
    sum_of_products,
    weight,
)
from knobnet_service.network import Array, Dataset, Network, Param, Stage, Tunable, gradients
from knobnet_service.network.activations import Softmax
from knobnet_service.network.arrays import bounded
from knobnet_service.network.forward import every_stage, trace
from knobnet_service.network.objective import Objective
from knobnet_shared.labels import label
from knobnet_shared.working import Line, Step, Working

RATE = 0.1  # of the one step of gradient descent that is worked out


@dataclass(frozen=True)
class Explanation:
    label: str
    steps: list[Step]
    gradient: float  # for this one case


def explain(network: Network, example: Example, param: Param) -> Explanation:
    network.get(param)
    chain = _Chain(*as_printed(network, example), param)
    steps, gradient = chain.blame_steps(), chain.gradient()
    last, before = chain.gradient_step(gradient), steps[-1] if steps else Step("", "", [])
    return Explanation(
        label(param), [*steps, replace(last, lit=[*before.lit, param], numbers=before.numbers)], gradient
    )


def descent_step(network: Network, param: Param, gradient: float, over: str, lit: list[Param]) -> Step:
    """What to do about a gradient, which was taken `over` some cases."""
    name, (value, gradient) = label(param), printed([network.get(param), gradient]).tolist()
    way = f"is {number(gradient)}, so turning {name} {'down' if gradient > 0 else 'up'} lowers the loss"
    text = f"Over {over} the gradient {way if gradient else 'is 0: a small turn changes nothing'}."
    working: Working = [weight(network, param), f" − {RATE} × {factor(gradient)}"]
    new = line(f"new {name}", f"{name} − {RATE} × gradient", working, value - RATE * gradient)
    return Step("Step downhill", f"{text} Gradient descent takes a small step against it.", [new], lit=lit)


class _Chain:
    """Goes back from the loss to the parameter's layer."""

    def __init__(self, network: Network, example: Example, param: Param) -> None:
        self.network, self.example, self.param = network, example, param
        self.case = Dataset(example.inputs[None], example.targets[None])
        self.objective = objective = Objective(network, self.case, example.loss)
        row = trace(objective.layers, objective.inputs.astype(np.float64), printed)
        self.stages = list(every_stage(row))
        self.depth_of = {stage.layer: depth for depth, stage in enumerate(self.stages)}
        self.depths = [depth for depth, stage in enumerate(self.stages) if isinstance(stage.layer, Tunable)]
        self.averaged = network.output_size if objective.loss.averaged else 1  # how many outputs the loss is a mean of
        self.outputs = self.stages[-1].activations
        error = objective.slopes(self.outputs)
        if example.loss == "cross-entropy" and is_plain_dense(self.stages[-1]):
            # Its slope in a sum is the probability less the target.
            self.outputs = printed(error * self.averaged + example.targets)
            error = (self.outputs - example.targets) / self.averaged
        self.errors: dict[int, Array] = {}  # for each stage, the loss's slope in its activations,
        self.deltas: dict[int, Array] = {}  # and in its sums
        self.returned: dict[int, list[Array]] = {}  # for a skip connection, what comes back along each path
        self._go_back(row, error)

    def _go_back(self, row: Sequence[Stage], error: Array) -> Array:
        for stage in reversed(row):
            depth = self.depth_of[stage.layer]
            self.errors[depth] = printed(bounded(error))
            delta = self.deltas[depth] = printed(_delta(stage, self.errors[depth]))
            if stage.held:
                self.returned[depth] = [printed(bounded(self._go_back(path, delta))) for path in stage.held]
                error = np.sum(self.returned[depth], axis=0)
            else:
                error = stage.layer.backward(stage.inputs, delta)
        return error

    def _taker(self, depth: int) -> int:
        """The stage that takes this one's activations: the outermost that they go into, or else the skip they end."""
        values = self.stages[depth].activations
        takers = [later for later, stage in enumerate(self.stages) if stage.inputs is values]
        enclosing = (
            later
            for later, stage in enumerate(self.stages)
            if any(path and path[-1].activations is values for path in stage.held)
        )
        return takers[-1] if takers else next(enclosing)

    def _reached(self) -> set[int]:
        """The stages that the parameter moves. It does not move the other path of its own skip connection."""
        moved = [self.stages[self.depths[self.param.layer]]]
        for stage in self.stages:
            sources = [stage.inputs, *(path[-1].activations for path in stage.held if path)]
            if any(source is each.activations for source in sources for each in moved):
                moved.append(stage)
        return {self.depth_of[stage.layer] for stage in moved}

    def blame_steps(self) -> list[Step]:
        steps: list[Step] = []
        lit: list[Param] = []
        numbers: list[list[float] | None] = [None] * (len(self.depths) + 1)
        reached = self._reached()
        for layer in reversed(range(self.param.layer, len(self.depths))):
            depth = self.depths[layer]
            stage, deltas = self.stages[depth], self.deltas[depth]
            if not is_plain_dense(stage) or depth not in reached:
                continue
            own = layer == self.param.layer
            units = [self.param.index[0]] if own else largest(deltas[0], MOST_LINES)
            lines = [found for unit in units for found in self._blame_lines(layer, unit)]
            lit = lit + [part.param for found in lines for part in found.working if not isinstance(part, str)]
            numbers = [*numbers[: layer + 1], annotation(deltas), *numbers[layer + 2 :]]
            text = f"{self._source_of_blame(depth)} {stage.layer.function.slope_meaning}".strip()
            text += leak_note(stage.layer)
            title = f"Blame of neuron {neuron(layer, units[0])}" if own else f"Blame in layer {layer + 1}"
            steps.append(Step(title, text, lines, 0 if own else deltas.size - len(units), lit, numbers))
        return steps

    def gradient(self) -> float:
        param, depth = self.param, self.depths[self.param.layer]
        if not is_plain_dense(self.stages[depth]):
            return gradients(self.network, self.case, self.example.loss).get(param)
        incoming = 1 if param.kind == "bias" else self.stages[depth].inputs[0, param.index[1]]
        return float(printed(self.deltas[depth][0, param.index[0]] * incoming))

    def gradient_step(self, gradient: float) -> Step:
        param, depth = self.param, self.depths[self.param.layer]
        name, stage = label(param), self.stages[depth]
        formula, working = "", ""
        if not is_plain_dense(stage) and stage.sums.shape[1:] == self.network.tunable[param.layer].weight.shape:
            text = f"{stage.layer.meaning} The gradient of {name} is its unit's blame"
            text += "." if param.kind == "bias" else ", times the number that it multiplies."
        elif not is_plain_dense(stage):
            text = f"This layer uses {name} in many places. Its gradient adds up blame × input over all of them."
        elif param.kind == "bias":
            text = "A bias goes straight into its neuron's sum, so its gradient is that neuron's blame."
            formula = f"δ{neuron(param.layer, param.index[0])}"
        else:
            text = "A weight's gradient is the blame of the neuron it feeds, times the number that comes in along it."
            unit, source = param.index
            incoming = names_of(self.network, self.stages, stage.inputs, self.example)(source)
            formula = f"δ{neuron(param.layer, unit)} × {incoming}"
            working = f"{factor(self.deltas[depth][0, unit])} × {factor(stage.inputs[0, source])}"
        lines = [line(f"∂L/∂{name}", formula, [working] if working else [], gradient)]
        return Step(f"Gradient of {name}", text, lines)

    def _source_of_blame(self, depth: int) -> str:
        if depth == len(self.stages) - 1:
            return "Start at the loss. A neuron's blame δ is how fast the loss grows when that neuron's sum grows."
        taker = self.stages[self._taker(depth)]
        if taker.held and taker.inputs is self.stages[depth].activations:
            return "These neurons feed both paths of a skip connection. The blame that comes back along each is added."
        if taker.held:
            return "This layer ends a path of a skip connection, whose sum hands its whole blame to each of its paths."
        if is_plain_dense(taker):
            return "Blame flows back along each wire that leaves a neuron, multiplied by that wire's weight."
        return "Blame comes back through the layers that follow. δ is how fast the loss grows with a neuron's sum."

    def _blame_lines(self, layer: int, unit: int) -> list[Line]:
        """First the loss's slope in the activation; then, through the activation's own slope, in the sum."""
        depth, name = self.depths[layer], neuron(layer, unit)
        stage, delta = self.stages[depth], self.deltas[depth][0, unit]
        formula, working, error = self._error(layer, unit)
        if stage.layer.activation == "linear":
            return [line(f"δ{name}", formula, working, delta)]
        first = line(f"∂L/∂a{name}", formula, working, error)
        if isinstance(stage.layer.function, Softmax):
            share, mean = stage.activations[0, unit], _mean_error(stage, self.errors[depth]).item()
            numbers = f"{factor(share)} × ({factor(error)} − {factor(mean)})"
            return [first, line(f"δ{name}", f"a{name} × (∂L/∂a{name} − Σ a × ∂L/∂a)", [numbers], delta)]
        if stage.layer.function.across_units:
            return [first, line(f"δ{name}", "", [], delta)]
        slope = _slopes(stage)[0, unit]
        formula = f"∂L/∂a{name} × slope of {stage.layer.activation} at z{name}"
        return [first, line(f"δ{name}", formula, [f"{factor(error)} × {factor(slope)}"], delta)]

    def _error(self, layer: int, unit: int) -> tuple[str, Working, float]:
        depth = self.depths[layer]
        error = float(self.errors[depth][0, unit])
        if depth == len(self.stages) - 1:
            formula, working = self._loss_slope(f"a{neuron(layer, unit)}", unit)
            return formula, [working], error
        taker = self._taker(depth)
        following, deltas = self.stages[taker], self.deltas[taker]
        if following.held and following.inputs is self.stages[depth].activations:
            return "through + around", [" + ".join(factor(each[0, unit]) for each in self.returned[taker])], error
        if not is_plain_dense(following):
            return "", [], error
        onward = self.depths.index(taker)
        shares: Array = self.network.tunable[onward].weight[:, unit] * deltas[0]
        terms = [
            (Param(onward, "weight", (later, unit)), f"δ{neuron(onward, later)}", float(deltas[0, later]))
            for later in largest(shares, MOST_TERMS)
        ]
        return *sum_of_products(self.network, terms, error, len(shares)), error

    def _loss_slope(self, name: str, unit: int) -> tuple[str, str]:
        if self.example.loss == "cross-entropy" and not self.objective.left_off.gives_chances:
            name = "probability"
        form = self.objective.loss.slope_formula + (f" / {self.averaged}" if self.averaged > 1 else "")
        numbers = factor(self.outputs[0, unit]), factor(self.example.targets[unit])
        return form.format(name, self.example.target_name(unit)), form.format(*numbers)


def _delta(stage: Stage, error: Array) -> Array:
    """From the factors that its line shows."""
    if isinstance(stage.layer.function, Softmax):
        return stage.activations * (error - _mean_error(stage, error))
    if stage.layer.function.across_units:
        return stage.layer.delta(stage.sums, stage.activations, error)
    return error * _slopes(stage)


def _slopes(stage: Stage) -> Array:
    return printed(stage.layer.delta(stage.sums, stage.activations, np.ones_like(stage.sums)))


def _mean_error(stage: Stage, error: Array) -> Array:
    return printed((stage.activations * error).sum(axis=-1, keepdims=True))
