"""How far the coach's top level takes a player who knows nothing about networks.

A simulated player sees only the two lines of a 16×2 LCD, and has only a classic board's 8-bit pots and its buttons.
The events go to the service's real core, in this process and on a simulated clock. Each challenge is played from 100
seeded starts. The service counts the moves, and a game is given up after 80.

With the coach, the player does what the LCD says. With the coach off, the player takes a knob at random and turns it
for as long as the LCD's loss falls, and sometimes shoves a knob that did not help to a random value. The third
challenge is a truth table of three inputs on a 3-3-1 network, which exists only in the tests.

A first visit has the page and the default hints, and starts where room main does. It goes through XOR's knobs in one
of 200 orders, ten times at most, and turns each while the coach says warmer. Once the way out is offered, it
asks for that and follows it.
"""

from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.report import Row, show
from tests.service.rig import Rig
from tests.teaching.player import MADE_UP, MOST_MOVES, Game, first_visit, play

STARTS = 100
ORDERS = 200


def run() -> list[Row]:
    rows = []
    for challenge in ("xor", "nand", "made-up"):
        coached, alone = _games(challenge, "full"), _games(challenge, "off")
        met = sum(game.solved for game in coached) >= 95 and median(game.moves for game in coached) <= 40
        what, goal = f"Following the coach on {challenge}", "at least 95 solved, median at most 40 moves"
        rows.append(Row(what, _summary(coached), f"coach off: {_summary(alone)}", goal, met))
    visits = _first_visits()
    met = sum(game.solved for game in visits) >= 190
    return [*rows, Row("A first visit that asks for the way out", _summary(visits), "", "at least 190 solved", met)]


def _first_visits() -> list[Game]:
    with TemporaryDirectory() as folder, closing(Rig(Path(folder))) as rig:
        board = rig.board()
        return [first_visit(rig, board, seed) for seed in range(ORDERS)]


def _games(challenge: str, hints: str) -> list[Game]:
    with TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        with closing(rig):
            rig.library.add_toml("made-up", MADE_UP)
            games: list[Game] = play(rig, challenge, range(STARTS), hints)
    return games


def _summary(games: list[Game]) -> str:
    middle = median(game.moves if game.solved else float("inf") for game in games)
    moves = f"{middle:g}" if middle <= MOST_MOVES else f"over {MOST_MOVES}"
    return f"{sum(game.solved for game in games)} of {len(games)} solved, median {moves} moves"


if __name__ == "__main__":
    show(run())
