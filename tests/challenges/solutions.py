"""A solution on the knobs' grid for every challenge that is meant for hands. The product knows none of them."""

from knobnet_service.network import Param


def gate(both, either, bias):
    """The hidden units count the inputs that are on, and say whether both are."""
    return [1, 1, 1, 1, 0, -1, either, both, bias]


def weight(layer, *index):
    return Param(layer, "weight", index)


def bias(layer, *index):
    return Param(layer, "bias", index)


# A list gives every parameter, in the order of Network.vector(). A dict gives the changes to the start.
SOLUTIONS = {
    "neuron": [2, -1],
    "negation": [1, 0, -1, 0],
    "negation-2": [1, -1, 0, 0, -1, 1, 0],
    "forward-pass": {bias(1, 0): -0.06, bias(1, 1): 1},
    "not": [-1, 1],
    "and-neuron": [1, 1, -1],
    "and": gate(1, 0, 0),
    "or": gate(-1, 1, 0),
    "nand": gate(-1, 0, 1),
    "nor": gate(1, -1, 1),
    "xor": gate(-2, 1, 0),
    "xnor": gate(2, -1, 1),
    "half-adder": [1, 1, 1, 1, 0, -1, 1, -2, 0, 1, 0, 0],
    "curve": [1, 1, 1, 2, 0.5, -1, 1, -2, 1.5, -0.5],
    "car-wiring": {weight(0, 0, 0): 1, weight(0, 1, 4): -1, bias(0, 1): 1, weight(0, 2, 3): 1, weight(0, 3, 2): 1},
    "car-wiring-2": {weight(0, 0, 1): -1, weight(0, 1, 0): -1, weight(0, 2, 2): -1, weight(0, 3, 3): -1},
    "blobs": [1, 1, 0],
    "circle": [1, 0, -1, 0, 0, 1, 0, -1, 0, 0, 0, 0, -0.85, -0.85, -0.85, -0.85, 3],
    "quadrants": [1, 1, -1, -1, 1, -1, -1, 1, 0, 0, 0, 0, 1, 1, -1, -1, 0],
    "tilt": [0.1, 0.1, 0],
    "patterns": {weight(0, 0, 2): 1, weight(0, 0, 5): 1, weight(0, 0, 4): -1},
    "digits-0-1": {weight(0, 0, 28): 3, weight(0, 0, 36): 3, weight(0, 0, 34): -3},
    "digits-3-8": {weight(0, 0, 43): 3, weight(0, 0, 46): -3, weight(0, 0, 42): 2, weight(0, 0, 58): -2},
    "edges": [-1, 0, 1] * 3,
    "transformer": {bias(1, 0, 0): 3, weight(1, 2, 0, 0): 2, weight(1, 3, 2, 0): 2},
}


def apply(solution, network):
    if isinstance(solution, list):
        network.load_vector(solution)
    else:
        for param, value in solution.items():
            network.set(param, value)
    return network
