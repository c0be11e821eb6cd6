"""What there is to choose from when a network is built, trained or saved. Pages keep no lists of their own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    name: str
    title: str


@dataclass(frozen=True)
class TrainerSetting:
    name: str  # a field of the recipe
    title: str
    low: float
    high: float
    step: float
    whole: bool
    methods: list[str]  # those that use it


@dataclass(frozen=True)
class Catalog:
    activations: list[Choice]  # for hidden layers
    outputs: list[Choice]  # activations for the last layer
    features: list[Choice]
    losses: list[Choice]
    methods: list[Choice]
    settings: list[TrainerSetting]
    formats: list[Choice]  # to export; the name is the extension, with its dot
