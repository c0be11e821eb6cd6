"""The coach: decides when a room is studied, and puts the advice on the LCDs and in the feeds."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from knobnet_service.features.teaching import wording
from knobnet_service.features.teaching.advice import Advice, premises
from knobnet_service.features.teaching.room_copies import surface_of
from knobnet_service.features.teaching.study import Request, study
from knobnet_service.network import Param
from knobnet_service.rooms import Board, Boards, Room, RoomContext, Rooms
from knobnet_service.runtime import Feature, Jobs, Signal, Source, handles, single_source
from knobnet_service.tasks.challenges import Challenge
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


class Coach(Feature):
    """Studies one room at a time, the one that has waited longest, so that a whole class takes one core at most."""

    def __init__(
        self, rooms: Rooms, boards: Boards, watched: Callable[[str], bool], context: RoomContext, jobs: Jobs
    ) -> None:
        self._rooms, self._boards, self._watched, self._context, self._jobs = rooms, boards, watched, context, jobs
        self.led: Signal[[Room]] = Signal()  # it has asked for the way out
        self._clock = context.clock
        self._advice: dict[str, Advice] = {}
        self._studying = False
        self._pages: dict[str, int] = {}
        self._studies = 0

    def sources(self) -> Iterator[Source[Any, Any]]:
        def state() -> object:
            return self._studies, [room.id for room in self._rooms if _in_play(room)], self._context.listing.number

        yield self._rooms.source(feeds.COACH, self._view, lambda room: room.revision, 0.1)
        yield single_source(feeds.DIAGNOSES, self._why_stuck, state, 1.0)

    def tick(self) -> None:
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
        if waiting and not self._studying:
            longest = min(waiting, key=lambda advice: advice.studied_at)
            self._study(longest, max(LEAST_PLAN_SECONDS, PLAN_SECONDS / len(waiting)))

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
            advice = self._advice[room.id] = Advice(room)
        return advice

    def _is_resting(self, room: Room) -> bool:
        return room.changed_at is None or self._clock.now - room.changed_at >= REST_SECONDS

    def _is_due(self, advice: Advice) -> bool:
        room = advice.room
        if advice.studied_version == room.run.version:
            return advice.level == "direction" and not _cursors(room) <= advice.surveyed
        overdue = self._clock.now - advice.studied_at >= BUSY_SECONDS and room.run.network.size <= BUSY_PARAMETERS
        return overdue or self._is_resting(room)

    def _study(self, advice: Advice, plan_seconds: float) -> None:
        room, weights = advice.room, advice.room.run.network.vector()
        cursors = advice.surveyed = _cursors(room) if advice.level == "direction" else set()
        by_hand = room.run.holds or self._is_resting(room)  # under a trainer, a plan would be stale before it was made
        advice.studied_version, advice.studied_at = room.run.version if by_hand else None, self._clock.now
        request = advice.request(cursors, plan_seconds) if by_hand else Request(cursors)
        job = self._jobs.submit("quick", study, surface_of(room), request)

        async def learn() -> None:
            try:
                found = await self._jobs.result(job)
            finally:
                self._studying = False
            if advice.premises == premises(room):
                advice.learn(found, weights)
                self._studies += 1
                room.changed()

        self._studying = True
        self._jobs.spawn(learn())

    def _page(self, advice: Advice) -> int:
        return int((self._clock.now - max(advice.studied_at, advice.room.changed_at or 0)) / PAGE_SECONDS)

    def _view(self, room: Room) -> CoachView:
        if room.hints == "off" or not _in_play(room):
            cheering = room.members if room.hints != "off" and room.run.score.solved else ()
            return CoachView(room.hints, dict.fromkeys(cheering, _hint_view(wording.SOLVED)), [])
        advice = self._advice_for(room)
        hints = {board.id: _hint_view(advice.hint(board)) for board in self._boards.inside(room) if board.online}
        found = map(wording.diagnose, advice.findings)
        diagnoses = [DiagnosisView(each.trouble, each.name, each.cause, each.cure) for each in found]
        return CoachView(advice.level, hints, diagnoses, advice.offers_way_out)

    def _why_stuck(self) -> StuckRooms:
        return StuckRooms(
            {
                room.id: "; ".join(wording.diagnose(finding).name for finding in findings)
                for room in self._rooms
                if _in_play(room) and (findings := self._advice_for(room).findings)
            }
        )


def _in_play(room: Room) -> bool:
    return not room.run.score.solved and isinstance(room.run.task, Challenge) and not room.closed("knob")


def _cursors(room: Room) -> set[Param]:
    return {board.param for board in room.members.values() if board.online}


def _hint_view(hint: wording.Hint) -> HintView:
    return HintView(hint.sign, hint.headline, hint.detail, hint.param, hint.target)
