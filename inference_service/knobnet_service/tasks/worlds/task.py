"""A challenge that is a world."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Self, cast

import numpy as np

from knobnet_service.network import Network
from knobnet_service.network.saved_keys import SavedKeys
from knobnet_service.tasks import grid
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.tasks.task import Origin, Packed, Task
from knobnet_service.tasks.worlds.balance import Balance
from knobnet_service.tasks.worlds.scoring import WorldScoring, drive
from knobnet_service.tasks.worlds.search import Search
from knobnet_service.tasks.worlds.track import Track
from knobnet_service.tasks.worlds.world import World
from knobnet_service.training import WORLD_METHODS, Recipe, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Kind, Param
from knobnet_shared.names import new_id

WORLDS: dict[str, type[World]] = {world.name: world for world in (Track, Balance)}
MAX_PARAMETERS = 10_000  # a score is thousands of forward passes


@dataclass(frozen=True)
class Settings:
    """What a challenge file says about a world, with nothing left to defaults."""

    world: str
    seed: int
    starts: int
    title: str
    goal: str
    credit: str
    par: int | None
    random_start: bool  # else it starts at the network's own weights
    start_seed: int
    spread: float | None


@lru_cache(maxsize=32)
def _world(name: str, seed: int, starts: int) -> World:
    return WORLDS[name](seed, starts)


class WorldTask(Task):
    display, loss_name = "world", "missed"
    methods, has_hidden_test, rooms_per_batch = WORLD_METHODS, True, 50
    lane = "drives"
    why_no_cases = "A world has no cases with right answers, and so no gradient. Trial runs take its place."

    def __init__(
        self,
        name: str,
        settings: Settings,
        network: Network,
        knobs: Grid | None,
        recipe: Recipe,
        origin: Origin | None = None,
    ) -> None:
        self.name, self.settings, self.network, self.knobs = name, settings, network, knobs
        self.recipe, self.origin, self.saved_keys = recipe, origin, network.saved_keys
        self.title, self.goal, self.credit, self.par = settings.title, settings.goal, settings.credit, settings.par
        self.world = world = _world(settings.world, settings.seed, settings.starts)
        self.input_names, self.output_names = list(world.input_names), list(world.output_names)
        self.rule, self.has_laps, self.full_marks = world.rule, world.has_laps, (world.goal, world.unit)
        self.solving_loss = 1 - world.enough / world.goal
        self._require_fit(network)

    def start(self, seed: int | None = None) -> Network:
        network, settings = self.network.copy(), self.settings
        if settings.random_start:
            rng = np.random.default_rng(settings.start_seed if seed is None else seed % 2**64)
            if settings.spread is None:
                network.randomize(rng)
            else:
                network.load_vector(rng.uniform(-settings.spread, settings.spread, network.size))
            network.load_vector(self.knobs.snap(network.vector()) if self.knobs else network.vector())
        return network

    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        return self.knobs or grid.fitting(network, layer, kind)

    def lcd_labels(self, param: Param) -> Sequence[str]:
        """With one layer, a weight is a wire from a sensor to a control, such as `angle>push`."""
        if len(self.network.tunable) > 1:
            return super().lcd_labels(param)
        control = self.world.output_names[param.index[0]]
        if param.kind == "bias":
            return [f"{control} bias", control]
        sensor = self.world.short_names[param.index[1]]
        return [f"{sensor}>{control}", f"{sensor}>{control[0]}"]

    def scoring(self, network: Network) -> Scoring:
        self._require_fit(network)
        return WorldScoring(self.world, network)

    def score_together(self, batch: Sequence[tuple[Scoring, Changes]]) -> list[Score]:
        networks = [(cast(WorldScoring, scoring).follow(changes), changes.known) for scoring, changes in batch]
        driven = iter(drive(self.world, [network for network, known in networks if known is None]))
        return [known or next(driven) for _, known in networks]

    def hidden_world(self, secret: int | None) -> World:
        """Where there are laps, it has one start, so that the race which people watch is the one that counts."""
        seed = self.settings.seed + 1 if secret is None else secret
        return _world(self.world.name, seed, 1 if self.has_laps else self.settings.starts)

    def hidden_score(self, network: Network, secret: int | None) -> Score:
        return self.hidden_scores([network], secret)[0]

    def hidden_scores(self, networks: Sequence[Network], secret: int | None) -> Sequence[Score]:
        return drive(self.hidden_world(secret), networks)

    def trainer(
        self, network: Network, recipe: Recipe, frozen: Collection[Param] = (), state: State | None = None
    ) -> Search:
        self._require_fit(network)
        return Search(self.world, network, recipe, frozen, state)

    def with_model(self, network: Network, title: str) -> Self | None:
        if not self._has_ends_of(network):
            return None
        settings = replace(self.settings, title=title, par=None, random_start=False)
        return type(self)(f"{new_id(title, (), 'model')}-imported", settings, network, None, self.recipe)

    def pack(self) -> Packed:
        description = {
            "origin": self.origin and asdict(self.origin),
            "settings": asdict(self.settings),
            "recipe": asdict(self.recipe),
            "grid": self.knobs,
            "architecture": self.network.architecture(),
            "saved_keys": self.saved_keys and asdict(self.saved_keys),
        }
        return Packed(description, {"start": {"weights": self.network.vector()}})

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        stored, parts = packed
        if stored["settings"]["world"] not in WORLDS:
            raise KnobnetError(f"{stored['title']} is in a world of a newer Knobnet. Upgrade this one.", "newer")
        network = Network.from_architecture(stored["architecture"])
        network.load_vector(parts["start"]["weights"])
        network.saved_keys = SavedKeys.unpack(stored.get("saved_keys"))
        knobs, origin = stored["grid"] and Grid(*stored["grid"]), stored["origin"] and Origin(**stored["origin"])
        return cls(stored["name"], Settings(**stored["settings"]), network, knobs, Recipe(**stored["recipe"]), origin)

    def _has_ends_of(self, network: Network) -> bool:
        return (network.input_size, network.output_size) == (len(self.input_names), len(self.output_names))

    def _require_fit(self, network: Network) -> None:
        if not self._has_ends_of(network):
            raise KnobnetError(
                f"The network has {network.input_size} inputs and {network.output_size} outputs, "
                f"but the world {self.world.name} has {len(self.input_names)} and {len(self.output_names)}."
            )
        if not network.is_dense:
            raise KnobnetError("Only a network of dense layers, one after the other, can drive in a world.")
        if network.size > MAX_PARAMETERS:
            raise KnobnetError(f"A world takes at most {MAX_PARAMETERS:,} parameters, not {network.size:,}.")
