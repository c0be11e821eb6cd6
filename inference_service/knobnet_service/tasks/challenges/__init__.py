"""Challenges: a network, its data, a start and a pass rule, each described by one TOML file."""

from knobnet_service.tasks.challenges.challenge import Challenge
from knobnet_service.tasks.challenges.library import Library, Summary
from knobnet_service.tasks.grid import Grid

__all__ = ["Challenge", "Grid", "Library", "Summary"]
