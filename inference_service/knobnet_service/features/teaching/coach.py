"""The coach: decides when a room is studied, and puts the advice on the LCDs and in the feeds."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from knobnet_service.features.teaching import wording
from knobnet_service.features.teaching.advice import Advice, premises
from knobnet_service.features.teaching.curves import Curves
from knobnet_service.features.teaching.room_copies import surface_of
from knobnet_service.features.teaching.study import Request, study
from knobnet_service.features.teaching.trial_runs import TrialRuns, study_by_trials
from knobnet_service.rooms import Board, Boards, Room, RoomContext, Rooms
from knobnet_service.runtime import Feature, Jobs, Signal, Source, handles, single_source
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.worlds import WorldTask
from knobnet_shared import feeds
from knobnet_shared.commands.teaching import ShowWayOut
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import CoachView, DiagnosisView, HintView, StuckRooms
from knobnet_shared.views import Hints

REST_SECONDS = 0.3  # a room is studied when its knobs have rested this long,
BUSY_SECONDS = 2.0  # or this often while they keep turning,
BUSY_PARAMETERS = 20_000  # unless its network is larger than this
PLAN_SECONDS = 1.5  # of processor time, shared among the rooms that are waiting
LEAST_PLAN_SECONDS = 0.4
PAGE_SECONDS = 2.5  # a resting LCD shows the hint, a diagnosis and its cure in turn
_KNOBS_FOR_A_REST, _MOST_REST = 16, 3  # with twice as many knobs turning, the coach rests as long as it has studied
_LOOK_SECONDS_PER_ROOM = 0.002  # so the rooms of a hall are looked over less often than each tick


class Coach(Feature):
    """Studies one room at a time, the one that has waited longest, so that a whole class takes one core at most."""

    def __init__(
        self,
        rooms: Rooms,
        boards: Boards,
        curves: Curves,
        watched: Callable[[str], bool],
        context: RoomContext,
        jobs: Jobs,
    ) -> None:
        self._rooms, self._boards, self._watched, self._context, self._jobs = rooms, boards, watched, context, jobs
        self.led: Signal[[Room]] = Signal()  # it has asked for the way out
        self._curves, self._clock = curves, context.clock
        self._waiting: list[Advice] = []
        self._next_look = self._rests_until = 0.0
        self._next_under_trainer = 0.0  # such rooms change all the time, so they share the turns of one
        self._advice: dict[str, Advice] = {}
        self._studying = False
        self._pages: dict[str, int] = {}
        self._studies = 0

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state() -> object:
            return self._studies, [room.id for room in self._rooms if _in_play(room)], self._context.listing.number

        yield Source(feeds.COACH, self._find, self._view, _revision, _interval, 1000, thins_first=True, turns_skipped=4)
        yield single_source(feeds.DIAGNOSES, self._why_stuck, state, 1.0)

    def tick(self) -> None:
        if self._clock.now >= self._next_look:
            self._next_look = self._clock.now + len(self._rooms.by_id) * _LOOK_SECONDS_PER_ROOM
            self._look_over_rooms()
        self._study_next()

    def _look_over_rooms(self) -> None:
        for gone in self._advice.keys() - self._rooms.by_id.keys():
            del self._advice[gone]
            self._pages.pop(gone, None)
        overseen = self._watched(feeds.DIAGNOSES.pattern)
        waiting = []
        for room in self._rooms:
            if (overseen or room.hints != "off") and _in_play(room) and any(b.online for b in room.members.values()):
                advice = self._advice_for(room)
                if self._is_due(advice):
                    waiting.append(advice)
                if (advice.findings or advice.stuck) and self._pages.get(room.id) != (page := self._page(advice)):
                    self._pages[room.id] = page
                    self._context.stale_lcds.update(room.members)
        self._waiting = sorted(waiting, key=lambda advice: advice.studied_at, reverse=True)

    @handles
    async def show_way_out(self, command: ShowWayOut) -> None:
        room = self._rooms.get(command.room)
        if not self._lead(room) and self.level(room) != "full":
            raise KnobnetError("The coach shows the way out only to a room that is stuck, and has hints.", "forbidden")

    def level(self, room: Room) -> Hints:
        advice = self._advice.get(room.id)
        return advice.level if advice and advice.premises == premises(room) else room.hints

    def asked_on_lcd(self, board: Board) -> Sequence[str]:
        """In a stuck room, the menu's Hint is the press for the way out."""
        return ("way out coming", "way out") if self._lead(board.room) else self.lcd_hint(board)

    def lcd_hint(self, board: Board) -> Sequence[str]:
        room = board.room
        if room.hints == "off" or not _in_play(room):
            return ()
        advice = self._advice_for(room)
        pages = [advice.hint(board).lcd]
        if advice.findings:
            own = (finding for finding in advice.findings if finding.concerns(board.param))
            diagnosis = wording.diagnose(next(own, advice.findings[0]))
            # At the top level, the plan is the cure.
            pages += [diagnosis.lcd_name, pages[0] if advice.level == "full" else diagnosis.lcd_cure]
        pages += [wording.ASK_ON_LCD] * (advice.offers_way_out and not board.record.on_screen)
        return pages[self._page(advice) % len(pages)] if len(pages) > 1 else pages[0]

    def _lead(self, room: Room) -> bool:
        if not (_in_play(room) and (advice := self._advice_for(room)).offers_way_out):
            return False
        advice.lead()
        room.changed()
        self.led.emit(room)
        return True

    def _advice_for(self, room: Room) -> Advice:
        advice = self._advice.get(room.id)
        if advice is None or advice.premises != premises(room):
            advice = self._advice[room.id] = Advice(room, self._curves)
        return advice

    def _is_resting(self, room: Room) -> bool:
        return room.changed_at is None or self._clock.now - room.changed_at >= REST_SECONDS

    def _is_due(self, advice: Advice) -> bool:
        room = advice.room
        if advice.studied_version == room.run.version:
            return False
        if room.run.is_being_trained and not room.run.holds and self._clock.now < self._next_under_trainer:
            return False
        overdue = self._clock.now - advice.studied_at >= BUSY_SECONDS and room.run.network.size <= BUSY_PARAMETERS
        return overdue or self._is_resting(room)

    def _study_next(self) -> None:
        while self._waiting and not self._studying and self._clock.now >= self._rests_until:
            plan_seconds = max(LEAST_PLAN_SECONDS, PLAN_SECONDS / len(self._waiting))
            advice = self._waiting.pop()
            if advice.premises == premises(advice.room) and _in_play(advice.room) and self._is_due(advice):
                self._study([advice, *(other for other in self._waiting if _start_alike(advice, other))], plan_seconds)

    def _study(self, alike: list[Advice], plan_seconds: float) -> None:
        room, weights = alike[0].room, alike[0].room.run.network.vector()
        by_hand = room.run.holds or self._is_resting(room)  # under a trainer, a plan would be stale before it was made
        for advice in alike:
            advice.studied_version, advice.studied_at = advice.room.run.version if by_hand else None, self._clock.now
        if not by_hand:
            self._next_under_trainer = self._clock.now + BUSY_SECONDS
        request = alike[0].request(plan_seconds) if by_hand else Request()
        if isinstance(task := room.run.task, WorldTask):
            job = self._jobs.submit("plans", study_by_trials, TrialRuns.of(room, task), request)
        else:
            job = self._jobs.submit("plans", study, surface_of(room), request)

        async def learn() -> None:
            try:
                found = await self._jobs.result(job)
            finally:
                turning = sum(len(each.run.holds) for each in self._rooms)
                rest = (self._clock.now - alike[0].studied_at) * min(_MOST_REST, turning / _KNOBS_FOR_A_REST - 1)
                self._studying, self._rests_until = False, self._clock.now + rest
            for advice in alike:
                if advice.premises == premises(advice.room):
                    advice.learn(found, weights.copy())
                    self._studies += 1
                    advice.room.changed()
            self._study_next()

        self._studying = True
        self._jobs.spawn(learn())

    def _page(self, advice: Advice) -> int:
        return int((self._clock.now - max(advice.studied_at, advice.room.changed_at or 0)) / PAGE_SECONDS)

    def _find(self, room_id: str, board_id: str) -> tuple[Room, Board | None] | None:
        room, board = self._rooms.by_id.get(room_id), self._boards.by_id.get(board_id)
        return (room, board if board and board.room is room else None) if room else None

    def _view(self, seat: tuple[Room, Board | None]) -> CoachView:
        room, board = seat
        if room.hints == "off" or not _in_play(room):
            cheering = board and room.hints != "off" and room.run.score.solved
            return CoachView(room.hints, _hint_view(wording.SOLVED) if cheering else None, [])
        advice = self._advice_for(room)
        hint = _hint_view(advice.hint(board)) if board else None
        found = map(wording.diagnose, advice.findings)
        cure = wording.FOLLOW_THE_PLAN if advice.gives_a_plan else None
        diagnoses = [DiagnosisView(each.trouble, each.name, each.cause, cure or each.cure) for each in found]
        return CoachView(advice.level, hint, diagnoses, advice.offers_way_out)

    def _why_stuck(self) -> StuckRooms:
        return StuckRooms(
            {
                room.id: "; ".join(wording.diagnose(finding).name for finding in findings)
                for room in self._rooms
                if _in_play(room) and (findings := self._advice_for(room).findings)
            }
        )


def _in_play(room: Room) -> bool:
    run = room.run
    is_unsolved = run.task.has_verdict and not run.score.solved
    return is_unsolved and isinstance(run.task, Challenge | WorldTask) and not room.closed("knob")


def _start_alike(one: Advice, other: Advice) -> bool:
    """Rooms that were sent to a lesson together, and have not moved yet, need only one study."""
    ours, theirs = one.room.run, other.room.run
    untouched = ours.edits == theirs.edits == 0 and ours.task is theirs.task and other.studied_version is None
    same_rules = untouched and one.level == other.level and premises(one.room)[1:] == premises(other.room)[1:]
    return same_rules and np.array_equal(ours.network.vector(), theirs.network.vector())


def _revision(seat: tuple[Room, Board | None]) -> object:
    return seat[0].run.id, seat[0].revision


def _interval(seat: tuple[Room, Board | None]) -> float:
    """Each member has a view of their own."""
    return max(0.1, len(seat[0].members) / 300)


def _hint_view(hint: wording.Hint) -> HintView:
    return HintView(hint.sign, hint.headline, hint.detail, hint.param, hint.target)
