"""A room: its present run, its members, and the one gate through which every change of weights passes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from knobnet_service.network import Array
from knobnet_service.rooms.muting import Neuron, neuron_of, places_of
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.rooms.rules import Freeze, Holding, Member, Refusal, Rule, Setting, Silence, Storable
from knobnet_service.rooms.run import Run, SetMuted, SetOne
from knobnet_service.rooms.score_queue import ScoreQueue
from knobnet_service.rooms.sharing import Ownership, Shares
from knobnet_service.runtime import Clock, Revision
from knobnet_service.store import Store
from knobnet_service.tasks.scoring import Score
from knobnet_shared.allowance import WORKSHOP, Allowance, Budget
from knobnet_shared.messages import Param
from knobnet_shared.views import Hints, How

_LONGEST_PAUSE = 3.0  # unless a rule keeps the run's clock, it counts no more than this between two changes


@dataclass(frozen=True)
class RoomContext:
    """What all rooms and their boards share."""

    clock: Clock
    store: Store
    scores: ScoreQueue
    listing: Revision  # of all that the directory lists
    urgent_lcds: set[str] = field(default_factory=set)  # boards whose own event must be answered at once
    stale_lcds: set[str] = field(default_factory=set)  # boards whose LCD may be out of date
    feeding: set[str] = field(default_factory=set)  # boards that may have live inputs


@dataclass(slots=True)
class SetAll:
    how: How
    weights: Array
    known: Score | None = None  # the score of these weights, if a worker has it already


class Room:
    run: Run

    def __init__(self, record: RoomRecord, run: Run, context: RoomContext) -> None:
        self.id, self.record, self.context = record.id, record, context
        self.members: dict[str, Member] = {}
        self.revision = 0  # rises with every change that a page could show
        self._clock = context.clock
        self.imposed: list[Rule] = []
        self._rotated_at = self._clock.now
        self._adopt(run)

    @property
    def shares(self) -> Shares:
        return self._ownership.shares

    @property
    def hints(self) -> Hints:
        return next(filter(None, (rule.hints() for rule in self.imposed)), self.record.hints)

    @property
    def gives_gradients(self) -> bool:
        """Whether its hints allow loss curves, gradients and answer keys."""
        return self.hints in ("direction", "full")

    @property
    def allowance(self) -> Allowance:
        """What its players may do now."""
        record = self.record
        if given := self._imposed_allowance() or record.lent:
            kept = record.permits.difference(WORKSHOP)
            return replace(given, permits=tuple(sorted(kept.union(given.permits)))) if kept else given
        return Allowance(tuple(sorted(record.permits)), record.budget, f"{record.budgets_given}/{self.run.task.family}")

    @property
    def follows_host(self) -> bool:
        """Whether its allowance is the one that the host gave it."""
        return not (self.record.lent or self._imposed_allowance())

    def budget_for(self, is_guest: bool) -> Budget | None:
        return self.allowance.budget if is_guest or self._imposed_allowance() else None

    @property
    def imposed_time(self) -> float | None:
        return next((time for rule in self.imposed if (time := rule.time_of_move()) is not None), None)

    def impose(self, rule: Rule) -> None:
        self.imposed.append(rule)
        self.changed()

    def lift(self, rule: Rule) -> None:
        self.imposed.remove(rule)
        self.changed()

    def closed(self, how: How) -> Refusal | None:
        for rule in self._own_rules + self.imposed:
            if refusal := rule.closes(how):
                return refusal
        return None

    def barred(self, board: str, param: Param) -> Refusal | None:
        for rule in self._own_rules + self.imposed:
            if refusal := rule.bars(board, param):
                return refusal
        return None

    def bars_muting(self, board: str, neuron: Neuron) -> Refusal | None:
        """A board must be free to turn all of a neuron's parameters, but for its being muted."""
        places = self.run.places
        singled_out = (param for param in (*self.record.frozen_params, *self.run.holds) if neuron_of(param) == neuron)
        params = [places.param(places_of(places, neuron)[0]), *singled_out]
        rules = (rule for rule in self._own_rules + self.imposed if not isinstance(rule, Silence))
        return next(filter(None, (rule.bars(board, param) for rule in rules for param in params)), None)

    def fixed(self) -> NDArray[np.bool_]:
        """The places that are frozen or muted."""
        mask = self.freeze.mask()
        mask[self.run.mutes.places()] = True
        return mask

    def locked(self, setting: Setting) -> str | None:
        return next(filter(None, (rule.locks(setting) for rule in self.imposed)), None)

    def check_unlocked(self, setting: Setting) -> None:
        if reason := self.locked(setting):
            raise Refusal("closed", reason)

    def change(self, change: SetOne | SetMuted | SetAll) -> int:
        """The gate. Raises a rule's Refusal, or applies the change, and says how many values the rules kept back."""
        run, now, kept_back = self.run, self._clock.now, 0
        if refusal := self.closed(change.how):
            raise refusal
        run.release(lambda hold: hold.until <= now)
        if isinstance(change, SetOne):
            present = run.network.get(change.param)
            if refusal := self.barred(change.board, change.param):
                raise refusal
            if change.how == "knob" and change.value == present:  # it has not reached the next step
                if hold := run.holds.get(change.param):
                    hold.renew(now)
                return 0
            self._advance_clock()
            run.set_one(change)
        elif isinstance(change, SetMuted):
            run.mutes.check(change.neuron)
            if refusal := self.bars_muting(change.board, change.neuron):
                raise refusal
            if change.muted == (change.neuron in run.mutes):
                return 0
            self._advance_clock()
            run.set_muted(change)
        else:
            weights, before = change.weights.copy(), run.network.vector()
            for rule in self._own_rules + self.imposed:
                pinned = rule.pins(change.how)
                weights[pinned] = before[pinned]
            kept_back = int(np.count_nonzero(weights != change.weights))
            if change.how != "train":
                run.release()
            self._advance_clock()
            run.set_all(change.how, weights, None if kept_back else change.known)
        self.context.scores.add(run)
        self.changed()
        return kept_back

    def set_frozen(self, params: Iterable[Param] = (), layers: Iterable[int] = ()) -> None:
        self.record.frozen_params, self.record.frozen_layers = frozenset(params), frozenset(layers)
        self.record.frozen_by_players &= self.record.frozen_params
        self.save()

    def replace_run(self, run: Run) -> None:
        self.context.scores.retire(self.run)
        self._adopt(run)
        for member in self.members.values():
            member.go_to_start()
        self.set_frozen()

    def rotate(self) -> None:
        self._rotated_at = self._clock.now
        self.record.rotation += 1
        self.save()

    def save(self) -> None:
        self.context.store.save(self.record.key, self.record)
        self.members_changed()

    def members_changed(self) -> None:
        self.context.listing.bump()
        self._ownership.deal(self._clock.now)
        self.changed()

    def changed(self) -> None:
        self.revision += 1
        self.context.stale_lcds.update(self.members)

    def tick(self) -> None:
        now, record = self._clock.now, self.record
        if self.run.holds and self.run.release(lambda hold: hold.until <= now):
            self.changed()
        self.run.tidy()
        if record.sharing == "free" or not record.rotate_seconds or self.closed("knob"):
            self._rotated_at = now
        elif now - self._rotated_at >= record.rotate_seconds:
            self.rotate()
        if record.sharing != "free" and self._ownership.deal(now):
            self.changed()

    def _imposed_allowance(self) -> Allowance | None:
        return next(filter(None, (rule.allowance() for rule in self.imposed)), None)

    def _adopt(self, run: Run) -> None:
        self.run, self.record.run = run, run.id
        self.changed_at: float | None = None
        self.freeze = Freeze(self.record, run.places)
        self._ownership = Ownership(self.record, run.places, self.members)
        holding = Holding(run, self.members, self._clock)
        self._own_rules = [Storable(self.context.store, run), self.freeze, Silence(run.mutes), holding, self._ownership]
        run.rescored.listen(self.changed)

    def _advance_clock(self) -> None:
        now, imposed = self._clock.now, self.imposed_time
        pause = min(_LONGEST_PAUSE, 0.5 if self.changed_at is None else now - self.changed_at)
        self.run.seconds = self.run.seconds + pause if imposed is None else imposed
        self.changed_at = now
