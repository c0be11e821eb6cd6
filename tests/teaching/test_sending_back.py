"""A knob that turns while its room goes back to a lesson costs nobody their weights."""

import json

import pytest

from knobnet_shared.commands.classroom import DeleteRoom, SetClass, SetHomework
from knobnet_shared.commands.teaching import SendLesson, StartLesson
from tests.service.phones import Phone
from tests.service.rig import TOPICS
from tests.teaching.learning import BIAS

FIRST, SECOND = "01-neuron", "03-and"


def give_while_turning(rig, command, phones, actor=None):
    """Each phone clicks its weight knob in every batch. Gives the number of batches."""
    request, message = rig.request(command, actor)
    messages, batches = [message], 0
    while request not in rig.answers:
        for outgoing in rig.service.handle(messages, rig.clock.seconds):
            for each in outgoing:
                rig._take(each)
        messages, batches = [click(phone.hands) for phone in phones], batches + 1
    rig.turn(*messages)
    rig.result(request)
    return batches


def click(hands):
    hands.seq += 1
    event = {"boot": hands.boot, "seq": hands.seq, "knob": 0, "delta": 1}
    return TOPICS.board(hands.id, "knob"), json.dumps(event).encode(), False


def at_work(rig, count, grouping):
    phones = [Phone.join(rig, f"Student {number}") for number in range(count)]
    rig.give(SendLesson(FIRST, grouping))
    for phone in phones:
        phone.hands.dial(BIAS, 1.5)
    rig.wait(2)
    return phones


@pytest.mark.parametrize("between", [FIRST, SECOND])
def test_all_rooms_go_straight_back_at_once(rig, between):
    phones = at_work(rig, 12, "alone")
    runs = [rig.room(phone.room).run.id for phone in phones]
    rig.give(SendLesson(between, "alone"))
    seen = []
    rig.core.rooms.switched.listen(lambda room: room.record.owner and seen.append(room.run.id))
    assert give_while_turning(rig, SendLesson(FIRST, "alone"), phones) < len(phones)
    assert [(rig.room(phone.room).run.id, rig.value(BIAS, phone.room)) for phone in phones] == [(r, 1.5) for r in runs]
    assert set(seen) <= set(runs)


def test_a_first_own_room_has_the_teams_weights_at_once(rig):
    (phone,) = at_work(rig, 1, "teams")
    give_while_turning(rig, SetHomework(True), [phone], phone.actor)
    assert (phone.student.homework, rig.value(BIAS, phone.room)) == (True, 1.5)


def test_a_student_who_rejoins_a_class_that_works_alone_is_back_on_their_run(rig):
    (phone,) = at_work(rig, 1, "alone")
    run = rig.room(phone.room).run.id
    rig.give(SendLesson(FIRST, "teams"))
    phone.homework()
    rig.give(DeleteRoom("team-1"))
    rig.give(StartLesson(phone.room, SECOND), phone.actor)
    rig.give(SetClass(joining="alone"))
    give_while_turning(rig, SetHomework(False), [phone], phone.actor)
    assert (rig.room(phone.room).run.id, rig.value(BIAS, phone.room)) == (run, 1.5)
