"""The loss and accuracy, kept up to date while a knob turns."""

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import losses
from knobnet_service.network.arrays import Array
from knobnet_service.network.dataset import Dataset
from knobnet_service.network.forward import forward_in_chunks
from knobnet_service.network.incremental import IncrementalPass
from knobnet_service.network.metrics import Metrics, judge
from knobnet_service.network.network import Network
from knobnet_service.network.objective import Objective
from knobnet_shared.messages import Param


class ClassTally:
    """Cross-entropy and accuracy in one sweep, for cases that have one right class each."""

    def __init__(self, labels: NDArray[np.intp]) -> None:
        self._right = labels * len(labels) + np.arange(len(labels))  # places in the flattened [class, case] scores

    def __call__(self, scores: Array) -> tuple[float, float | None]:
        """The accuracy is None if some case has a tie."""
        cases = len(scores)
        behind = scores.T - scores.max(axis=1)  # 0 for the chosen class
        right = behind.take(self._right)
        tied = np.count_nonzero(behind == 0) > cases
        errors = np.log(np.exp(behind, out=behind).sum(axis=0)) - right
        return float(errors.sum()) / cases, None if tied else int(np.count_nonzero(right == 0)) / cases


class PlainPass:
    """In place of an IncrementalPass, for weights that are scored once. It keeps nothing but the scores."""

    kept_bytes = 0

    def __init__(self, objective: Objective, dtype: type) -> None:
        self._objective, self._dtype = objective, dtype
        self._scores: Array | None = None

    def set(self, param: Param, value: float) -> None:
        self._objective.network.set(param, value)
        self.forget()

    def forget(self) -> None:
        self._scores = None

    def scores(self) -> Array:
        if self._scores is None:
            objective = self._objective
            self._scores = forward_in_chunks(objective.layers, objective.inputs, objective.network.width, self._dtype)
        return self._scores


class Scorer:
    """`set` is cheap; the work is done when a result is next asked for, once for any number of changes.

    Small jobs are worked out in double precision, and never drift. Big ones use single precision.
    With `once`, the first result takes less time and memory, and each later one a full pass.
    """

    def __init__(self, network: Network, dataset: Dataset, loss: str, once: bool = False) -> None:
        self.network, self.dataset, self.loss_name = network, dataset, loss
        dtype = network.precision(len(dataset))
        self._twin = network.viewing(network.vector().astype(dtype))
        self._objective = objective = Objective(self._twin, dataset, loss)
        self._pass = PlainPass(objective, dtype) if once else IncrementalPass(objective, dataset, dtype)
        answers = dataset.targets.size // objective.width
        # The passes, the network and its twin, and two indexes for each answer's class.
        self.kept_bytes = self._pass.kept_bytes + (8 + np.dtype(dtype).itemsize) * network.size + 16 * answers
        self._tally = None
        one_answer = network.output_shape == (objective.width,) != (1,)
        if one_answer and objective.loss is losses.ONE_OF_MANY and objective.labels is not None:
            self._tally = ClassTally(objective.labels)
        self._loss: float | None = None
        self._accuracy: float | None = None

    def set(self, param: Param, value: float) -> None:
        self.network.set(param, value)
        self._pass.set(param, value)
        self._loss = self._accuracy = None

    def refresh(self) -> None:
        """Call this after changing the network in any other way than by `set`."""
        self._twin.load_vector(self.network.vector())
        self._pass.forget()
        self._loss = self._accuracy = None

    @property
    def loss(self) -> float:
        if self._loss is None:
            scores = self._pass.scores()
            self._loss, self._accuracy = (
                self._tally(scores) if self._tally else (self._objective.mean_loss(scores), None)
            )
        return self._loss

    @property
    def accuracy(self) -> float | None:
        """From 0 to 1. None for regression."""
        if self._tally and self._loss is None:
            self._loss, self._accuracy = self._tally(self._pass.scores())
        if self._accuracy is None:
            self._accuracy = self._objective.accuracy(self._pass.scores())
        return self._accuracy

    @property
    def outputs(self) -> Array:
        """[case, output], the caller's to keep."""
        return self.first_outputs(len(self.dataset))

    def first_outputs(self, cases: int) -> Array:
        return self._objective.outputs(self._pass.scores()[:cases].astype(np.float64))

    @property
    def metrics(self) -> Metrics:
        """With the confusion matrix and each case's loss."""
        return judge(self._objective, self._pass.scores())
