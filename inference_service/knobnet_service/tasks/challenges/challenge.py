"""A challenge, ready to be played."""

from collections.abc import Collection
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from knobnet_service.network import Dataset, Network, Scorer, legend, measure
from knobnet_service.network.saved_keys import SavedKeys
from knobnet_service.tasks import grid
from knobnet_service.tasks.challenges import learnable, rule, sources, spec_file
from knobnet_service.tasks.challenges.case_scoring import CaseScoring
from knobnet_service.tasks.challenges.cases import Cases, Provenance, Split, deal
from knobnet_service.tasks.challenges.design import assemble
from knobnet_service.tasks.challenges.hidden import hidden_cases
from knobnet_service.tasks.challenges.probes import are_probes
from knobnet_service.tasks.challenges.sets import sets_of
from knobnet_service.tasks.challenges.spec import Display, Solved, Spec
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_service.tasks.challenges.start import scatter, wake
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.scoring import Score, Scoring
from knobnet_service.tasks.task import Origin, Packed, Task
from knobnet_service.training import CASE_METHODS, Recipe, State, Trainer
from knobnet_shared.commands.building import OpenSplit
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Kind, Param

MAX_LIVE_NUMBERS = 50_000_000  # training cases × the outputs of all layers, which a room keeps in memory
START_CASES = 512  # a start is judged by this many
START_TRIES = 50


class Resolved(NamedTuple):
    """What a spec leaves to defaults and rules of thumb. It is stored, so that new ones never change a run."""

    display: Display
    rule: Solved
    recipe: Recipe
    grid: Grid | None  # None if each tensor gets its own
    network: Network  # with its start weights, if they are not random
    tested: bool  # the rule must hold on the test cases too


