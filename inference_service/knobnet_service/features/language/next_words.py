"""The next word on an LCD. It is that of the puzzle's first prompt, unless the board has been given another text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from knobnet_service.features.language.asking import Asking, may_talk
from knobnet_service.rooms import Board, Boards, Run
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.language.gains import gains_of
from knobnet_service.tasks.language.puzzle import Puzzle, PuzzleScore, caption
from knobnet_service.tasks.language.reader import Question
from knobnet_shared.errors import KnobnetError


@dataclass
class _Shown:
    run: Run
    text: str
    prompt: int | None  # if the text is one of the puzzle's, so that the score has its next word
    caption: Sequence[str] = ()
    edits: int = -1  # the run's, when the model was last asked
    busy: bool = False


class NextWords:
    def __init__(self, boards: Boards, asking: Asking, jobs: Jobs) -> None:
        self._boards, self._asking, self._jobs = boards, asking, jobs
        self._shown: dict[str, _Shown] = {}

    def show(self, board: Board, text: str) -> None:
        run, earlier = board.room.run, self._shown.get(board.id)
        prompts = [each.text for each in run.task.prompts] if isinstance(run.task, Puzzle) else []
        prompt = prompts.index(text) if text in prompts else None
        self._shown[board.id] = _Shown(run, text, prompt, self.caption(board) if earlier else ())
        board.answer_at_once()
        self.follow()

    def caption(self, board: Board) -> Sequence[str]:
        shown, score = self._shown.get(board.id), board.room.run.score
        if not isinstance(score, PuzzleScore):
            return ()
        if shown is None or not _holds(shown, board):
            return score.caption
        return shown.caption if shown.prompt is None else caption(score.aims[shown.prompt].reading.words[0])

    def follow(self) -> None:
        """Ask again for the texts whose room has changed. One question at a time for each, however fast it turns."""
        for name, shown in list(self._shown.items()):
            board, task = self._boards.by_id.get(name), shown.run.task
            if board is None or not isinstance(task, Puzzle) or not _holds(shown, board):
                del self._shown[name]
            elif shown.prompt is None and board.online and not shown.busy and shown.edits != shown.run.edits:
                shown.busy, shown.edits = True, shown.run.edits
                self._jobs.spawn(self._ask(board, shown, task, Question(shown.text, gains_of(shown.run.network))))

    async def _ask(self, board: Board, shown: _Shown, puzzle: Puzzle, question: Question) -> None:
        wordings = ["no answer"]
        with suppress(KnobnetError):
            wordings = caption((await self._asking.ask(puzzle, question)).insight.reading.words[0])
        shown.caption, shown.busy = wordings, False
        board.answer_at_once()


def _holds(shown: _Shown, board: Board) -> bool:
    """A text of one's own ends with the run, and as soon as the host takes the permit back."""
    return board.room.run is shown.run and (shown.prompt is not None or may_talk(board.room, not board.is_guest))
