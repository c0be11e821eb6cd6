"""The forward pass of one case, with the network's own numbers filled in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knobnet_service.features.teaching.steps import (
    MOST_LINES,
    MOST_TERMS,
    Example,
    Names,
    as_printed,
    factor,
    is_plain_dense,
    largest,
    layer_title,
    leak_note,
    line,
    names_of,
    neuron,
    printed_trace,
    sum_of_products,
    weight,
)
from knobnet_service.network import Array, Dataset, Network, Param, Stage, Tunable, measure
from knobnet_service.network.activations import Sigmoid, Softmax
from knobnet_service.network.fixed import Rearranging
from knobnet_service.network.forward import every_stage
from knobnet_service.network.losses import NAMED_LOSSES
from knobnet_shared.labels import label
from knobnet_shared.working import Line, Step, TracedStage

MOST_TRACED = 4096  # numbers of one stage in a trace
MOST_ANNOTATED = 32  # neurons of one layer that show their numbers
_LARGEST_EXPONENT = 200  # of a power of e that a calculator can show


class Given(Step):
    """A step whose numbers a student cannot work out from the page: the inputs, or their scaling, for instance."""


def traced_stages(network: Network, inputs: Array) -> tuple[list[TracedStage], list[float]]:
    """Each layer's numbers for one case, and the outputs."""
    stages = network.trace(inputs[None])
    traced = [
        TracedStage(
            type=type(stage.layer).__name__,
            layer=network.tunable.index(stage.layer) if isinstance(stage.layer, Tunable) else None,
            activation=stage.layer.activation,
            shape=stage.sums.shape[1:],
            sums=stage.sums.ravel()[:MOST_TRACED].tolist(),
            activations=stage.activations.ravel()[:MOST_TRACED].tolist(),
            attention=None if (attention := stage.attention) is None else attention[0].tolist(),
        )
        for stage in every_stage(stages)
    ]
    return traced, stages[-1].activations.ravel().tolist()


def case_loss(network: Network, example: Example) -> float:
    return measure(network, Dataset(example.inputs[None], example.targets[None]), example.loss).loss


def forward_steps(network: Network, example: Example) -> list[Step]:
    network, example = as_printed(network, example)
    stages = printed_trace(network.layers, network.shaped(example.inputs[None]))
    steps = _steps(network, stages, example, "The case comes in as numbers.")
    return [*steps, replace(_loss_step(network, stages, example), numbers=steps[-1].numbers)]


def steps_to_outputs(network: Network, example: Example, about_inputs: str) -> list[Step]:
    """For inputs that have no targets, and so no loss."""
    network, example = as_printed(network, example)
    return _steps(network, printed_trace(network.layers, network.shaped(example.inputs[None])), example, about_inputs)


def _steps(network: Network, stages: list[Stage], example: Example, about_inputs: str) -> list[Step]:
    numbers: list[list[float] | None] = [None] * (len(network.tunable) + 1)
    numbers[0] = annotation(next(stage for stage in stages if isinstance(stage.layer, Tunable)).inputs)
    names = names_of(network, stages, stages[0].inputs, example)
    inputs = _listing(Given, "Inputs", about_inputs, names, example.inputs)
    steps = [replace(inputs, numbers=list(numbers))]
    for stage in stages:
        for step, values in _layer_steps(network, stages, stage, example):
            if isinstance(stage.layer, Tunable):
                numbers[network.tunable.index(stage.layer) + 1] = annotation(values)
            steps.append(replace(step, numbers=list(numbers)))
    return steps


def annotation(values: Array) -> list[float] | None:
    return values.ravel().tolist() if values.size <= MOST_ANNOTATED else None


def output_names(network: Network, stages: Sequence[Stage]) -> list[str]:
    if is_plain_dense(stages[-1]):
        return [f"a{neuron(len(network.tunable) - 1, unit)}" for unit in range(network.output_size)]
    return [f"out{unit + 1}" for unit in range(network.output_size)]


