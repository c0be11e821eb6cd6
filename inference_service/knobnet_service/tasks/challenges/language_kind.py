"""Challenge files with a [language] section: puzzles on the language model. docs/language.md explains every key."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from knobnet_service.tasks.challenges.kind import Fetch, Kind
from knobnet_service.tasks.challenges.spec import Heading, Section
from knobnet_service.tasks.language import fetching, model_file
from knobnet_service.tasks.language.puzzle import Prompt, Puzzle
from knobnet_service.tasks.task import Origin
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

FIRST_VERSION = 2  # of the challenge file, with the language model
MOST_PROMPTS = 8
MOST_PROMPT_BYTES = model_file.MOST_TOKENS  # a token is at least a byte
NOT_FETCHED = "The language model has not been fetched yet. The host can do that in the Workshop, under Challenges."

Chance = Annotated[float, Field(ge=0, le=1)]


class PromptSection(Section):
    text: Annotated[str, Field(min_length=1)]
    word: Annotated[str, Field(min_length=1, max_length=40)]
    at_least: Chance = 0.0
    at_most: Chance = 1.0

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if len(self.text.encode()) > MOST_PROMPT_BYTES:
            raise ValueError(f"a prompt's text has at most {MOST_PROMPT_BYTES} bytes")
        if not 0 < self.at_most - self.at_least < 1:
            raise ValueError("give at_least or at_most, between 0 and 1, with at_least the lower")
        return self


class LanguageSection(Section):
    prompts: Annotated[list[PromptSection], Field(min_length=1, max_length=MOST_PROMPTS)]


class LanguageSpec(Heading):
    goal: Annotated[str, Field(max_length=500)] = "Bring each word's chance within its bounds."
    language: LanguageSection


class LanguageKind(Kind[LanguageSpec]):
    section, built_in, task, spec = "language", Path(__file__).with_name("builtin") / "language", Puzzle, LanguageSpec

    def validate(self, document: Mapping[str, Any]) -> LanguageSpec:
        spec = super().validate(document)
        if spec.version < FIRST_VERSION:
            raise KnobnetError(f"[language] needs a newer version; make the first line: version = {FIRST_VERSION}")
        return spec

    def edition(self, folder: Path) -> str:
        return model.name if (model := _model(folder)) else ""

    def ready(self, spec: LanguageSpec, folder: Path) -> bool:
        return _model(folder) is not None

    def read(self, name: str, spec: LanguageSpec, folder: Path, origin: Origin) -> Puzzle:
        if (model := _model(folder)) is None:
            raise KnobnetError(NOT_FETCHED, "unfetched")
        prompts = [Prompt(**each.model_dump()) for each in spec.language.prompts]
        return Puzzle(origin, spec.title, spec.goal, spec.par, prompts, model)

    def fetch(self, name: str, spec: LanguageSpec, folder: Path, request: Fetch) -> None:
        fetching.fetch(DataFolder(folder.parent).models, *request)


def _model(folder: Path) -> Path | None:
    return model_file.present(DataFolder(folder.parent).models)
