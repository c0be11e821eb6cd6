"""Exercises on a room's own weights: the forward pass, the loss, one gradient, and one step downhill."""

from knobnet_service.features.teaching.chain_rule import descent_step, explain
from knobnet_service.features.teaching.forward_pass import Given, forward_steps
from knobnet_service.features.teaching.steps import MOST_LINES, Example, number
from knobnet_service.network import Network, Param
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import label
from knobnet_shared.working import Exercise, Step, Worksheet

MOST_PARAMETERS = 64


def make_worksheet(network: Network, example: Example, param: Param, with_key: bool) -> Worksheet:
    widest = max(shape[-1] for shape in network.shapes)
    if not network.is_dense or network.size > MOST_PARAMETERS or widest > MOST_LINES:
        raise KnobnetError(
            f"A worksheet is for a dense network of at most {MOST_PARAMETERS} parameters, "
            f"with at most {MOST_LINES} neurons in a layer."
        )
    params = [network.param_at(position) for position in range(network.size)]
    network = network.copy()
    network.load_vector(network.vector().round(4))  # less to copy by hand
    steps = forward_steps(network, example)
    chain = explain(network, example, param)
    descent = descent_step(network, param, chain.gradient, "this case", [])
    # The descent step's usual text states the gradient, which the student is to work out.
    steps += [*chain.steps, Step(descent.title, "Take one step of gradient descent on this case.", descent.lines)]
    given = [(line.name, line.result) for step in steps if isinstance(step, Given) for line in step.lines]
    given += [(example.target_name(unit), number(target)) for unit, target in enumerate(example.targets)]
    steps = [step for step in steps if not isinstance(step, Given)]
    exercises = [Exercise(step.title, step.text, [(line.name, line.formula) for line in step.lines]) for step in steps]
    weights = [(label(each), number(network.get(each))) for each in params]
    return Worksheet(weights, given, exercises, [step.lines for step in steps] if with_key else None)