def _layer_steps(network: Network, stages: list[Stage], stage: Stage, example: Example) -> Iterator[tuple[Step, Array]]:
    layer, count = stage.layer, stage.activations.size
    if not is_plain_dense(stage):
        if not isinstance(layer, Rearranging) or layer.activation != "linear":
            shape = " × ".join(map(str, stage.sums.shape[1:]))
            text = f"{layer.meaning} {layer.function.meaning} It gives {shape} numbers.".strip()
            names = names_of(network, stages, stage.activations, example)
            if stage is stages[-1]:
                names = output_names(network, stages).__getitem__
            kind = Step if layer.hands_on or stage.held else Given  # an activation by itself can be worked out
            step = _listing(kind, layer_title(network, layer), text, names, stage.activations.ravel())
            if stage.held:
                step = replace(step, lines=_skip_lines(network, stages, stage, names, example))
            yield step, stage.activations
        return
    assert isinstance(layer, Tunable)
    number, units = network.tunable.index(layer), range(min(count, MOST_LINES))
    names = names_of(network, stages, stage.inputs, example)
    sums = [_sum_line(network, stage, number, unit, names) for unit in units]
    lit = [part.param for sum_line in sums for part in sum_line.working if not isinstance(part, str)]
    text = "Each neuron multiplies its inputs by its weights, and adds them up with its bias."
    if layer.activation == "linear":
        text += " This layer has no activation function, so each sum z is passed on as it is: a = z."
    yield Step(f"Layer {number + 1}: sums", text, sums, count - len(units), lit), stage.sums
    if layer.activation != "linear":
        form, text = layer.function.formula, layer.function.meaning + leak_note(layer)
        workable = not layer.function.across_units or abs(stage.sums.max()) < _LARGEST_EXPONENT
        total = f"{np.exp(stage.sums.clip(max=_LARGEST_EXPONENT)).sum():.9g}".replace("-", "−")
        lines = []
        for unit in units:
            name, working = neuron(number, unit), form.format(z=factor(stage.sums[0, unit]).strip("()"), total=total)
            formula = form.format(z=f"z{name}", total="Σ exp(z)")
            lines.append(line(f"a{name}", formula, [working] if workable else [], stage.activations[0, unit]))
        yield Step(f"Layer {number + 1}: {layer.activation}", text, lines, count - len(units)), stage.activations


def _skip_lines(network: Network, stages: list[Stage], stage: Stage, names: Names, example: Example) -> list[Line]:
    """What came through the layers, plus what came around them."""
    ends = [path[-1].activations if path else stage.inputs for path in stage.held]
    function, results = stage.layer.function, stage.activations.ravel()
    sources = [names_of(network, stages, end, example) for end in ends]
    lines = []
    for place in largest(results, MOST_LINES):
        symbols = " + ".join(name(place) for name in sources) if stage.sums.ndim == 2 else "through + around"
        numbers = " + ".join(factor(float(end.flat[place])) for end in ends)
        formula, working = (function.formula.format(z=f"({each})", total="Σ exp(z)") for each in (symbols, numbers))
        if stage.layer.activation == "linear":
            formula, working = symbols, numbers
        lines.append(line(names(place), formula, [] if function.across_units else [working], results[place]))
    return lines


def _sum_line(network: Network, stage: Stage, layer: int, unit: int, names: Names) -> Line:
    inputs, tunable = stage.inputs[0], network.tunable[layer]
    shown = largest(tunable.weight[unit] * inputs, MOST_TERMS)
    terms = [(Param(layer, "weight", (unit, source)), names(source), float(inputs[source])) for source in shown]
    products = stage.sums[0, unit] - (0 if tunable.bias is None else tunable.bias[unit])
    formula, working = sum_of_products(network, terms, float(products), len(inputs))
    if tunable.bias is not None:
        bias = Param(layer, "bias", (unit,))
        formula, working = f"{formula} + {label(bias)}", [*working, " + ", weight(network, bias)]
    return line(f"z{neuron(layer, unit)}", formula, working, stage.sums[0, unit])


def _listing(kind: type[Step], title: str, text: str, names: Names, values: Array) -> Step:
    shown = largest(values, MOST_LINES)
    lines = [line(names(index), "", [], values[index]) for index in shown]
    return kind(title, text, lines, len(values) - len(shown))


def _loss_step(network: Network, stages: list[Stage], example: Example) -> Step:
    outputs, targets, names = stages[-1].activations.ravel(), example.targets, output_names(network, stages)
    loss, function = NAMED_LOSSES[example.loss], stages[-1].layer.function
    formula = working = ""
    value, chance = case_loss(network, example), 0.0  # of the right answer
    if (form := loss.formula) and len(outputs) <= MOST_TERMS:
        whole = "{}" if len(outputs) == 1 else f"({{}}) / {len(outputs)}"
        formula = whole.format(" + ".join(map(form.format, names, map(example.target_name, range(len(names))))))
        working = whole.format(
            " + ".join(map(form.format, map(factor, outputs.tolist()), map(factor, targets.tolist())))
        )
        value = float(loss.terms(outputs, targets).mean())
    elif not form and isinstance(function, Softmax) and targets.max() == targets.sum() == 1:
        right = int(targets.argmax())
        formula, working, chance = f"−ln({names[right]})", f"−ln({factor(outputs[right])})", outputs[right]
    elif not form and isinstance(function, Sigmoid) and targets.tolist() in ([0], [1]):
        form, chance = ("−ln({})", outputs[0]) if targets[0] else ("−ln(1 − {})", 1 - outputs[0])
        formula, working = form.format(names[0]), form.format(factor(outputs[0]))
    if chance:
        value = -math.log(chance)
    elif not loss.formula:  # a probability that is printed as 0 has no logarithm
        formula = working = ""
    text = f"The loss of this case is {loss.meaning}. The room's loss is the mean over all the cases."
    return Step("Loss", text, [line("L", formula, [working] if working else [], value)])