class Challenge(Task):
    """A task with cases. `model` is the network, for a spec that names a model file."""

    methods, has_public_test = CASE_METHODS, True

    def __init__(
        self,
        name: str,
        spec: Spec,
        cases: Cases,
        split: Split,
        model: Network | None = None,
        resolved: Resolved | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.name, self.spec, self.cases, self.split, self.origin = name, spec, cases, split, origin
        self.title, self.goal, self.par, self.loss, self.credit = (
            spec.title,
            spec.goal,
            spec.par,
            spec.loss,
            spec.credit,
        )
        with blame("data"):
            self._sets = sets = sets_of(cases, split, spec.data)
        self.train, self.test, self.hidden = sets.train, sets.test, sets.hidden
        self.input_names, self.target_names = list(cases.input_names), list(cases.output_names)
        one_hot = len(cases.classes) == self.train.targets.shape[1]
        self.output_names = list(cases.classes) if one_hot else self.target_names
        self.classes, self.tokens = list(cases.classes) or None, list(cases.tokens) or None
        self.image_shape = tuple(cases.image) if cases.image else None
        self.resolved = resolved or self._resolve(model, sets.table)
        self.display, self._rule, self.recipe, self._grid, self._network, tested = self.resolved
        self._exam = self.test if tested else None
        self.has_verdict = not (spec.data.source == "stored" and are_probes(self.cases))
        self.rule = rule.in_words(self._rule, tested) if self.has_verdict else ""
        self.encoding, self.saved_keys = self._network.encoding, self._network.saved_keys
        self.decisions = cases.decisions
        self.has_hidden_test, self.loss_name = self.hidden is not None, self.loss

    @classmethod
    def read(cls, name: str, spec: Spec, folder: Path, origin: Origin | None = None) -> Self:
        """The files that `spec` names are looked for in `folder`."""
        with blame("data"):
            cases = sources.read(spec.data, folder)
            split = deal(cases, spec.data)
        with blame("network"):
            model = sources.model(folder / spec.network.file) if spec.network.file else None
        challenge = cls(name, spec, cases, split, model, origin=origin)
        if spec.version > 1:  # an older file opens as it always did, and its page names the flaw
            challenge.require_learnable()
        return challenge

    @cached_property
    def flaw(self) -> str | None:
        """Why its network could never reach the targets, if so."""
        designed = self.spec.network.file is None
        reason = learnable.flaw(self._network, self.train.targets, self.loss, self._rule, designed)
        return reason and f"This network cannot learn its task. {reason}"

    def require_learnable(self) -> None:
        if self.flaw:
            raise KnobnetError(self.flaw)

    def open_cases(self, split: OpenSplit) -> Dataset:
        cases = self.train if split == "train" else self.test
        if cases is None:
            raise KnobnetError(f"{self.title} has no test cases.")
        return cases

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
        sample = Dataset(self.train.inputs[:START_CASES], self.train.targets[:START_CASES])
        for _ in range(START_TRIES):  # with some data or rules no start is good; the last one will then do
            scatter(network, rng, start.spread, self._grid)
            awake = wake(network, sample.inputs, self._grid)
            if awake and not rule.passes(self._rule, Scorer(network, sample, self.loss), sample.targets):
                break
        return network

    def solved(self, scorer: Scorer) -> bool:
        """`scorer` is on `train`."""
        exam, passes = self._exam, self.has_verdict and rule.passes(self._rule, scorer, self.train.targets)
        if not passes or exam is None:
            return passes
        return rule.passes(self._rule, Scorer(scorer.network, exam, self.loss, once=True), exam.targets)

    def solves(self, network: Network) -> bool:
        return self.solved(Scorer(network, self.train, self.loss, once=True))

    def public_score(self, network: Network) -> Score:
        return Score(Scorer(network, self.test or self.train, self.loss, once=True).loss)

    def hidden_score(self, network: Network, secret: int | None) -> Score:
        return Score(measure(network, hidden_cases(self.spec.data, self.hidden, secret), self.loss).loss)

    def scoring(self, network: Network) -> Scoring:
        inputs, outputs = self.train.inputs.shape[1], self.train.targets.shape[1]
        if (network.input_size, network.output_size) != (inputs, outputs):
            raise KnobnetError(
                f"The network has {network.input_size} inputs and {network.output_size} outputs, "
                f"but {self.name} has {inputs} and {outputs}."
            )
        return CaseScoring(network, self.train, self.loss, self._rule if self.has_verdict else None, self._exam)

    def trainer(
        self, network: Network, recipe: Recipe, frozen: Collection[Param] = (), state: State | None = None
    ) -> Trainer:
        if self.flaw and network.architecture() == self._network.architecture():
            self.require_learnable()
        return Trainer(network, self.train, self.loss, recipe, frozen, state, held_out=self.test)

    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        return self._grid or grid.fitting(network, layer, kind)

    def pack(self) -> Packed:
        names = ("input_names", "output_names", "classes", "tokens", "image")
        description = {
            "origin": self.origin and asdict(self.origin),
            "spec": spec_file.with_defaults(self.spec),
            "cases": {key: getattr(self.cases, key) for key in names},
            "display": self.display,
            "rule": self._rule.model_dump(),
            "tested": self.resolved.tested,
            "recipe": asdict(self.recipe),
            "grid": self._grid,
            "architecture": self._network.architecture(),
            "legend": legend.describe(self._network),
            "saved_keys": self.saved_keys and asdict(self.saved_keys),
        }
        start = {"weights": self._network.vector()}
        return Packed(description, {"data": self.cases.arrays(), "split": self.split._asdict(), "start": start})

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        stored, parts = packed
        network = Network.from_architecture(stored["architecture"])
        network.load_vector(parts["start"]["weights"])
        legend.attach(network, stored["legend"])
        network.saved_keys = SavedKeys.unpack(stored.get("saved_keys"))
        knobs, origin = stored["grid"] and Grid(*stored["grid"]), stored["origin"] and Origin(**stored["origin"])
        pass_rule, recipe = Solved(**stored["rule"]), Recipe(**stored["recipe"])
        resolved = Resolved(stored["display"], pass_rule, recipe, knobs, network, stored.get("tested", False))
        spec, cases = spec_file.validate(stored["spec"]), Cases.from_arrays(parts["data"], **stored["cases"])
        return cls(stored["name"], spec, cases, Split(**parts["split"]), resolved=resolved, origin=origin)

    def _resolve(self, model: Network | None, table: Provenance | None) -> Resolved:
        spec, displays = self.spec, self._displays()
        if spec.display and spec.display not in displays:
            raise KnobnetError(f"display {spec.display!r} does not suit this data; use {' or '.join(displays)}")
        pass_rule = self._pass_rule()
        with blame("network"):
            network = model.copy() if model else assemble(spec.network, self.cases, self.train, self.loss)
            self._require_fit(network)
        if table or (spec.data.source == "stored" and spec.data.inputs):
            self._explain(network, table)
        if spec.start.values is not None:
            with blame("start.values"):
                network.load_vector(spec.start.values)
        knobs = Grid(spec.knobs.low, spec.knobs.high, spec.knobs.step) if spec.knobs else None
        knobs = knobs or (grid.USUAL if spec.par else None)
        tested = self.test is not None and not spec.par  # a par counts the moves that solve the training cases
        return Resolved(spec.display or displays[0], pass_rule, spec.training.recipe(), knobs, network, tested)

    def _explain(self, network: Network, table: Provenance | None) -> None:
        """Give the network the table's names and encoding. A model that has learnt from this table keeps its own."""
        if not network.encoding or network.encoding.input_names != self.input_names:
            is_unscaled = (self.spec.data.scale, self.spec.data.shift) == (1, 0)
            network.encoding = table.encoding if table and is_unscaled else None
        network.input_names = self.input_names
        gives_logits = self.loss == "cross-entropy" and not network.layers[-1].function.gives_chances
        is_decided_at_half = network.output_size == 1 and not gives_logits
        classes = self.classes or (table.bits if table else ())
        network.classes = classes if is_decided_at_half or len(classes) == network.output_size else ()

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

    def _require_fit(self, network: Network) -> None:
        if len(self.train) * network.units > MAX_LIVE_NUMBERS:
            raise KnobnetError(
                f"{len(self.train):,} cases through {network.units:,} units are more than "
                f"{MAX_LIVE_NUMBERS:,} numbers; use fewer units or fewer cases"
            )
        Scorer(network, Dataset(self.train.inputs[:1], self.train.targets[:1]), self.loss)  # refuses a misfit


def with_cases(task: Task) -> Challenge:
    if not isinstance(task, Challenge):
        raise KnobnetError(task.problem or task.why_no_cases or f"{task.title} has no cases.")
    return task
