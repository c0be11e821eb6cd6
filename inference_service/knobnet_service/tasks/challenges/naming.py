"""Which file a challenge's name stands for. A user's file keeps its name when a later release ships one like it."""

from pathlib import Path

from knobnet_service.tasks.challenges.data_kind import DataKind
from knobnet_service.tasks.challenges.kinds import KINDS
from knobnet_shared.names import new_id

# Built in since the first release, so no user's file has ever opened under one of these.
_FIRST_NAMES = """
    adder and and-neuron blobs bumps car car-wiring car-wiring-2 circle curve digits digits-0-1 digits-3-8 digits-
    cnn forward-pass half-adder mnist nand negation negation-2 neuron nor not or patterns quadrants relu-neuron
    spirals tilt transformer xnor xor xor-neuron
"""
RESERVED = frozenset(_FIRST_NAMES.split())


def files_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in folder.glob("[!.]*.toml")}


def built_in_beside(added: dict[str, Path]) -> dict[str, Path]:
    """The built-in files by name. One whose name is a user's becomes NAME-built-in."""
    folders = DataKind.built_in, *(kind.built_in for kind in KINDS if not isinstance(kind, DataKind))
    return {
        new_id(f"{name}-built-in", added, "") if name in added and name not in RESERVED else name: path
        for folder in folders
        for name, path in files_in(folder).items()
    }
