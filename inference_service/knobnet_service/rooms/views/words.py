"""What the language model makes of a puzzle's prompts."""

from knobnet_service.tasks.language.puzzle import Puzzle, PuzzleScore
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task
from knobnet_shared.language_views import Words


def words_view(run: int, task: Task, score: Score) -> Words | None:
    if not isinstance(task, Puzzle):
        return None
    return Words(run, score.aims if isinstance(score, PuzzleScore) else [], task.problem)
