"""A term's events, each given to the service and noted in a model that knows only people and what they did."""

import itertools
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from knobnet_shared.commands import classroom as commands
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.teaching import AnswerLesson, SendLesson, StartLesson
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.phones import Phone

FIRST, SECOND, BIAS = Param(0, "weight", (0, 0)), Param(0, "weight", (0, 1)), Param(0, "bias", (0,))
SOLUTIONS = {"neuron": {FIRST: 2, BIAS: -1}, "and-neuron": {FIRST: 1, SECOND: 1, BIAS: -1}}
LESSONS = {"01-neuron": "neuron", "03-and": "and-neuron"}
RIGHT, WRONG = 2, 1  # choices, in both lessons
NAMES = ["Amira", "Ben", "Zoë", "أميرة", "李雷"]
TEAMS = ("Owls", "Cats", "Bees")
PLAYING = ("countdown", "running", "paused")
NEXT_ACTIONS = {
    "lobby": ["start"] * 5 + ["stop"],
    "countdown": ["stop"],
    "running": ["end"] * 5 + ["pause", "extend", "stop"],
    "paused": ["resume", "resume", "end"],
    "ended": ["start"] * 5 + ["stop"],
}


@dataclass(eq=False)
class Person:
    name: str
    code: str = ""
    board: str = ""
    phones: list = field(default_factory=list)
    online: bool = False
    strayed: bool = False  # may be on something of their own choice, until the class is next sent
    finished: set = field(default_factory=set)
    moves: Counter = field(default_factory=Counter)  # by lesson, until it was finished
    teams: dict = field(default_factory=dict)  # by contest and round: the rooms that they played for


@dataclass
class Group:
    name: str
    people: list = field(default_factory=list)
    doing: set = field(default_factory=lambda: {("xor", None)})  # challenge and lesson; a contest adds its own
    contests: list = field(default_factory=list)


