"""Converts TOML tables into dataclasses. Each refusal names the key and the cure."""

import contextlib
import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import MISSING, fields
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from knobnet_shared.errors import KnobnetError

T = TypeVar("T")
_WANTED = {
    int: "a whole number",
    float: "a number",
    str: 'text in "quotes"',
    bool: "true or false",
    list: "a list such as [0, 1]",
}


@contextlib.contextmanager
def within(context: str) -> Iterator[None]:
    """Put `context` before the message of a refusal."""
    try:
        yield
    except KnobnetError as error:
        raise KnobnetError(f"{context}: {error}") from None


def entries(table: object, known: Collection[str] | None = None) -> dict[str, Any]:
    """A table with its keys in lower case, all of them `known`."""
    if not isinstance(table, dict):
        raise KnobnetError("This must be a table: its name in one pair of brackets, then lines of key = value.")
    found: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if known is not None and key not in known:
            raise KnobnetError(f"There is no key `{written:.40}`. {_suggest(key, known)}")
        if key in found:
            raise KnobnetError(f"`{key:.40}` is given twice. Take one out.")
        found[key] = value
    return found


def build(kind: type[T], table: object, **given: object) -> T:
    """The dataclass `kind`, with the fields that are not `given` taken from `table`."""
    hints = get_type_hints(kind)
    wanted = {field.name: field for field in fields(kind) if field.name not in given}  # type: ignore[arg-type]
    found = entries(table, wanted)
    for key, field in wanted.items():
        if key not in found and field.default is MISSING and field.default_factory is MISSING:
            raise KnobnetError(f"`{key}` is missing. Add a line `{key} = ...`.")
    try:
        return kind(**given, **{key: convert(key, value, hints[key]) for key, value in found.items()})
    except ValueError as error:
        raise KnobnetError(f"{error}.") from None


def convert(key: str, value: object, hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # `X | None`, and TOML has no null
        return convert(key, value, arguments[0])
    if origin is Literal:
        return choose(key, value, arguments)
    if origin is tuple:
        return tuple(convert(key, item, arguments[0]) for item in convert(key, value, list))
    if origin is dict:
        with within(f"[{key}]"):
            found = entries(value, get_args(arguments[0]))
            return {name: convert(name, item, arguments[1]) for name, item in found.items()}
    if hint is int and isinstance(value, str) and re.fullmatch(r"0[xX][0-9a-fA-F]{1,4}|0|[1-9][0-9]{0,5}", value):
        return int(value, 0)
    if hint is float and type(value) is int and abs(value) < 2**63:
        return float(value)
    if type(value) is not hint:
        raise KnobnetError(f"`{key}` must be {_WANTED[hint]}.")
    return value


def choose(key: str, value: object, choices: Collection[str]) -> str:
    word: str = convert(key, value, str).strip().lower()
    if word not in choices:
        raise KnobnetError(f"`{key}` cannot be {value!r:.40}. {_suggest(word, choices)}")
    return word


def _suggest(word: str, choices: Collection[str]) -> str:
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of {', '.join(choices)}."
