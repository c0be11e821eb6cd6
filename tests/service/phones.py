"""Students' phones, on the rig."""

import itertools

from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import ComeBack, ListCodes, SetHomework, TakeSeat
from tests.service.rig import Hands

_BOOTS = itertools.count()


class Phone:
    """It holds a seat's token, as a browser does, and finds all else in the directory."""

    def __init__(self, rig, seated):
        self.rig, self.token = rig, seated["token"]
        self.connect()

    @classmethod
    def join(cls, rig, name="", **how):
        return cls(rig, rig.give(TakeSeat(name, **how)))

    @classmethod
    def with_code(cls, rig, code):
        return cls(rig, rig.give(ComeBack(code)))

    @property
    def id(self):
        """Its board's, or None once the seat has ended."""
        return self.rig.core.directory().seats.get(self.token)

    @property
    def student(self):
        return self.rig.core.directory().students[self.id]

    @property
    def room(self):
        board = self.rig.core.directory().boards.get(self.id)
        return board.room if board else None

    @property
    def challenge(self):
        return self.rig.core.directory().rooms[self.room].challenge

    @property
    def code(self):
        return self.rig.give(ListCodes(self.id))["codes"][self.id]

    @property
    def actor(self):
        return Actor("player", self.room, board=self.id, classroom=self.student.classroom)

    @property
    def hands(self):
        return self.rig.boards[self.id]

    def connect(self):
        """As the dashboard does for an open page, once its student has a room."""
        if self.room and not self.rig.core.boards.get(self.id).online:
            status = {"knobs": ["encoder", "encoder", "pot"], "layout": "classic"}
            self.rig.boards[self.id] = Hands(self.rig, self.id, status)
            self.hands.announce(f"boot-{next(_BOOTS)}")

    def homework(self, on=True):
        self.rig.give(SetHomework(on), self.actor)
        self.connect()
