"""Turns bytes into checked messages, or into one plain sentence about what is wrong."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

T = TypeVar("T")
NO_ID = object()
_ID = re.compile(rb'"id"\s{0,9}:\s{0,9}("[^"\\\x00-\x1f]{0,200}"|-?[1-9]\d{0,17}\b|0\b)')


adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def parse(kind: type[T], payload: bytes) -> T:
    try:
        message: T = adapter(kind).validate_json(payload, strict=True)
    except ValidationError as invalid:
        first = invalid.errors(include_url=False, include_input=False)[0]
        where = ".".join(map(str, first["loc"][:3]))
        problem = first["msg"].removeprefix("Value error, ")
        raise KnobnetError(f"{where}: {problem}" if where else problem) from None
    return message


def request_id(payload: bytes) -> object:
    """The id of a message that was refused, so that its sender can be told; or NO_ID.

    What is too long or too broken to be read is only searched for one.
    """
    if len(payload) <= limits.MESSAGE_BYTES:
        with suppress(ValueError):
            document = from_json(payload)
            return document.get("id", NO_ID) if isinstance(document, dict) else NO_ID
    found = _ID.search(payload)
    return from_json(found[1].decode(errors="replace")) if found else NO_ID
