"""What a student does in a lesson, on the rig."""

from base64 import b64decode
from dataclasses import replace

import numpy as np

from knobnet_service.features.teaching.lesson_folder import BUILT_IN
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import TakeSeat
from knobnet_shared.commands.inside import LookInside, Subject
from knobnet_shared.commands.teaching import AnswerLesson
from knobnet_shared.commands.workshop import Train
from knobnet_shared.messages import Param

WEIGHT, BIAS = Param(0, "weight", (0, 0)), Param(0, "bias", (0,))
LINE = {WEIGHT: 2, BIAS: -1}
NEURON = (BUILT_IN / "01-neuron.toml").read_text("utf-8")
PLAIN = '''
version = 1
title = "Plain"
challenge = "neuron"
text = """
1. Is 2*3*4 <b>bold</b>?

    # No.
"""

[goal]
text = "Fit the _line_."
solved = true
'''


def lesson(rig, room="main"):
    rig.wait(0.1)
    return rig.feed(f"rooms/{room}/lesson")["lesson"]


def seat(rig, name):
    taken = rig.give(TakeSeat(name, "main"))
    return rig.attach(taken["board"]), Actor("player", "main", board=taken["board"])


def here(rig, student):
    """The student, acting in the room that they are in now."""
    room = rig.core.boards.get(student.board).room
    return replace(student, room=room.id, classroom=room.record.classroom)


def own(rig, student):
    rig.wait(0.1)
    return rig.feed(f"rooms/{here(rig, student).room}/lesson")["boards"][student.board]


def pass_questions(rig, student):
    """By trying one choice after another."""
    student = here(rig, student)
    while number := own(rig, student)["question"]:
        next(pick for pick in range(1, 11) if rig.give(AnswerLesson(student.room, pick, number), student)["right"])


def fooling(give, room="main"):
    """The first case, with pixels flipped as the lesson advises: ink on deep orange, or off deep blue."""
    subject = Subject()
    while not (inside := give(LookInside(room, subject)))["fooled"]:
        ink, slopes = (
            np.frombuffer(b64decode(each["data"]), np.int8) for each in (*inside["picture"], inside["mattered"])
        )
        harm = slopes * (ink / 127 - (ink < 64))
        harm[list(subject.flipped)] = -np.inf
        subject = Subject(flipped=(*subject.flipped, int(harm.argmax())))
    return subject


def finished(rig):
    return {learner["name"]: learner["finished"] for learner in rig.feed("lessons")["learners"]}


def write(rig, name, text, encoding="utf-8"):
    rig.data.lessons.mkdir(exist_ok=True)
    (rig.data.lessons / name).write_text(text, encoding)
    rig.wait(3.25)


def train(rig, student, **recipe):
    """Play until it stops by itself."""
    rig.give(Train(student.room, "play", recipe), student)
    while rig.feed(f"rooms/{student.room}/training")["playing"]:
        rig.wait(1, 0.1)
