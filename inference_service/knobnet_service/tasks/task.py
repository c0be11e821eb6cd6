"""A task: all that scoring and replaying a run need, as a value that never changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, SupportsIndex

from knobnet_service.network import Network
from knobnet_service.network.saved_keys import SavedKeys
from knobnet_service.runtime import Lane
from knobnet_service.tasks.array_file import Arrays
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.training import BaseTrainer, Method, Recipe, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.labels import label
from knobnet_shared.messages import Kind, Param
from knobnet_shared.views import Display

BUILT = "-built"  # ends the name of a task that was built from a challenge


@dataclass(frozen=True)
class Origin:
    """The challenge that a task was read from. The fingerprint changes whenever its files do."""

    name: str
    fingerprint: str


class Packed(NamedTuple):
    """A task as the TaskStore writes it. Each part is a file, which tasks with an equal part share."""

    description: dict[str, Any]  # plain JSON. When it is read back, it also names the "data_folder"
    parts: dict[str, Arrays]


class Task(ABC):
    """Rooms on the same task share one of these."""

    name: str
    title: str
    key = ""  # its name in the TaskStore, once it is kept there
    origin: Origin | None = None  # None for a network that was built or imported in a room
    problem: str | None = None  # why it cannot be played or scored, if so
    takes_numbers = True  # False if its network means nothing to rows of inputs
    goal = ""
    rule = ""  # when it is solved, in words
    has_verdict = True  # False for a model without data. Its loss is how far it has moved from the original
    saved_keys: SavedKeys | None = None  # if its network was imported from a state dict
    credit = ""
    par: int | None = None
    display: Display = "table"
    loss_name = ""
    input_names: Sequence[str] = ()  # empty if they have none
    output_names: Sequence[str] = ()
    why_no_cases = ""  # said to whoever asks for something that needs them
    solving_loss = 0.0  # progress is measured toward it
    full_marks: tuple[float, str] | None = None  # if its loss is the share that is missed of so many of this unit
    has_laps = False  # its scores can have a lap time
    recipe = Recipe()
    has_public_test = False  # without one, a training contest's leaderboard shows the rooms' own losses
    has_hidden_test = False  # something that no player has seen, which ranks a contest's round at its end
    methods: tuple[Method, ...] = ()  # by which it can be trained
    rooms_per_batch = 1  # how many rooms' slow scoring `score_together` takes at once
    lane: Lane | None = None  # one of its own, if another process does its scoring
    _reopen: Callable[[str], "Task"] | None = None

    @property
    def family(self) -> str:
        """The name that it shares with all that is built from it."""
        return self.name.removesuffix(BUILT)

    @abstractmethod
    def start(self, seed: int | None = None) -> Network:
        """A network of one's own to tune."""

    @abstractmethod
    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        """The values that a knob can reach in one tensor."""

    @abstractmethod
    def scoring(self, network: Network) -> Scoring:
        """Raises a KnobnetError if the network does not fit the task. Nobody changes `network` afterwards."""

    def check_takes_numbers(self) -> None:
        if not self.takes_numbers:
            raise KnobnetError(f"{self.title} takes texts, not numbers. Its gains are of no use without its model.")

    def lcd_labels(self, param: Param) -> Sequence[str]:
        """A parameter's name on an LCD, longest first."""
        return [label(param)]

    def with_model(self, network: Network, title: str) -> "Task | None":
        """The task for a model that is imported into a room on this one, if it can simply take its network's place."""
        return None

    def score_together(self, batch: Sequence[tuple[Scoring, Changes]]) -> list[Score]:
        """A task that scores several rooms faster than one after the other overrides this."""
        return [scoring.score(changes) for scoring, changes in batch]

    def public_score(self, network: Network) -> Score:
        """For a task that has a public test: what the leaderboard of a training contest shows while the clock runs."""
        raise NotImplementedError

    def hidden_score(self, network: Network, secret: int | None) -> Score:
        """For a task that has a hidden test. Each round has a secret, unless it is older than they are."""
        raise NotImplementedError

    def hidden_scores(self, networks: Sequence[Network], secret: int | None) -> Sequence[Score]:
        """A task that scores several networks faster than one after the other overrides this."""
        return [self.hidden_score(network, secret) for network in networks]

    def trainer(
        self, network: Network, recipe: Recipe, frozen: Collection[Param] = (), state: State | None = None
    ) -> BaseTrainer:
        """For a recipe with one of its `methods`."""
        raise KnobnetError(self.problem or f"{self.title} is tuned by hand only.")

    def pack(self) -> Packed:
        """A kind of task that can be kept has this and `unpack`, and is listed in the store's KINDS."""
        raise NotImplementedError

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        raise NotImplementedError

    def kept_as(self, key: str, reopen: Callable[[str], "Task"]) -> Self:
        """A twin that travels to other processes as its key alone."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), key=key, _reopen=reopen)
        return twin

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return (self._reopen, (self.key,)) if self._reopen else super().__reduce_ex__(protocol)
