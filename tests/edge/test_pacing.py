from itertools import pairwise

from knobnet_edge.pacing import KnobEvent, Pacer
from knobnet_edge.twins import TwinWatch
from knobnet_shared.connection import State


def test_a_fast_turn_is_thinned_to_fifty_a_second_and_ends_with_its_resting_position():
    pacer, sent = Pacer(), []
    for tick in range(3000):
        pacer.position = min(tick, 1999) / 2000
        if event := pacer.take(tick / 1000):
            sent.append((tick, event))
    assert sent[0][0] == 0
    assert len(sent) > 90
    assert min(later[0] - earlier[0] for earlier, later in pairwise(sent)) >= 20
    assert {event.qos for _, event in sent[:-1]} == {0}
    assert sent[-1][1] == KnobEvent({"position": 1999 / 2000}, qos=1)


def test_no_click_of_an_encoder_is_lost_to_thinning():
    pacer, deltas = Pacer(), []
    for tick in range(200):
        pacer.delta += 70 * (tick < 100)
        if event := pacer.take(tick / 1000):
            deltas.append(event.fields["delta"])
    assert sum(deltas) == 7000
    assert max(deltas) == 1000


def test_a_hurried_event_is_made_up_for():
    pacer = Pacer(position=0.1)
    pacer.take(0.0)
    pacer.position = 0.2
    assert pacer.take(0.001, hurry=True) == KnobEvent({"position": 0.2}, qos=0)
    pacer.position = 0.3
    assert pacer.take(0.039) is None


def test_only_repeated_brief_connections_are_taken_for_a_twin():
    def evicted(round_of_states, seconds):
        watch = TwinWatch()
        for step, state in enumerate(round_of_states * 5):
            watch.note(state, step * seconds)
        return watch.evicted

    assert evicted([State.READY, State.DROPPED], 0.1)
    assert not evicted([State.READY, State.DROPPED], 10)  # poor Wi-Fi
    assert not evicted([State.UNREACHABLE, State.READY, State.DROPPED], 0.1)  # a broker that keeps restarting
