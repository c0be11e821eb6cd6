"""The coach: decides when a room is studied, and puts the advice on the LCDs and in the feeds."""

from collections.abc import Sequence
from dataclasses import dataclass

from knobnet_service.features.teaching import wording
from knobnet_service.features.teaching.advice import Advice, premises
from knobnet_service.features.teaching.snapshot import surface_of
from knobnet_service.features.teaching.study import Request, study
from knobnet_service.network import Param
from knobnet_service.rooms.boards.board import Board
from knobnet_service.rooms.room import Room
from knobnet_service.service.hub import Hub
from knobnet_shared.views import Hints

REST_SECONDS = 0.3  # a room is studied when its knobs have rested this long,
BUSY_SECONDS = 2.0  # or this often while they keep turning,
BUSY_PARAMETERS = 20_000  # unless its network is larger than this
PLAN_SECONDS = 1.5  # of processor time, shared among the rooms that are waiting
LEAST_PLAN_SECONDS = 0.4
PAGE_SECONDS = 2.5  # a resting LCD shows the hint, a diagnosis and its cure in turn


@dataclass(frozen=True)
class CoachView:
    level: Hints
    hints: dict[str, dict[str, object]]  # by board
    diagnoses: list[dict[str, object]]


class Coach:
    """Studies one room at a time, the one that has waited longest, so that a whole class takes one core at most."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._advice: dict[str, Advice] = {}
        self._studying = False
        self._pages: dict[str, int] = {}
        self._revision = 0

    def install(self) -> None:
        hub = self._hub
        hub.hint = self._lcd_hint
        hub.on_tick.append(self._tick)
        hub.feeds.add("rooms/*/coach", self._view, lambda room: (room.revision, room.hints, room.record.key), 0.1)
        hub.feeds.add("diagnoses", self._why_stuck, self._stuck_stamp, 1.0)

    def _advice_for(self, room: Room) -> Advice:
        advice = self._advice.get(room.id)
        if advice is None or advice.premises != premises(room):
            advice = self._advice[room.id] = Advice(room)
        return advice

    def _coaches(self, room: Room) -> bool:
        return room.hints != "off" and _in_play(room)

    def _tick(self) -> None:
        hub, now = self._hub, self._hub.clock.now()
        for gone in self._advice.keys() - hub.rooms.keys():
            del self._advice[gone]
            self._pages.pop(gone, None)
        overseen = hub.feeds.is_watched("diagnoses")
        waiting = []
        for room in hub.rooms.values():
            if (overseen or room.hints != "off") and _in_play(room) and any(b.online for b in room.boards.values()):
                advice = self._advice_for(room)
                if self._is_due(advice, now):
                    waiting.append(advice)
                if advice.findings and self._pages.get(room.id) != (page := self._page(room)):
                    self._pages[room.id] = page
                    hub.stale_lcds.update(room.boards.values())
        if waiting and not self._studying:
            longest = min(waiting, key=lambda advice: advice.studied_at)
            hub.jobs.spawn(self._study(longest, max(LEAST_PLAN_SECONDS, PLAN_SECONDS / len(waiting))))

    def _is_due(self, advice: Advice, now: float) -> bool:
        room = advice.room
        if advice.studied_version == room.run.version:
            return room.hints == "direction" and not _cursors(room) <= advice.surveyed
        overdue = now - advice.studied_at >= BUSY_SECONDS and room.run.network.size <= BUSY_PARAMETERS
        return overdue or _is_resting(room)

    async def _study(self, advice: Advice, plan_seconds: float) -> None:
        room = advice.room
        cursors = _cursors(room) if room.hints == "direction" else set()
        by_hand = room.run.holds or _is_resting(room)  # under a trainer, a plan would be stale before it was made
        advice.studied_version, advice.studied_at = room.run.version if by_hand else None, self._hub.clock.now()
        self._studying = True
        try:
            request = advice.request(cursors, plan_seconds) if by_hand else Request(cursors)
            weights = room.run.network.vector()
            advice.surveyed = cursors
            found = await self._hub.jobs.run("quick", study, surface_of(room), request)
        finally:
            self._studying = False
        if advice.premises == premises(room):
            advice.learn(found, weights)
            advice.surveyed |= found.best.keys()
            self._revision += 1
            room.changed()

    def _page(self, room: Room) -> int:
        advice = self._advice_for(room)
        return int((self._hub.clock.now() - max(advice.studied_at, room.changed_at or 0)) / PAGE_SECONDS)

    def _lcd_hint(self, board: Board) -> Sequence[str]:
        room = board.room
        if not self._coaches(room):
            return ()
        advice = self._advice_for(room)
        pages = [advice.hint(board).lcd]
        if advice.findings:
            own = (finding for finding in advice.findings if finding.concerns(board.param))
            diagnosis = wording.diagnose(next(own, advice.findings[0]))
            # At the top level, the plan is the cure.
            pages += [diagnosis.lcd_name, pages[0] if room.hints == "full" else diagnosis.lcd_cure]
        return pages[self._page(room) % len(pages)]

    def _view(self, room: Room) -> CoachView:
        if not self._coaches(room):
            cheering = room.boards if room.hints != "off" and room.run.verdict.solved else ()
            return CoachView(room.hints, dict.fromkeys(cheering, _without_lcd(wording.SOLVED)), [])
        advice = self._advice_for(room)
        hints = {board.id: _without_lcd(advice.hint(board)) for board in room.boards.values() if board.online}
        diagnoses = [_without_lcd(wording.diagnose(finding)) for finding in advice.findings]
        return CoachView(room.hints, hints, diagnoses)

    def _stuck_stamp(self, hub: Hub) -> object:
        return self._revision, [room.id for room in hub.rooms.values() if _in_play(room)], hub.revision

    def _why_stuck(self, hub: Hub) -> dict[str, object]:
        reasons = {
            room.id: "; ".join(wording.diagnose(finding).name for finding in findings)
            for room in hub.rooms.values()
            if _in_play(room) and (findings := self._advice_for(room).findings)
        }
        return {"rooms": reasons}


def _in_play(room: Room) -> bool:
    return not room.run.verdict.solved and not room.closed("knob")


def _is_resting(room: Room) -> bool:
    return room.changed_at is None or room.hub.clock.now() - room.changed_at >= REST_SECONDS


def _cursors(room: Room) -> set[Param]:
    return {board.param for board in room.boards.values() if board.online}


def _without_lcd(said: wording.Hint | wording.Diagnosis) -> dict[str, object]:
    return {name: value for name, value in vars(said).items() if not name.startswith("lcd")}
