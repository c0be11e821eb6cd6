"""benchmarks/coach.py plays 100 starts of each."""

from statistics import median

import pytest

from tests.teaching.player import MADE_UP, first_visit, play


@pytest.mark.parametrize(("challenge", "starts"), [("xor", 20), ("nand", 20), ("made-up", 10)])
def test_a_player_who_only_obeys_the_lcd_solves_it(rig, challenge, starts):
    rig.library.add_toml("made-up", MADE_UP)
    games = play(rig, challenge, range(starts))
    assert sum(game.solved for game in games) >= 0.95 * starts
    assert median(game.moves for game in games) <= 40


def test_without_the_coach_the_loss_alone_is_enough_for_one_neuron(rig):
    """So the benchmark's uncoached player is a fair yardstick."""
    assert all(game.solved for game in play(rig, "neuron", range(3), hints="off"))


def test_at_the_default_hints_a_first_visit_solves_xor_by_asking_for_the_way_out(rig):
    board = rig.board()
    assert not all(first_visit(rig, board, seed, asks=False).solved for seed in range(2))
    assert all(first_visit(rig, board, seed).solved for seed in range(8))
