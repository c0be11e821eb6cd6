"""A challenge, ready to be played."""

from math import prod
from pathlib import Path

import numpy as np

from knobnet_service.network import Dataset, Flatten, Network, Scale, Scorer
from knobnet_service.tasks import grid
from knobnet_service.tasks.challenges import rule, sources
from knobnet_service.tasks.challenges.cases import Cases, deal
from knobnet_service.tasks.challenges.design import assemble
from knobnet_service.tasks.challenges.spec import Display, Solved, Spec
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.challenges.start import scatter, wake
from knobnet_service.tasks.grid import Grid
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Kind

MAX_LIVE_NUMBERS = 50_000_000  # training cases × the outputs of all layers, which a room keeps in memory
START_CASES = 512  # a start is judged by this many
START_TRIES = 50


def numbers_per_case(network: Network) -> int:
    stages = zip(network.layers, network.shapes[1:], strict=True)
    return sum(prod(shape) for layer, shape in stages if not isinstance(layer, Scale | Flatten)) or 1


class Challenge:
    """Never changes, so rooms may share one. The files that `spec` names are looked for in `folder`."""

    def __init__(self, name: str, spec: Spec, folder: Path) -> None:
        self.name, self.spec = name, spec
        self.title, self.goal, self.par, self.loss = spec.title, spec.goal, spec.par, spec.loss
        self.credit, self.recipe = spec.credit, spec.training.recipe()
        with blame("data"):
            cases = sources.read(spec.data, folder)
            self.train, self.test, self.hidden = deal(cases, spec.data)
        self.input_names, self.target_names = list(cases.input_names), list(cases.output_names)
        one_hot = len(cases.classes) == self.train.targets.shape[1]
        self.output_names = list(cases.classes) if one_hot else self.target_names
        self.classes, self.tokens = list(cases.classes) or None, list(cases.tokens) or None
        self.image_shape = tuple(cases.image) if cases.image else None
        self.display = spec.display or self._displays()[0]
        if self.display not in self._displays():
            raise KnobnetError(f"display {self.display!r} does not suit this data; use {' or '.join(self._displays())}")
        self._grid = Grid(spec.knobs.low, spec.knobs.high, spec.knobs.step) if spec.knobs else None
        self._sample = Dataset(self.train.inputs[:START_CASES], self.train.targets[:START_CASES])
        self._rule = self._pass_rule()
        self.rule = rule.in_words(self._rule)
        with blame("network"):
            self._network = self._bare_network(cases, folder)
        if spec.data.source == "table" or (spec.data.source == "stored" and spec.data.inputs):
            self._network.input_names = self.input_names
        self.column_names = self._network.input_names
        if spec.start.values is not None:
            with blame("start.values"):
                self._network.load_vector(spec.start.values)

    @property
    def rows(self) -> int:
        """In all three sets."""
        return sum(len(part) for part in (self.train, self.test, self.hidden) if part)

    def start(self, seed: int | None = None) -> Network:
        """A network of one's own to tune. A random one is on the grid, has no dead unit and is not yet solved."""
        network, start = self._network.copy(), self.spec.start
        if self.spec.network.file or start.values is not None or start.spread == 0:
            return network
        rng = np.random.default_rng(start.seed if seed is None else seed % 2**64)
        on_grid = self._grid or (grid.USUAL if self.par else None)
        for _ in range(START_TRIES):  # with some data or rules no start is good; the last one will then do
            scatter(network, rng, start.spread, on_grid)
            awake = wake(network, self._sample.inputs, on_grid)
            if awake and not rule.passes(self._rule, Scorer(network, self._sample, self.loss), self._sample.targets):
                break
        return network

    def solved(self, scorer: Scorer) -> bool:
        """`scorer` is on `train`."""
        return rule.passes(self._rule, scorer, self.train.targets)

    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        if self._grid:
            return self._grid
        tensor = network.tensor(layer, kind)
        return grid.USUAL if tensor is None or self.par else grid.fitting(network.tunable[layer], tensor)

    def _displays(self) -> list[Display]:
        """The ones that suit the data, best first."""
        inputs, outputs = self.train.inputs.shape[1], self.train.targets.shape[1]
        suits: dict[Display, object] = {
            "sequence": self.tokens,
            "image": self.image_shape,
            "curve": inputs == 1 and outputs == 1,
            "plane": inputs == 2 and (outputs == 1 or self.classes),
            "table": True,
            "car": inputs in (4, 5) and outputs == 4,
        }
        displays = [display for display, suited in suits.items() if suited]
        return ["table", *displays] if len(self.train) <= 4 and displays[0] == "plane" else displays

    def _pass_rule(self) -> Solved:
        given, targets = self.spec.solved, self.train.targets
        if self.loss == "cross-entropy" and not (targets.min() >= 0 and targets.max() <= 1):
            raise KnobnetError('loss "cross-entropy" needs classes, or targets from 0 to 1; use "mse"')
        if given.accuracy is not None and not rule.are_bits(targets):
            raise KnobnetError("solved.accuracy needs classes, or targets of 0 and 1; use solved.loss or solved.within")
        return given if given.model_dump(exclude_none=True) else rule.usual_rule(targets, self.loss)

    def _bare_network(self, cases: Cases, folder: Path) -> Network:
        design = self.spec.network
        network = sources.model(folder / design.file) if design.file else assemble(design, cases, self.train, self.loss)
        if len(self.train) * numbers_per_case(network) > MAX_LIVE_NUMBERS:
            raise KnobnetError(
                f"{len(self.train):,} cases through {numbers_per_case(network):,} units are more than "
                f"{MAX_LIVE_NUMBERS:,} numbers; use fewer units or fewer cases"
            )
        Scorer(network, Dataset(self.train.inputs[:1], self.train.targets[:1]), self.loss)  # refuses a misfit
        return network
