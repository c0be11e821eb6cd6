"""A class's progress, laid out for a spreadsheet."""

from knobnet_service.runtime.spreadsheets import Table
from knobnet_shared.teaching_views import ClassProgress, Learner, WorkView

_DETAILS = ("moves", "seconds", "hints used", "coach", "answers right at first try", "first answers")


def progress_table(view: ClassProgress) -> Table:
    """A row for each student: ticks and points first, then the details of each lesson that anybody has begun."""
    titles = _titles(view)
    begun = [name for name in titles if any(name in learner.work for learner in view.learners)]
    header = ["Student", "Lessons finished", *titles.values(), *(f"Points: {name}" for name in view.contests)]
    header += [f"{titles[name]}: {detail}" for name in begun for detail in _DETAILS]
    rows = [
        [
            *(learner.name, len(learner.finished), *(_status(learner, name) for name in titles), *learner.points),
            *(cell for name in begun for cell in _details(learner.work.get(name))),
        ]
        for learner in _by_name(view)
    ]
    return header, rows


def answers_table(view: ClassProgress) -> Table:
    titles, texts = _titles(view), {(each.lesson, each.number): each.text for each in view.questions}
    rows = [
        [learner.name, titles[name], texts.get((name, each.question)), each.first, each.right, each.tries, each.passed]
        for learner in _by_name(view)
        for name, work in learner.work.items()
        for each in work.answers
    ]
    return ["Student", "Lesson", "Question", "First answer", "Right at first try", "Tries", "Right in the end"], rows


def _titles(view: ClassProgress) -> dict[str, str]:
    """A lesson whose file has gone keeps its results, under its file's name."""
    titles = {stop.id: f"{number}. {stop.title}" for number, stop in enumerate(view.path, 1)}
    return titles | {name: name for learner in view.learners for name in learner.work if name not in titles}


def _by_name(view: ClassProgress) -> list[Learner]:
    return sorted(view.learners, key=lambda learner: learner.name.casefold())


def _status(learner: Learner, lesson: str) -> str | None:
    return "finished" if lesson in learner.finished else "begun" if lesson in learner.work else None


def _details(work: WorkView | None) -> list[object]:
    if work is None:
        return [None] * len(_DETAILS)
    right = sum(answer.right for answer in work.answers) if work.answers else None
    coach = work.coach if work.moves else ""
    return [work.moves, work.seconds, work.hints, coach, right, " | ".join(each.first for each in work.answers)]
