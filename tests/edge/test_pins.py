from contextlib import closing
from itertools import pairwise

import pytest

from knobnet_edge.live_parts import Input, Switch
from knobnet_edge.parts import Encoder
from knobnet_edge.pins import PinButton, PinEncoder
from knobnet_edge.sensors import Sensors
from knobnet_shared.errors import KnobnetError


def hold(kit, controls, name, seconds):
    """The times of the presses that come of holding a button."""
    times = []
    with closing(PinButton(name, 5)) as button:
        kit.hold(5)
        for tick in range(round(seconds * 100) + 100):
            if tick == round(seconds * 100):
                kit.release(5)
            button.poll(controls, tick / 100)
            times += [tick / 100] * (len(controls.calls) - len(times))
    return times


@pytest.mark.parametrize("name", ["action", "layer_next", "layer_prev"])
@pytest.mark.parametrize(("seconds", "press"), [(0, "short"), (0.3, "short"), (3, "long")])
def test_a_press_is_short_or_long_and_never_both(kit, controls, name, seconds, press):
    hold(kit, controls, name, seconds)
    assert controls.calls == [("press", name, press)]


def test_a_held_parameter_button_repeats_faster_and_faster_until_let_go(kit, controls):
    times = hold(kit, controls, "param_next", 3)
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert set(controls.calls) == {("press", "param_next", "short")}
    assert times[0] == 0
    assert 2.9 < times[-1] < 3
    assert gaps[0] > gaps[2] > gaps[4] > gaps[-1]


def test_an_encoder_counts_past_sixteen_and_back(kit, controls):
    with closing(PinEncoder(4, Encoder(17, 27))) as encoder:
        for clicks in (40, 0, -3):
            kit.rotate(17, 27, clicks)
            encoder.poll(controls, 0)
    assert controls.calls == [("nudge", 4, 40), ("nudge", 4, -3)]


def test_a_pin_that_is_in_use_is_named(kit):
    with closing(PinButton("action", 5)), pytest.raises(KnobnetError, match=r"GPIO 5 .* already running"):
        PinButton("action", 5)


@pytest.mark.parametrize("name", ["param_next", "action"])
def test_a_lost_release_neither_repeats_nor_holds_nor_costs_the_next_press(kit, controls, name):
    with closing(PinButton(name, 5)) as button:
        kit.hold(5)
        button.poll(controls, 0)
        with kit.losing_edges(5):
            kit.release(5)
        for tick in range(300):
            button.poll(controls, tick / 100)
        assert controls.calls == [("press", name, "short")]
        kit.tap(5)
        button.poll(controls, 3)
    assert controls.calls == [("press", name, "short")] * 2


def test_a_bounce_that_only_the_level_shows_does_not_end_a_hold(kit, controls):
    with closing(PinButton("action", 5)) as button:
        kit.hold(5)
        with kit.losing_edges(5):
            for tick in range(100):
                (kit.release if tick % 10 == 5 else kit.hold)(5)
                button.poll(controls, tick / 100)
    assert controls.calls == [("press", "action", "long")]


def test_a_live_switch_needs_no_edges(kit):
    with closing(Sensors([Input(Switch(23))], {})) as sensors:
        kit.hold(23)
        assert sensors.read() == [1]
        with kit.losing_edges(23):
            kit.release(23)
        assert sensors.read() == [0]
