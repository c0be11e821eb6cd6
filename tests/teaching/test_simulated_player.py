"""benchmarks/coach.py plays 100 starts of each."""

from statistics import median

import pytest

from tests.teaching.player import MADE_UP, play


@pytest.mark.parametrize(("challenge", "starts"), [("xor", 20), ("nand", 20), ("made-up", 10)])
def test_a_player_who_only_obeys_the_lcd_solves_it(rig, challenge, starts):
    rig.library.add_toml("made-up", MADE_UP)
    games = play(rig, challenge, range(starts))
    assert sum(game.solved for game in games) >= 0.95 * starts
    assert median(game.moves for game in games) <= 40


def test_without_the_coach_the_loss_alone_is_enough_for_one_neuron(rig):
    """So the benchmark's uncoached player is a fair yardstick."""
    assert all(game.solved for game in play(rig, "neuron", range(3), hints="off"))
