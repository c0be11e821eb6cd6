"""Simulated players. They read only the LCD's lines, and have only a classic board's 8-bit pots and its buttons."""

import random
import re
from dataclasses import dataclass

from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.teaching import ShowWayOut
from tests.teaching.following import advised

TOP = 255  # a pot's counts
MODE_KNOB = 2
MOST_MOVES = 80
ROUNDS = 10  # through all knobs, on a first visit

MADE_UP = """
version = 1
title = "Made up"
goal = "A rule that no built-in challenge has, and that no single neuron can follow."
par = 12

[data]
inputs = ["a", "b", "c"]
outputs = ["y"]
cases = [
    [0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0], [0, 1, 1, 1], [1, 0, 0, 0], [1, 0, 1, 0], [1, 1, 0, 1], [1, 1, 1, 1],
]

[network]
hidden = [3]
activation = "relu"
output = "linear"

[solved]
within = 0.15
"""


class Player:
    def __init__(self, hands):
        self._hands = hands
        self._counts = [0, 0, 0]
        for knob, counts in enumerate((TOP // 2, TOP // 2, 0)):
            self._put(knob, counts)

    @property
    def top(self):
        return self._hands.lcd["lines"][0]

    @property
    def bottom(self):
        return self._hands.lcd["lines"][1]

    @property
    def name(self):
        return self.top.split()[0]

    @property
    def value(self):
        return float(self.top.split()[1])

    @property
    def loss(self):
        return float(re.match(r"(?:Loss |L)([\d.e]+)", self.bottom)[1])

    @property
    def solved(self):
        return "solved" in self.bottom

    def rest(self, seconds=1.1):
        self._hands.rig.wait(seconds, step=0.55)

    def press(self, button):
        self._hands.press(button)

    def pick(self, kind):
        self._put(MODE_KNOB, TOP if kind == "b" else 0)

    def go(self, name):
        self.pick(name[0])
        for _ in range(100):
            if self.name == name:
                return
            self.press("param_next" if self.name[1] == name[1] else "layer_next")
        raise AssertionError(f"The buttons do not lead to {name}.")

    def nudge(self, counts):
        """At an end stop, pick the other knob, wind this one back to the middle, and pick it again."""
        kind = self.name[0]
        knob = int(kind == "b")
        if not 0 <= self._counts[knob] + counts <= TOP:
            self.pick("w" if knob else "b")
            self._put(knob, TOP // 2)
            self.pick(kind)
        self._put(knob, self._counts[knob] + counts)

    def turn_to(self, target):
        for _ in range(200):
            gap = target - self.value
            if abs(gap) < 0.005 or self.solved:
                return
            self.nudge(min(30, max(1, int(abs(gap) * 12))) * (1 if gap > 0 else -1))

    def _put(self, knob, counts):
        self._counts[knob] = counts
        self._hands.rig.clock.seconds += 0.02
        self._hands.turn(knob, counts / TOP)


class Driver(Player):
    """In a world of one layer, where the LCD says `FL>steer` or `pedal bias`."""

    @property
    def name(self):
        return _as_in_layer_one(self.top.rsplit(maxsplit=1)[0])

    @property
    def value(self):
        return float(self.top.split()[-1])

    @property
    def solved(self):
        return "lap" in self.bottom or super().solved

    def go(self, name):
        super().go(_as_in_layer_one(name))


def _as_in_layer_one(name):
    """The buttons are worked by a name's first two characters: its kind and its layer."""
    return f"{'w' if '>' in name else 'b'}1 {name.strip()}"


def follow_the_coach(player, rng):
    """One look at the LCD, and what it says to do."""
    if found := re.search(r"go (?:to )?([wb][\d.]+|\w+>\w+|\w+ bias)", player.bottom):
        player.go(found[1])
    if found := re.search(r"to ([-+][\d.]+)", player.bottom):
        player.turn_to(float(found[1]))
    player.rest()


def go_by_the_loss(player, rng):
    """With no coach: take some knob, and turn it for as long as the loss falls. Now and then, give one a shove."""
    player.pick(rng.choice("wwb"))
    for button in ["layer_next"] * rng.randrange(2) + ["param_next"] * rng.randrange(9):
        player.press(button)
    way, before = rng.choice((-1, 1)), player.loss
    for counts in (12 * way, -12 * way, 3 * way, -3 * way):
        while not player.solved:
            loss, value = player.loss, player.value
            player.nudge(counts)
            if player.loss >= loss and not player.solved:
                player.turn_to(value)
                break
    if player.loss >= before and not player.solved and rng.random() < 0.15:
        player.turn_to(rng.randint(-30, 30) / 20)
    player.rest()


@dataclass(frozen=True)
class Game:
    solved: bool
    moves: int  # as the service counted them


def play(rig, challenge, seeds, hints="full", kind=Player):
    rig.give(SetHints(hints))
    player = kind(rig.board())
    act = follow_the_coach if hints == "full" else go_by_the_loss
    games = []
    for seed in seeds:
        rig.give(SwitchChallenge("main", challenge, seed=seed))
        run, rng = rig.room().run, random.Random(seed)
        player.rest()
        for _ in range(3 * MOST_MOVES):
            if player.solved or run.count >= MOST_MOVES:
                break
            act(player, rng)
        assert player.solved == run.score.solved
        games.append(Game(player.solved, run.count))
    return games


def first_visit(rig, board, seed, asks=True):
    """On the page, from XOR's own start: knob by knob in a seeded order, each for as long as the coach says warmer.

    With `asks`, the player presses for the way out once it is offered, and then does what the coach says.
    """
    rig.give(SwitchChallenge("main", "xor"))
    run = rig.room().run
    order = random.Random(seed).sample([run.places.param(place) for place in range(run.places.size)], run.places.size)
    for param in order * ROUNDS:
        if run.score.solved:
            break
        coach = rig.feed(f"rooms/main/coach/{board.id}")
        if asks and coach["way_out"]:
            rig.give(ShowWayOut("main"))
        elif coach["level"] == "warmer":
            _turn_while_warmer(board, param)
        elif (said := coach["hint"])["param"]:
            board.dial(advised(said), said["target"])
        rig.wait(1.1, step=0.55)
    return Game(bool(run.score.solved), run.count)


def _turn_while_warmer(board, param):
    def click(way):
        before = board.lcd["value"]
        board.rig.clock.seconds += 0.02
        board.event("knob", knob=int(param.kind == "bias"), delta=way)
        return board.lcd["value"] != before

    board.event("cursor", param=param)
    for way in (1, -1):
        while not board.lcd["solved"] and click(way):
            if board.rig.room().run.trend != -1 and not board.lcd["solved"]:
                click(-way)
                break
