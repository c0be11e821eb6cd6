from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knobnet_service.rooms.boards.handled import HandledEvents
from knobnet_service.rooms.boards.scaling import MOST_GAIN, Grip
from knobnet_service.tasks.challenges import Grid
from knobnet_shared.messages import Param

GRID = Grid(-3.0, 3.0, 0.05)
seeded = settings(derandomize=True, deadline=None, database=None)
counts = st.integers(0, 255)


def grip_at(value, fine=False):
    return Grip(Param(0, "bias", (0,)), value, GRID, fine)


@seeded
@given(st.floats(-10, 10), st.lists(counts, min_size=2, max_size=30), st.booleans())
def test_a_value_never_jumps_and_never_moves_against_the_turn(value, path, fine):
    grip = grip_at(value, fine)
    low, high, step = grip.grid
    for before, after in pairwise(path):
        moved = grip.turn(before / 255, after / 255) - value
        assert moved * (after - before) >= 0
        assert abs(moved) <= MOST_GAIN * (high - low) * abs(after - before) / 255 + step + 1e-9
        value = grip.value
        assert low <= value <= high


@seeded
@given(st.integers(-60, 60), counts)
def test_an_eight_bit_pot_reaches_every_step_from_anywhere(steps, count):
    grip, seen = grip_at(round(steps * 0.05, 2)), set()
    path = [*range(count, 256), *range(254, -1, -1), *range(1, 256)]
    for before, after in pairwise(path):
        previous = grip.value
        seen.add(grip.turn(before / 255, after / 255))
        assert abs(grip.value - previous) < 0.051
    assert seen == {round(step * 0.05, 2) for step in range(-60, 61)}


def test_once_knob_and_value_agree_they_stay_together():
    grip = grip_at(2.0)
    grip.turn(0.9, 0.0)
    assert [grip.turn(0.0, 0.5), grip.turn(0.5, 1 / 6), grip.turn(1 / 6, 2 / 3)] == [0.0, -2.0, 1.0]


def test_an_encoder_goes_from_between_two_steps_to_the_next_one():
    assert [grip_at(0.123).click(1), grip_at(0.123).click(-1), grip_at(2.95).click(9)] == [0.15, 0.1, 3.0]


@pytest.mark.parametrize("way", [1, -1])
def test_a_value_outside_the_range_turns_further_out(way):
    value = way * 12.5
    pot, encoder = grip_at(value), grip_at(value)
    assert pot.turn(0.5, 0.5 + way * 0.1) == way * 13.1  # at the usual gain
    assert pot.turn(0.5 + way * 0.1, way > 0) == way * 15.5
    assert [encoder.click(way * clicks) for clicks in (1, 999, 1)] == [way * 12.55, way * 62.5, way * 62.55]
    assert grip_at(value).click(way * -1000) == way * -3
    assert grip_at(value, fine=True).click(way) == way * 12.505
    assert grip_at(value, fine=True).turn(0.5, 0.5 + way * 0.1) == way * 12.56
    assert grip_at(way * 999_999.0).click(way * 1000) == way * 1e6
    assert grip_at(way * 3.0).click(way) == way * 3


@seeded
@given(st.lists(st.integers(0, 400), max_size=200))
def test_each_event_is_admitted_exactly_once_in_any_order(seqs):
    sequence = HandledEvents()
    assert [seq for seq in seqs if sequence.admit(seq)] == list(dict.fromkeys(seqs))
