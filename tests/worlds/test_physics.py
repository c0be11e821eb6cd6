"""The worlds themselves: what drivers achieve in them, and that it never depends on anything but the weights."""

import numpy as np
import pytest

from knobnet_service.network import Network
from knobnet_service.tasks.worlds import drive
from knobnet_service.tasks.worlds.circuit import LENGTH
from knobnet_service.tasks.worlds.track import RANGE, RAYS
from tests.worlds.support import BRISK, CAREFUL, PEDAL, RACER, RECKLESS, STEADY, score_of, wired


def test_two_wires_and_a_bias_lap_more_pedal_crashes_and_a_brake_doubles_the_distance(library):
    track = library.load("track")
    careful, reckless, racer = (score_of(track, wires) for wires in (CAREFUL, RECKLESS, RACER))
    assert (careful.solved, careful.episode.ending) == (True, "time")
    assert (reckless.solved, reckless.episode.ending, reckless.lap_seconds) == (False, "crash", None)
    assert not score_of(track, CAREFUL | {PEDAL: 0.4}).solved
    assert racer.solved
    assert racer.achieved > 1.9 * careful.achieved
    assert 0 < racer.loss < careful.loss < reckless.loss < score_of(track, {}).loss == 1


@pytest.mark.parametrize(("name", "lap"), [("track", 21.13), ("track-2", 21.07), ("track-3", 20.81)])
def test_a_seed_keeps_its_track_since_stored_runs_hold_only_the_seed(library, name, lap):
    assert score_of(library.load(name), BRISK).lap_seconds == pytest.approx(lap, abs=0.01)


@pytest.mark.parametrize(("name", "wires"), [("track-2", CAREFUL), ("track-3", CAREFUL), ("balance", STEADY)])
def test_hands_solve_it_within_par(library, name, wires):
    task = library.load(name)
    assert (score_of(task, {}).solved, score_of(task, wires).solved, len(wires)) == (False, True, task.par)


def test_a_lap_ends_when_the_car_crosses_the_line_again(library):
    track = library.load("track")
    episode = score_of(track, RACER).episode
    when = episode.lap_seconds / track.world.step_seconds
    x, y, distance = (np.interp(when, range(episode.steps + 1), episode.states[:, row]) for row in (0, 1, 4))
    assert distance == pytest.approx(LENGTH)
    assert np.hypot(x - episode.states[0, 0], y - episode.states[0, 1]) < 6


def test_every_unseen_track_is_another_and_a_careful_driver_laps_it(library):
    track = library.load("track")
    drivers = [wired(track, CAREFUL), wired(track, BRISK)]
    laps = [[score.lap_seconds for score in track.hidden_scores(drivers, secret)] for secret in range(15)]
    assert all(careful > brisk > 0 for careful, brisk in laps)
    assert len({brisk for _, brisk in laps}) == 15


@pytest.mark.parametrize("secret", range(6))
def test_the_sensors_measure_the_way_to_the_nearest_of_all_walls(library, secret):
    track, rng = library.load("track"), np.random.default_rng(secret)
    world = track.hidden_world(secret)
    states = drive(world, [wired(track, CAREFUL)])[0].episode.states.astype(float)
    states[:, 2] += rng.uniform(-2, 2, len(states))  # as far askew as a car can be
    walls = [side[0] + 1j * side[1] for side in (world.circuit.left, world.circuit.right)]
    begins, ends = np.concatenate(walls), np.concatenate([np.roll(side, -1) for side in walls])
    for state, sensed in zip(states, world.sense(states.T), strict=True):
        one, other = (
            (each - state[0] - 1j * state[1]) / np.exp(1j * (state[2] + RAYS))[:, None] for each in (begins, ends)
        )
        reach = one.real + (other.real - one.real) * one.imag / (one.imag - other.imag)
        nearest = np.where((one.imag * other.imag < 0) & (reach > 0), reach, RANGE).min(axis=1).clip(0, RANGE)
        assert sensed == pytest.approx(1 - nearest / RANGE, abs=1e-4)


@pytest.mark.parametrize(("name", "wires"), [("track", BRISK), ("balance", STEADY)])
def test_a_score_is_the_same_to_the_last_bit_alone_and_in_any_batch(library, name, wires):
    task, rng = library.load(name), np.random.default_rng(0)
    networks = [wired(task, wires) for _ in range(9)]
    sizes = [len(task.input_names), 12, len(task.output_names)]
    networks += [Network.dense(sizes, activation) for activation in ("tanh", "sigmoid", "relu") * 3]
    for network in networks:
        network.load_vector(network.vector() + rng.normal(0, 0.2, network.size))
    together = drive(task.world, networks)
    assert len({score.episode.steps for score in together}) > 4
    for network, score, again in zip(networks, together, drive(task.world, networks[::-1])[::-1], strict=True):
        (alone,) = drive(task.world, [network])
        assert (alone.loss, alone.lap_seconds) == (score.loss, score.lap_seconds) == (again.loss, again.lap_seconds)
        assert np.array_equal(alone.worst.states, score.worst.states)
        assert score.episode.outputs == pytest.approx(network.predict(score.episode.inputs), abs=1e-5)


@pytest.mark.parametrize("name", ["track", "track-hidden", "balance"])
def test_the_largest_weights_still_give_a_loss_from_0_to_1(library, name):
    task, rng = library.load(name), np.random.default_rng(0)
    networks = [task.start() for _ in range(20)]
    for network in networks:
        network.load_vector(rng.choice([-1e12, 0, 1e12], network.size))
    for score in drive(task.world, networks):
        assert 0 <= score.loss <= 1
        assert np.isfinite(score.episode.states).all()
