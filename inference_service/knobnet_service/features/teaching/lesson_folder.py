"""The path of lessons. The teacher's folder adds to the built-in ones, or replaces one of the same name."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from knobnet_service.features.teaching.lesson import Lesson, read_lesson
from knobnet_service.features.teaching.lesson_pictures import find_picture
from knobnet_service.runtime import Clock, Feature
from knobnet_service.tasks.challenges.library import Summary
from knobnet_shared.errors import KnobnetError
from knobnet_shared.teaching_views import PathStop

BUILT_IN = Path(__file__).parent / "lessons"
MOST_LESSONS = 200
_REREAD_SECONDS = 3.0  # a file that the teacher has just saved shows up within this time


class LessonFolder(Feature):
    """The lessons as their files had them at the last `refresh`."""

    def __init__(self, folder: Path, challenges: Callable[[], Mapping[str, Summary]], clock: Clock) -> None:
        self.folder, self._challenges, self._clock = folder, challenges, clock
        self.revision = 0
        self.path: list[PathStop] = []
        self.problems: list[str] = []  # for the teacher
        self._file_times: dict[str, int] | None = None
        self.refresh()

    def tick(self) -> None:
        if self._clock.now - self._read_at >= _REREAD_SECONDS:
            self.refresh()

    def refresh(self) -> None:
        self._read_at = self._clock.now
        try:
            times = {path.name: path.lstat().st_mtime_ns for path in self.folder.iterdir()}
        except OSError:  # most teachers never make the folder
            times = {}
        if edited := times != self._file_times:
            files = _lesson_files(self.folder)
            self._built_in = {name for name, file in files.items() if file.parent == BUILT_IN}
            self._file_times, (self.lessons, self._left_out) = times, _read_lessons(files)
        known = {name.lower(): entry for name, entry in self._challenges().items()}
        path = [self._stop(name, lesson, known) for name, lesson in self.lessons.items()]
        obstacles = [f"{stop.id}: {stop.warning}" for stop in path if stop.warning and not stop.needs_model]
        problems = [*self._left_out, *obstacles, *self._picture_problems()]
        if edited or (path, problems) != (self.path, self.problems):
            self.path, self.problems, self.revision = path, problems, self.revision + 1

    def get(self, name: str) -> Lesson:
        self.refresh()
        if name not in self.lessons:
            raise KnobnetError(f"There is no lesson {name[:60]!r}.")
        return self.lessons[name]

    def challenge_of(self, name: str) -> str:
        """A built-in lesson stays on its built-in challenge, even if a user's has taken that one's name."""
        wanted = self.lessons[name].challenge
        if name not in self._built_in:
            return wanted
        return next((each.name for each in self._challenges().values() if each.shipped_as == wanted), wanted)

    def after(self, lesson: str) -> str | None:
        """The next that can be started."""
        return next((stop.id for stop in self.path if stop.id > lesson and not stop.warning), None)

    def _stop(self, name: str, lesson: Lesson, known: Mapping[str, Summary]) -> PathStop:
        """That the language model has not been fetched is nobody's mistake, and so is not among the problems."""
        if (challenge := known.get(self.challenge_of(name).strip().lower())) is None:
            return PathStop(
                name, lesson.title, f"It cannot be started: there is no challenge {lesson.challenge[:60]!r}."
            )
        if challenge.ready:
            return PathStop(name, lesson.title, None)
        if challenge.kind == "language":
            return PathStop(name, lesson.title, "It needs the language model, which the host can fetch.", True)
        return PathStop(name, lesson.title, f"It cannot be started: the challenge {challenge.name} is not ready.")

    def _picture_problems(self) -> Iterator[str]:
        for name, lesson in self.lessons.items():
            for picture in lesson.pictures:
                try:
                    find_picture(self.folder, picture)
                except KnobnetError as error:
                    yield f"{name}: {error}"


def _lesson_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for place in (BUILT_IN, folder) for path in place.glob("*.[tT][oO][mM][lL]")}


def _read_lessons(files: dict[str, Path]) -> tuple[dict[str, Lesson], list[str]]:
    """In the order of the files' names, and what is wrong with any file that had to be left out."""
    names = sorted(name for name in files if not name.startswith("."))
    lessons, problems = {}, []
    for name in names[:MOST_LESSONS]:
        try:
            lessons[name] = read_lesson(files[name])
        except KnobnetError as error:
            problems.append(f"{files[name].name} is left out: {error}")
    if len(names) > MOST_LESSONS:
        problems.append(f"There can be at most {MOST_LESSONS} lessons; the others were left out.")
    return lessons, problems
