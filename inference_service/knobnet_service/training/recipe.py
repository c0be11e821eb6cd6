"""How to train."""

from dataclasses import dataclass
from typing import Literal

from knobnet_service.network.arrays import CEILING, require
from knobnet_shared.catalog import TrainerSetting

Method = Literal["sgd", "adam", "swap", "evolve"]
METHOD_TITLES = {"sgd": "Gradient descent", "adam": "Adam", "swap": "Swap wires at random", "evolve": "Evolution"}
METHODS = tuple(METHOD_TITLES)
CASE_METHODS: tuple[Method, ...] = ("sgd", "adam", "swap")  # those that learn from cases
WORLD_METHODS: tuple[Method, ...] = ("evolve", "swap")  # those that need no gradient

MAX_RATE = 1000  # also the most for l1 and l2
MAX_EPOCHS = 1_000_000
MAX_POPULATION = 100

SETTINGS = (  # the fields of a recipe as a form offers them: lowest, highest and step
    TrainerSetting("rate", "Learning rate", 1e-6, MAX_RATE, 0.01, whole=False, methods=["sgd", "adam"]),
    TrainerSetting("momentum", "Momentum", 0, 0.999, 0.1, whole=False, methods=["sgd"]),
    TrainerSetting("batch", "Batch size", 1, 1_000_000, 1, whole=True, methods=["sgd", "adam"]),
    TrainerSetting("population", "Population", 2, MAX_POPULATION, 10, whole=True, methods=["evolve"]),
    TrainerSetting("mutation", "Mutation", 1e-6, MAX_RATE, 0.05, whole=False, methods=["evolve"]),
    TrainerSetting("epochs", "Epochs", 1, MAX_EPOCHS, 10, whole=True, methods=[*METHODS]),
    TrainerSetting("l1", "L1 regularisation", 0, MAX_RATE, 0.001, whole=False, methods=[*METHODS]),
    TrainerSetting("l2", "Regularisation", 0, MAX_RATE, 0.001, whole=False, methods=[*METHODS]),
    TrainerSetting("target", "Stop at loss", 0, 1e6, 0.001, whole=False, methods=[*METHODS]),
    TrainerSetting("patience", "Patience", 1, MAX_EPOCHS, 10, whole=True, methods=[*METHODS]),
)


@dataclass(frozen=True)
class Recipe:
    method: Method = "adam"
    rate: float = 0.01  # the learning rate; "swap" has none
    momentum: float = 0.0  # for "sgd": how much of the last step carries over
    batch: int = 32  # cases in one step; "swap" always judges by all of them
    epochs: int = 100
    l1: float = 0.0  # adds l1 · Σ|w| to the loss. Biases go free
    l2: float = 0.0  # adds l2 · Σw² / 2
    target: float | None = None  # stop once the loss is this low
    seed: int = 0
    patience: int | None = None  # stop after this many epochs with no lower held-out loss, and keep the best epoch
    population: int = 40  # in a world: how many networks are tried at once
    mutation: float = 0.25  # for "evolve": how far the boldest children's parameters lie from their parent's

    def __post_init__(self) -> None:
        require(self.method in METHODS, f"there is no method {self.method!r}; there are: {', '.join(METHODS)}")
        require(0 < self.rate <= MAX_RATE, f"the rate must be above 0, and at most {MAX_RATE}")
        require(0 <= self.momentum < 1, "momentum must be at least 0, and below 1")
        require(self.batch >= 1, "a batch needs at least 1 case")
        require(1 <= self.epochs <= MAX_EPOCHS, f"epochs must be from 1 to {MAX_EPOCHS:,}")
        require(0 <= self.l1 <= MAX_RATE and 0 <= self.l2 <= MAX_RATE, f"l1 and l2 must be from 0 to {MAX_RATE}")
        require(self.target is None or 0 <= self.target <= CEILING, "the target must be a loss of 0 or more")
        require(2 <= self.population <= MAX_POPULATION, f"a population is 2 to {MAX_POPULATION} networks")
        require(0 < self.mutation <= MAX_RATE, f"the mutation must be above 0, and at most {MAX_RATE}")
        require(self.seed >= 0, "the seed must not be negative")
        require(self.patience is None or 1 <= self.patience <= MAX_EPOCHS, f"patience must be from 1 to {MAX_EPOCHS:,}")
