"""What every trainer does, whatever it learns from: count steps, epochs and work, and know when to stop."""

from abc import ABC, abstractmethod
from collections.abc import Collection

import numpy as np

from knobnet_service.network import Network, Param
from knobnet_service.network.arrays import require
from knobnet_service.training.recipe import Recipe
from knobnet_service.training.state import BestEpoch, EpochLosses, State


class BaseTrainer(ABC):
    """Changes `network` in place. Its weights may also be changed by hand between two steps.

    Every random choice follows from the recipe's seed and the number of steps taken, so a trainer made from
    another's `state` carries on exactly as that one would have.
    """

    steps_per_epoch = 1

    def __init__(self, network: Network, recipe: Recipe, frozen: Collection[Param], state: State | None) -> None:
        self.network, self.recipe, self.state = network, recipe, state or State()
        self.frozen = np.array([network.position(param) for param in frozen], np.intp)
        self.free = np.delete(np.arange(network.size), self.frozen)
        require(len(self.free), "there is nothing to train: every parameter is frozen")
        self.work_limit: int | None = None  # `state.work` never passes it
        self.keeps_history = recipe.patience is not None
        self.history: list[EpochLosses] = []  # of the epochs that this trainer has completed, if it keeps one

    @property
    @abstractmethod
    def loss(self) -> float:
        """Of the network as it is now, without the penalties."""

    @property
    def test_loss(self) -> float | None:
        """The same on what is held out from training, if anything is."""
        return None

    @property
    @abstractmethod
    def step_work(self) -> int:
        """The work that must be left for another step to be taken."""

    @property
    def epoch_work(self) -> int:
        return self.steps_per_epoch * self.step_work

    @abstractmethod
    def take_steps(self, count: int) -> None:
        """Change the network, and add to the state's steps and work. Stop as soon as it is `spent`."""

    def picture(self) -> object | None:
        """What it tried last, for a task whose page can show that."""
        return None

    @property
    def steps(self) -> int:
        return self.state.steps

    @property
    def position(self) -> int:
        """The steps so far, as if all epochs had been as long as they are now."""
        return self.state.steps + self.state.shift

    @property
    def epochs(self) -> int:
        """How many are complete."""
        return self.position // self.steps_per_epoch

    @property
    def spent(self) -> bool:
        """Whether another step would pass the limit of work."""
        return self.work_limit is not None and self.state.work + self.step_work > self.work_limit

    @property
    def finished(self) -> bool:
        """Whether the target is reached, or the patience or the epochs are used up."""
        return self.state.reached or self.state.stalled or self.epochs >= self.recipe.epochs

    @property
    def done(self) -> bool:
        return self.finished or self.spent

    def step(self, count: int = 1) -> None:
        """Take `count` steps. Target and patience are checked at the end of each epoch, and end the steps early."""
        state, last = self.state, self.steps + count
        state.reached = state.stalled = False
        if self.keeps_history and state.best is None:
            self._record()
        checks = self.keeps_history or self.recipe.target is not None
        while self.steps < last and not (state.reached or state.stalled or self.spent):
            self.take_steps(min(last - self.steps, self._left_of_epoch if checks else count))
            if checks and self.position % self.steps_per_epoch == 0:
                self._end_epoch()
        if self.recipe.patience is not None and self.done:
            self.return_to_best()

    def epoch(self) -> None:
        """Step to the end of this epoch."""
        self.step(self._left_of_epoch)

    def run(self) -> None:
        while not self.done:
            self.epoch()

    def return_to_best(self) -> None:
        """Take up the weights of the best epoch that was measured. Frozen ones stay as they are."""
        if best := self.state.best:
            weights = self.network.vector()
            weights[self.free] = best.weights[self.free]
            self.network.load_vector(weights)

    @property
    def _left_of_epoch(self) -> int:
        return self.steps_per_epoch - self.position % self.steps_per_epoch

    def _end_epoch(self) -> None:
        state, recipe = self.state, self.recipe
        loss = self._record().train if self.keeps_history else self.loss
        state.reached = recipe.target is not None and loss <= recipe.target
        if recipe.patience is not None and state.best:
            state.stalled = self.epochs - state.best.losses.epoch >= recipe.patience

    def _record(self) -> EpochLosses:
        losses, best = EpochLosses(self.epochs, self.loss, self.test_loss), self.state.best
        self.history.append(losses)
        if best is None or losses.deciding < best.losses.deciding:
            self.state.best = BestEpoch(losses, self.network.vector())
        return losses
