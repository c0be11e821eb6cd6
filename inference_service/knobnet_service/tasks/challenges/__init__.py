"""Challenges: a network, its data, a start and a pass rule, each described by one TOML file."""

from knobnet_service.tasks.challenges.case_scoring import SHOWN_CASES, is_heavy
from knobnet_service.tasks.challenges.challenge import Challenge, with_cases
from knobnet_service.tasks.challenges.derived import imported, suits, variant
from knobnet_service.tasks.challenges.library import Library, Summary
from knobnet_service.tasks.grid import Grid

__all__ = [
    "SHOWN_CASES",
    "Challenge",
    "Grid",
    "Library",
    "Summary",
    "imported",
    "is_heavy",
    "suits",
    "variant",
    "with_cases",
]
