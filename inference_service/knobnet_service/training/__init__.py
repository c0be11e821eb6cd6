"""Letting the computer turn the knobs."""

from knobnet_service.training.base import BaseTrainer
from knobnet_service.training.recipe import CASE_METHODS, METHODS, WORLD_METHODS, Method, Recipe
from knobnet_service.training.state import BestEpoch, EpochLosses, State
from knobnet_service.training.trainer import Trainer

__all__ = [
    "CASE_METHODS",
    "METHODS",
    "WORLD_METHODS",
    "BaseTrainer",
    "BestEpoch",
    "EpochLosses",
    "Method",
    "Recipe",
    "State",
    "Trainer",
]
