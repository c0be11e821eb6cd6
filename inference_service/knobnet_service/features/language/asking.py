"""Questions to the model besides scoring. Those that wait together share a pass, which is kept short."""

import asyncio
from collections import deque
from pathlib import Path
from typing import NamedTuple

from knobnet_service.rooms import Room
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.language.puzzle import Puzzle
from knobnet_service.tasks.language.reader import Answer, Question
from knobnet_service.tasks.language.worker import WORKER
from knobnet_service.tasks.task import Task
from knobnet_shared.errors import KnobnetError

MOST_CHARACTERS = 2000
MOST_WAITING = 500
_TOKENS_PER_PASS = 100  # roughly; scoring has its turn between two passes


class _Waiting(NamedTuple):
    model: Path
    question: Question
    answer: asyncio.Future[Answer]


def puzzle_of(task: Task) -> Puzzle:
    if not isinstance(task, Puzzle):
        raise KnobnetError(f"{task.title} is not on the language model, so it takes no text.")
    if task.problem:
        raise KnobnetError(task.problem, "closed")
    return task


def may_talk(room: Room, trusted: bool) -> bool:
    """Whether somebody may give the model a text of their own, or have it write. It may write anything."""
    return trusted or "talk" in room.allowance.permits


def check_may_talk(room: Room, trusted: bool) -> None:
    if not may_talk(room, trusted):
        raise KnobnetError("Your own texts and continuations are off until the host allows them.", "forbidden")


def checked_text(text: str) -> str:
    if not 1 <= len(text) <= MOST_CHARACTERS:
        raise KnobnetError(f"A text has from 1 to {MOST_CHARACTERS:,} characters. This one has {len(text):,}.")
    return text


class Asking:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._waiting: deque[_Waiting] = deque()
        self._busy = False

    async def ask(self, puzzle: Puzzle, question: Question) -> Answer:
        if len(self._waiting) >= MOST_WAITING:
            raise KnobnetError("The language model is busy. Try again in a moment.", "busy")
        waiting = _Waiting(puzzle.model, question, asyncio.get_running_loop().create_future())
        self._waiting.append(waiting)
        if not self._busy:
            self._busy = True
            self._jobs.spawn(self._work())
        return await waiting.answer

    async def _work(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            try:
                questions = [each.question for each in batch]
                outcomes: list[Answer | Exception] = [
                    *await self._jobs.run("language questions", WORKER.answer, batch[0].model, questions)
                ]
            except Exception as error:  # each asker hears of it
                outcomes = [error] * len(batch)
            for (_, _, answer), outcome in zip(batch, outcomes, strict=True):
                if not answer.done():
                    answer.set_exception(outcome) if isinstance(outcome, Exception) else answer.set_result(outcome)
        self._busy = False

    def _next_batch(self) -> list[_Waiting]:
        batch = [self._waiting.popleft()]
        tokens = _cost(batch[0].question)
        while self._waiting and self._waiting[0].model == batch[0].model:
            tokens += _cost(self._waiting[0].question)
            if tokens > _TOKENS_PER_PASS:
                break
            batch.append(self._waiting.popleft())
        return batch


def _cost(question: Question) -> int:
    """In tokens. A continuation computes only its newest one, and reading off the next words takes about two."""
    return (1 if question.written else len(question.text.encode()) // 4) + (12 if question.blocks else 2)
