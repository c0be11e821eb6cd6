"""Gradient descent: two ways to turn a gradient into a step downhill."""

from math import sqrt

import numpy as np

from knobnet_service.network import Array
from knobnet_service.training.recipe import Recipe
from knobnet_service.training.state import State

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual settings (Kingma and Ba, 2015)


def sgd(gradient: Array, recipe: Recipe, state: State) -> Array:
    """A ball that rolls downhill, and keeps some of its speed."""
    if state.velocity is None:
        state.velocity = np.zeros_like(gradient)
    state.velocity *= recipe.momentum
    state.velocity += gradient
    return recipe.rate * state.velocity


def adam(gradient: Array, recipe: Recipe, state: State) -> Array:
    """Each parameter moves by about `rate`, however steep its own slope is."""
    if state.velocity is None or state.energy is None:
        state.velocity, state.energy = np.zeros_like(gradient), np.zeros_like(gradient)
    state.velocity += (1 - BETA1) * (gradient - state.velocity)
    state.energy += (1 - BETA2) * (gradient * gradient - state.energy)
    # Both means began at 0, so at first they are too small by these factors.
    warm1, warm2 = 1 - BETA1**state.steps, 1 - BETA2**state.steps
    step: Array = recipe.rate / warm1 * state.velocity / (np.sqrt(state.energy) / sqrt(warm2) + EPSILON)
    return step
