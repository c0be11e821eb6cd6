"""Rooms and a contest, driven at random beside a model so simple that it is plainly right."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from knobnet_service.rooms import archive
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from tests.service.rig import XOR, Rig

PARAMS = list(XOR)
ROOM_OF = {"ana": "red", "bob": "red", "eva": "blue"}
ROUNDS, ROUND_SECONDS = 2, 6
boards, places = st.sampled_from(list(ROOM_OF)), st.sampled_from([0, 5, 8])


def errors_of(w):
    def output(x, y):
        return w[6] * max(0, w[0] * x + w[1] * y + w[4]) + w[7] * max(0, w[2] * x + w[3] * y + w[5]) + w[8]

    return [abs(output(x, y) - (x != y)) for x in (0, 1) for y in (0, 1)]


def loss_of(w):
    return sum(error**2 for error in errors_of(w)) / 4


def ranks_of(keys):
    """The lowest key is the best."""
    return {team: 1 + sum(other < key for other in keys.values()) for team, key in keys.items()}


class Model:
    """One room."""

    def __init__(self, weights):
        self.weights = weights
        self.best, self.best_at, self.solved_at = loss_of(weights), 0, None
        self.holds = {}  # place: (board, until, the move as [place, before, after])
        self.undoable = {board: [] for board in ROOM_OF}
        self.moves = 0

    def holder(self, place, now):
        board, until, _ = self.holds.get(place, (None, 0, None))
        return board if until > now else None

    def put(self, place, value, played):
        self.weights[place] = value
        if (loss := loss_of(self.weights)) < self.best - 1e-12:
            self.best, self.best_at = loss, played
        if self.solved_at is None and max(errors_of(self.weights)) <= 0.15 + 1e-9:
            self.solved_at = played

    def standing(self):
        return (1, round(self.best, 9), self.best_at) if self.solved_at is None else (0, self.solved_at)

    def begin(self, board, place):
        self.moves += 1
        self.undoable[board].append([place, self.weights[place], None])
        return self.undoable[board][-1]


class RoomsAndContest(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.rig = Rig(self.folder)
        self.hands = {board: self.rig.board(board, room) for board, room in ROOM_OF.items()}
        self.phase, self.left = None, ROUND_SECONDS
        self.earlier_ranks = []
        self.start_over()

    def teardown(self):
        self.rig.close()
        shutil.rmtree(self.folder)

    def start_over(self):
        self.rooms = {room: Model(self.rig.weights(room)) for room in set(ROOM_OF.values())}

    def release(self, board=None):
        for room in self.rooms.values():
            room.holds = {place: hold for place, hold in room.holds.items() if board not in (None, hold[0])}

    def may_change(self, board, place):
        return self.phase in (None, "running") and self.rooms[ROOM_OF[board]].holder(place, self.rig.clock.seconds) in (
            None,
            board,
        )

    @initialize(contest=st.booleans())
    def perhaps_a_contest(self, contest):
        if contest:
            self.rig.give(CreateContest("cup", ("xor",) * ROUNDS, ("red", "blue"), ROUND_SECONDS / 60))
            self.phase = "lobby"
            self.start_over()

    @rule(board=boards, place=places, clicks=st.integers(-40, 40).filter(bool))
    def turn(self, board, place, clicks):
        room, now = self.rooms[ROOM_OF[board]], self.rig.clock.seconds
        self.hands[board].event("cursor", param=PARAMS[place])
        self.hands[board].event("knob", knob=int(PARAMS[place].kind == "bias"), delta=clicks)
        value = min(3, max(-3, round(room.weights[place] + clicks / 20, 2)))
        if self.may_change(board, place) and (value != room.weights[place] or room.holder(place, now)):
            move = room.holds[place][2] if room.holder(place, now) else room.begin(board, place)
            room.holds[place], move[2] = (board, now + 1, move), value
            room.put(place, value, ROUND_SECONDS - self.left)

    @precondition(lambda self: self.phase == "running")
    @rule(board=boards)
    def try_to_solve(self, board):
        for place, value in enumerate(XOR.values()):
            if clicks := round(20 * (value - self.rooms[ROOM_OF[board]].weights[place])):
                self.turn(board, place, clicks)

    @rule(board=boards, place=places, steps=st.integers(-60, 60))
    def tune(self, board, place, steps):
        room, allowed = self.rooms[ROOM_OF[board]], self.phase is None and self.may_change(board, place)
        assert self.hands[board].tune(PARAMS[place], steps / 20)["ok"] == allowed
        if allowed:
            room.begin(board, place)[2] = steps / 20
            room.holds.pop(place, None)
            room.put(place, steps / 20, ROUND_SECONDS - self.left)

    @rule(board=boards)
    def undo(self, board):
        room = self.rooms[ROOM_OF[board]]
        self.hands[board].press("action", "long")
        passed_over = set()
        for at, (place, before, after) in reversed(list(enumerate(room.undoable[board]))):
            if before == after or place in passed_over:
                continue
            if self.may_change(board, place) and room.weights[place] == after:
                del room.undoable[board][at]
                room.moves += 1
                room.holds.pop(place, None)
                room.put(place, before, ROUND_SECONDS - self.left)
                return
            passed_over.add(place)

    @rule(seconds=st.sampled_from([0.25, 0.75, 1.0, 5.0]))
    def wait(self, seconds):
        self.rig.wait(seconds)
        if self.phase == "running":
            self.left = max(0, self.left - seconds)
            self.phase = "running" if self.left else "final" if len(self.earlier_ranks) + 1 == ROUNDS else "ended"

    @rule(board=boards)
    def drop_out_and_return(self, board):
        self.hands[board].leave()
        self.hands[board].announce()
        self.release(board)

    @rule()
    def crash(self):
        self.rig.clock.seconds += 64
        self.rig.restart()
        self.release()

    def ranks(self):
        return ranks_of({name: room.standing() for name, room in self.rooms.items()})

    @precondition(lambda self: self.phase not in (None, "final"))
    @rule()
    def start_pause_or_resume(self):
        self.rig.give(RunContest("cup", {"running": "pause", "paused": "resume"}.get(self.phase, "start")))
        if self.phase == "ended":
            self.earlier_ranks.append(self.ranks())
            self.left = ROUND_SECONDS
            self.start_over()
        if self.phase in ("lobby", "ended"):
            self.rig.wait(3)
        self.phase = "paused" if self.phase == "running" else "running"
        self.release()

    @invariant()
    def the_rooms_agree_with_the_model_and_with_their_stored_moves(self):
        database = self.rig.store.database
        for name, model in self.rooms.items():
            run = self.rig.room(name).run
            assert self.rig.weights(name) == model.weights == archive.read_state(database, run.id)[1].tolist()
            assert run.score.loss == pytest.approx(loss_of(model.weights))
            for tally in (run.tally(), archive.recount(database, run.id)):
                assert (tally.moves, tally.best) == (model.moves, pytest.approx(model.best))

    @invariant()
    def the_contest_agrees_with_the_model(self):
        if self.phase:
            view = self.rig.give(ContestResults("cup"))
            assert (view["phase"], view["seconds"]) == (self.phase, pytest.approx(self.left))
            rounds = [*self.earlier_ranks, self.ranks()]
            points = {
                team: sum(750 if len(set(ranks.values())) == 1 else 1000 // ranks[team] for ranks in rounds)
                for team in self.rooms
            }
            overall = ranks_of({team: (-points[team], *(ranks[team] for ranks in rounds[::-1])) for team in points})
            for standing in view["standings"]:
                team = standing["room"]
                assert standing["loss"] == pytest.approx(self.rooms[team].best)
                assert standing["seconds"] == self.rooms[team].solved_at
                assert standing["points"] == (0 if self.phase == "lobby" else points[team])
                assert standing["rank"] == overall[team]


TestRoomsAndContest = RoomsAndContest.TestCase
TestRoomsAndContest.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    stateful_step_count=50,
    suppress_health_check=list(HealthCheck),
)
