"""A task on the language model: bring the chances of some next words within bounds."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from knobnet_service.network import Network
from knobnet_service.tasks.grid import Grid
from knobnet_service.tasks.language import model_file
from knobnet_service.tasks.language.gains import gains_of, untouched
from knobnet_service.tasks.language.reader import Answer, Question
from knobnet_service.tasks.language.worker import WORKER
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.tasks.task import Origin, Packed, Task
from knobnet_shared.errors import KnobnetError
from knobnet_shared.language_views import Aim, Word
from knobnet_shared.messages import Kind
from knobnet_shared.names import lcd_text
from knobnet_shared.settings import DataFolder

GRID = Grid(0.0, 3.0, 0.05)  # a knob at its lower end mutes the head
MISSING = "The language model is not on this computer. This room keeps its gains, and goes on once it is fetched."
_LCD_LETTERS = 11


@dataclass(frozen=True)
class Prompt:
    text: str
    word: str
    at_least: float
    at_most: float


class PuzzleScore(Score):
    """The loss adds up by how much each word's chance misses its bounds."""

    def __init__(self, prompts: Sequence[Prompt], answers: Sequence[Answer]) -> None:
        self.aims, loss = [], 0.0
        for prompt, answer in zip(prompts, answers, strict=True):
            word = answer.word or (prompt.word, 0.0)
            miss = max(0.0, prompt.at_least - word[1], word[1] - prompt.at_most)
            self.aims.append(Aim(prompt.text, answer.insight.reading, word, prompt.at_least, prompt.at_most, not miss))
            loss += miss
        super().__init__(loss, not loss)
        self.caption = caption(self.aims[0].reading.words[0])


def caption(word: Word) -> list[str]:
    """For an LCD, such as `qu 96%`."""
    token, chance = word
    name = lcd_text(token) if token.strip() else "(new line)" if "\n" in token else "(space)"
    return [f"{name[:letters]} {math.floor(100 * chance + 0.5)}%" for letters in (len(name), _LCD_LETTERS)]


class Puzzle(Task):
    display = "language"
    takes_numbers = False
    rooms_per_batch = 8
    lane = "language passes"
    credit = "distilgpt2 by Hugging Face, distilled from OpenAI's GPT-2. Apache License 2.0."
    rule = "Solved when every chance is within its bounds."

    def __init__(
        self, origin: Origin, title: str, goal: str, par: int | None, prompts: Sequence[Prompt], model: Path
    ) -> None:
        self.name, self.origin, self.title, self.goal, self.par = origin.name, origin, title, goal, par
        self.prompts, self.model = tuple(prompts), model

    @property
    def problem(self) -> str | None:  # type: ignore[override]
        """Backups leave the model out, so it may be missing, and be fetched while the room is open."""
        return None if model_file.is_whole(self.model) else MISSING

    def start(self, seed: int | None = None) -> Network:
        return untouched()

    def grid(self, network: Network, layer: int, kind: Kind) -> Grid:
        return GRID

    def scoring(self, network: Network) -> Scoring:
        if self.problem:
            raise KnobnetError(self.problem, "unfetched")
        return PuzzleScoring(self, network.copy())

    def score_together(self, batch: Sequence[tuple[Scoring, Changes]]) -> list[Score]:
        scorings = [scoring.after(changes) for scoring, changes in batch if isinstance(scoring, PuzzleScoring)]
        if self.problem:  # the model has gone between a turn and its score
            return [scoring.last for scoring in scorings]
        questions = [Question(each.text, scoring.gains, each.word) for scoring in scorings for each in self.prompts]
        answers = (_unrefused(answer) for answer in WORKER.answer(self.model, questions))
        for scoring in scorings:
            scoring.last = PuzzleScore(self.prompts, [next(answers) for _ in self.prompts])
        return [scoring.last for scoring in scorings]

    def pack(self) -> Packed:
        assert self.origin is not None
        description = {"goal": self.goal, "par": self.par, "prompts": list(map(asdict, self.prompts))}
        return Packed(description | {"origin": asdict(self.origin), "model": self.model.name}, {})

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        stored, prompts = packed.description, [Prompt(**each) for each in packed.description["prompts"]]
        model = DataFolder(Path(stored["data_folder"])).models / Path(stored["model"]).name
        return cls(Origin(**stored["origin"]), stored["title"], stored["goal"], stored["par"], prompts, model)


class PuzzleScoring(Scoring):
    """It only follows the gains. What makes a turn quick is in the worker, and shared by all rooms."""

    is_slow = True

    def __init__(self, puzzle: Puzzle, network: Network) -> None:
        self._puzzle, self._network = puzzle, network
        self.gains = gains_of(network)
        self.last = Score(len(puzzle.prompts), False)  # no loss is higher

    def after(self, changes: Changes) -> Self:
        if changes.weights is not None:
            self._network.load_vector(changes.weights)
        for param, value in changes.values.items():
            self._network.set(param, value)
        self.gains = gains_of(self._network)
        return self

    def score(self, changes: Changes) -> Score:
        return self._puzzle.score_together([(self, changes)])[0]


def _unrefused(answer: Answer | KnobnetError) -> Answer:
    if isinstance(answer, KnobnetError):
        raise answer
    return answer