class Term:
    def __init__(self, rig, seed):
        self.rig, self.random, self._numbers = rig, random.Random(seed), itertools.count(2)
        self.present = Group("Class 1")
        self.groups, self.ended_phones = [self.present], []

    @property
    def directory(self):
        return self.rig.core.directory()

    @property
    def people(self):
        return [person for group in self.groups for person in group.people]

    @property
    def contest(self):
        """The present class's unfinished one."""
        return next((each for each in self.directory.contests.values() if each.phase != "final"), None)

    def lesson_in(self, room):
        return (self.rig.feed(f"rooms/{room}/lesson")["lesson"] or {}).get("id")

    def step(self):
        """Gives the event's name. An event that is not possible now returns False."""
        events = {
            **{self.join: 5, self.paste: 1, self.come_back: 3, self.go_away: 2, self.remove: 1, self.merge: 2},
            **{self.replace_code: 1, self.send: 4, self.homework: 3, self.pick_lesson: 2, self.turn: 5, self.solve: 6},
            **{self.open_lobby: 1, self.run_contest: 8, self.delete_room: 1, self.change_class: 2, self.erase: 0.3},
            **{self.move: 2, self.rename: 1, self.rig.restart: 2},
        }
        while (event := self.random.choices(list(events), list(events.values()))[0])() is False:
            pass
        self.rig.wait(0.1)
        for person in self.people:
            if person.online:
                person.phones[-1].connect()
        self.rig.wait(self.random.choice([1.5, 4]), step=0.5)
        return event.__name__

    def give(self, command, actor=None, twice=True):
        """Some come again with the same id, as after a lost answer, and some with a new one, as a second press."""
        request, luck = f"term-{next(self._numbers)}", self.random.random()
        result = self.rig.give(command, actor, request=request)
        if luck < 0.1:
            self.rig.restart()
        if luck < 0.3:
            assert self.rig.give(command, actor, request=request) == result
        elif luck < 0.5 and twice:
            with suppress(KnobnetError):
                self.rig.give(command, actor)
        return result

    def join(self):
        typed, taken = self.random.choice(NAMES), {person.name for person in self.present.people}
        name = next(each for each in (typed, *(f"{typed} {n}" for n in range(2, 99))) if each not in taken)
        phone = Phone(self.rig, self.give(commands.TakeSeat(typed), twice=False))
        self.present.people.append(Person(name, phone.code, phone.id, [phone], online=True))

    def paste(self):
        name = self.random.choice(NAMES)
        if name in {person.name for person in self.present.people}:
            return False
        self.give(commands.AddStudents(f"1. {name}\n"))
        codes = self.rig.give(commands.ListCodes())["codes"]
        (board,) = codes.keys() - {person.board for person in self.present.people}
        return self.present.people.append(Person(name, codes[board], board))

    def come_back(self):
        if not (person := self._any(self.people)):
            return False
        person.online = True
        return person.phones.append(Phone(self.rig, self.give(commands.ComeBack(person.code))))

    def go_away(self):
        return bool(person := self._any(each for each in self.people if each.online)) and self._disconnect(person)

    def remove(self):
        if not (person := self._any(self.present.people)):
            return False
        self.give(commands.RemoveBoard(person.board))
        self.present.people.remove(person)
        return self._end_phones(person)

    def merge(self):
        if len(self.present.people) < 2:
            return False
        kept, twin = self.random.sample(self.present.people, 2)
        self.give(commands.MergeStudents(kept.board, twin.board))
        self.present.people.remove(twin)
        (kept.board,) = {kept.board, twin.board} & self.directory.students.keys()
        kept.phones += twin.phones
        kept.online, kept.strayed = kept.online or twin.online, kept.strayed or twin.strayed
        kept.finished |= twin.finished
        kept.moves += twin.moves
        for played, rooms in twin.teams.items():
            kept.teams.setdefault(played, set()).update(rooms)
        return None

    def replace_code(self):
        if not (person := self._any(self.present.people)):
            return False
        self.give(commands.ReplaceCode(person.board))
        person.code = self.rig.give(commands.ListCodes(person.board))["codes"][person.board]
        return self._end_phones(person)

    def rename(self):
        if not (person := self._any(self.present.people)):
            return False
        person.name = f"Sam ({next(self._numbers)})"
        return self.give(commands.RenameBoard("", person.board, person.name))

    def move(self):
        """To somebody who is with the class."""
        rooms = (self.directory.rooms.get(each.phones[-1].room) for each in self.present.people if each.phones)
        room = self._any(room for room in rooms if room and not room.owner)
        if room is None or (self.contest and self.contest.phase in PLAYING):
            return False
        return self.give(commands.MoveBoard(self._any(self.present.people).board, room.id))

    def send(self):
        if self.contest:
            return False
        lesson, challenge = self.random.choice([*LESSONS.items(), *LESSONS.items(), (None, "or")])
        how = self.random.choice(["keep", "alone", "together", "teams", "teams"]), self.random.randint(1, 3)
        self.give(SendLesson(lesson, *how) if lesson else commands.SendClass(challenge, *how))
        self.present.doing = {(challenge, lesson)}
        for person in self.present.people:
            person.strayed = False
        return None

    def homework(self):
        if not (person := self._any(each for each in self.people if each.online)):
            return False
        phone, in_class = person.phones[-1], person in self.present.people
        going = not (in_class and phone.student.homework)
        if going and self.contest and phone.room in self.contest.teams:
            return False
        self.give(commands.SetHomework(going), phone.actor)
        owner = phone.room and self.directory.rooms[phone.room].owner
        assert owner == person.board or not going
        person.strayed = going or (person.strayed and owner == person.board)
        return None

    def pick_lesson(self):
        alone = (each for each in self._at_work() if self.directory.rooms[each.phones[-1].room].owner == each.board)
        if not (person := self._any(alone)):
            return False
        phone, lesson, person.strayed = person.phones[-1], self.random.choice(list(LESSONS)), True
        self.give(StartLesson(phone.room, lesson), phone.actor)
        assert self.lesson_in(phone.room) == lesson
        return None

    def turn(self):
        if not (person := self._any(self._at_work())):
            return False
        return self._dial(person, {BIAS: self.random.choice([-2, 0, 1.5])})

    def solve(self):
        if not (person := self._any(each for each in self._at_work() if each.phones[-1].challenge in SOLUTIONS)):
            return False
        phone = person.phones[-1]
        self._dial(person, SOLUTIONS[phone.challenge])
        if lesson := self.lesson_in(phone.room):
            for mate in self._at_work():
                if mate.phones[-1].room == phone.room and (pick := self.random.choice([RIGHT, RIGHT, WRONG, None])):
                    marked = self.give(AnswerLesson(phone.room, pick, 1), mate.phones[-1].actor)
                    assert marked["right"] == (pick == RIGHT)
                    mate.finished |= {lesson} if pick == RIGHT else set()
        return None

    def open_lobby(self):
        if self.contest:
            return False
        name, rounds = f"Cup {next(self._numbers)}", tuple(self.random.choices(list(SOLUTIONS), k=2))
        self.give(CreateContest(name, rounds, TEAMS[: self.random.randint(2, 3)], 60, deal=True))
        self.present.contests.append(name)
        return self.present.doing.update((challenge, None) for challenge in rounds)

    def run_contest(self):
        if not (contest := self.contest):
            return False
        action = self.random.choice(NEXT_ACTIONS[contest.phase])
        if action in ("end", "stop") and contest.phase in ("running", "paused"):
            for person in self.present.people:
                if person.online and person.phones[-1].room in contest.teams:
                    self._note_team(person)
        self.give(RunContest(contest.name, action))
        return None

    def delete_room(self):
        used = {"main", *(board.room for board in self.directory.boards.values())}
        used |= set(self.contest.teams if self.contest else ())
        rooms = (room for room in self.directory.rooms.values() if room.classroom == self.directory.classroom)
        room = self._any(room for room in rooms if room.id not in used)
        return bool(room) and self.give(commands.DeleteRoom(room.id))

    def change_class(self):
        others = [group for group in self.groups if group is not self.present]
        if others:
            self.present = self.random.choice(others)
            return self.give(commands.OpenClass(self.present.name))
        self.groups.append(group := Group(f"Set {next(self._numbers)}"))
        self.present = group
        return self.give(commands.NewClass(group.name))

    def erase(self):
        if len(self.groups) < 2:
            return False
        self.groups.remove(group := self.random.choice(self.groups))
        self.present = self.groups[-1] if group is self.present else self.present
        self.give(commands.EraseClass(group.name))
        for person in group.people:
            self._end_phones(person)
        return None

    def _any(self, among):
        among = list(among)
        return self.random.choice(among) if among else None

    def _at_work(self):
        """Those whose knobs move something."""
        directory = self.directory
        shut = {room.id for room in directory.rooms.values() if room.contest}
        shut -= set(self.contest.teams if self.contest and self.contest.phase == "running" else ())
        return [each for each in self.people if each.online and each.phones[-1].room not in (None, *shut)]

    def _dial(self, person, values):
        phone = person.phones[-1]
        lesson = self.lesson_in(phone.room)
        for param, value in values.items():
            if self.rig.value(param, phone.room) != value:
                phone.hands.dial(param, value)
                assert self.rig.value(param, phone.room) == value, phone.hands.lcd
                if lesson and lesson not in person.finished:
                    person.moves[lesson] += 1
                if self.contest and phone.room in self.contest.teams:
                    self._note_team(person)

    def _note_team(self, person):
        played = self.contest.name, self.rig.feed(f"contests/{self.contest.id}")["round"]
        person.teams.setdefault(played, set()).add(person.phones[-1].room)

    def _disconnect(self, person):
        person.online = False
        if hands := self.rig.boards.pop(person.board, None):
            hands.leave()

    def _end_phones(self, person):
        self._disconnect(person)
        self.ended_phones += person.phones
        person.phones = []
