"""The kinds of challenge file."""

from collections.abc import Mapping
from typing import Any

from knobnet_service.tasks.challenges.data_kind import DataKind
from knobnet_service.tasks.challenges.kind import Kind
from knobnet_service.tasks.challenges.language_kind import LanguageKind
from knobnet_service.tasks.challenges.world_kind import WorldKind

KINDS: list[Kind[Any]] = [
    DataKind(),
    WorldKind(),
    LanguageKind(),
]


def kind_of(document: Mapping[str, Any]) -> Kind[Any]:
    """A file with none of their sections is told that it lacks the first one's."""
    return next((kind for kind in KINDS if kind.section in document), KINDS[0])
