"""A challenge file's text, to and from a Spec. A mistake is answered with its key and the cure."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args
from unicodedata import category

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from knobnet_service.tasks.challenges.spec import (
    MAX_TITLE,
    NEWEST_VERSION,
    SOURCE_KEYS,
    VERSION,
    Heading,
    Section,
    Spec,
)
from knobnet_shared.errors import KnobnetError

MAX_TOML_BYTES = 1024 * 1024

S = TypeVar("S", bound=Heading)

# tomllib's memory grows with the square of the number of parts in a dotted key.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Put a file's or key's name before any complaint."""
    try:
        yield
    except KnobnetError as error:
        if error.kind == "unfetched":  # no fault of the file's
            raise
        raise KnobnetError(f"{name}: {error}", error.kind) from error


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return decode(file.read(MAX_TOML_BYTES + 1))


def decode(content: bytes) -> str:
    _require_small(len(content))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise KnobnetError("this is not UTF-8 text; save it again with the encoding UTF-8") from error


def parse(text: str) -> Spec:
    return validate(read_document(text))


def read_document(text: str) -> dict[str, Any]:
    """Of any kind of challenge file, in a version that this Knobnet reads."""
    _require_small(len(text))
    if _ENDLESS_KEY.search(text):
        raise KnobnetError("a key is nested too deeply; a challenge file needs two levels at most")
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except RecursionError as error:
        raise KnobnetError("its lists are nested too deeply; a challenge file needs two levels at most") from error
    except ValueError as error:
        raise KnobnetError(f"this is not valid TOML: {error}") from error
    version = document.get("version")
    if version is None:
        raise KnobnetError(f"version is missing; make the first line: version = {VERSION}")
    if isinstance(version, int) and version > NEWEST_VERSION:
        cause = f"this file is version {_brief(version)}, but this Knobnet reads {NEWEST_VERSION}; update Knobnet"
        raise KnobnetError(cause, "newer")
    return document


def validate_as(model: type[S], document: Mapping[str, Any]) -> S:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        # A misspelt key also shows as a missing one. The spelling is the better thing to hear about.
        problems = error.errors(include_url=False)
        raise KnobnetError(_explain(min(problems, key=lambda each: each["type"] != "extra_forbidden"), model)) from None


def validate(document: Mapping[str, Any]) -> Spec:
    spec = validate_as(Spec, document)
    with blame("training"):
        spec.training.recipe()
    return spec


def as_document(spec: Heading) -> dict[str, Any]:
    return spec.model_dump(exclude_unset=True, exclude_none=True)


def with_defaults(spec: Spec) -> dict[str, Any]:
    """A document that says the same to a Knobnet with other defaults."""
    document = spec.model_dump(exclude_none=True)
    document["data"] = for_source(document["data"], spec.data.source)
    return document | ({"network": {"file": spec.network.file}} if spec.network.file else {})


def for_source(data: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The [data] section without the keys that only other sources take."""
    foreign = set().union(*SOURCE_KEYS.values()) - SOURCE_KEYS[source]
    return {key: value for key, value in data.items() if key not in foreign} | {"source": source}


def check_title(title: str) -> str:
    if not title.strip() or any(category(letter) in ("Cc", "Cs") for letter in title):
        raise KnobnetError("A title is one line of text, and cannot be empty.")
    if len(title) > MAX_TITLE:
        raise KnobnetError(f"A title has at most {MAX_TITLE} characters, but this one has {len(title):,}.")
    return title


def dump(spec: Heading) -> str:
    return tomli_w.dumps(as_document(spec))


def _require_small(size: int) -> None:
    if size > MAX_TOML_BYTES:
        raise KnobnetError(f"a challenge file holds at most {MAX_TOML_BYTES // 2**20} MB; put its cases in a CSV file")


def _explain(problem: ErrorDetails, model: type[Section]) -> str:
    path = problem["loc"]
    key = "".join(f" (item {part + 1})" if isinstance(part, int) else f".{part[:60]}" for part in path)[1:]
    if problem["type"] == "missing":
        return f"{key} is missing; add it"
    if problem["type"] == "extra_forbidden":
        known = _keys(model, path[:-1])
        close = get_close_matches(str(path[-1])[:60].lower(), known, n=1)
        cure = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
        return f"there is no key {key}; {cure}"
    if problem["type"] == "model_type":
        return f"{key} must be a section; start it with a line [{key}]"
    cure = re.sub(r"^Value error, | after validation", "", problem["msg"])
    cure = re.sub(r"^(Input|List|String) should", "it must", cure).replace("a valid ", "a ")
    cure = cure.replace("a integer", "a whole number").replace("a string", "text in quotes")
    cure = cure.replace("a boolean", "true or false").replace("be a list", "be a list in [brackets]")
    given = problem["input"]
    return f"{key}: {cure}" if isinstance(given, dict | list) else f"{key} cannot be {_brief(given)}: {cure}"


def _brief(value: object) -> str:
    return "huge" if isinstance(value, int) and abs(value) > 1e30 else repr(value)[:60]


def _keys(section: type[Section], path: tuple[int | str, ...]) -> list[str]:
    for part in path:
        if isinstance(part, str):
            annotation: Any = section.model_fields[part].annotation
            section = (*get_args(annotation), annotation)[0]
    return list(section.model_fields)
