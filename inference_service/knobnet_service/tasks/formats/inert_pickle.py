"""Reads a pickle as a description. Nothing is imported and nothing is called: a call is only written down.

`pickle.Unpickler` with an allow-list would run no code either, but a dozen bytes can make it allocate gigabytes
or overflow the interpreter's stack.
"""

import pickletools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any

from knobnet_service.network.arrays import require
from knobnet_shared.errors import KnobnetError

MOST_STEPS = 2_000_000

_LITERALS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "FLOAT", "BINFLOAT", "NONE", "UNICODE"),
    *("BINUNICODE", "SHORT_BINUNICODE", "BINSTRING", "SHORT_BINSTRING", "BINBYTES", "SHORT_BINBYTES", "BYTEARRAY8"),
}


@dataclass(eq=False, repr=False)
class Call:
    """An object that the pickle would have made by `function(*arguments)`. A dict is a call of "dict"."""

    function: str
    arguments: list[Any] = field(default_factory=list)
    items: dict[str, Any] = field(default_factory=dict)  # only those whose key is text
    state: Any = None


def read_pickle(stream: IO[bytes], check_name: Callable[[str], None]) -> Any:
    """Tuples and sets come back as lists, classes as their dotted names, persistent ids as calls of "persistent"."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}

    def pop(count: int | None = None) -> list[Any]:
        """The top `count` values, or all since the last mark."""
        start = marks.pop() if count is None else len(stack) - count
        values, stack[start:] = stack[start:], []
        return values

    for step, (opcode, argument, _) in enumerate(pickletools.genops(stream)):
        require(step < MOST_STEPS, f"its pickle is longer than the limit of {MOST_STEPS:,} steps.")
        match opcode.name:
            case name if name in _LITERALS:
                stack.append(argument)
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "NEWTRUE" | "NEWFALSE":
                stack.append(opcode.name == "NEWTRUE")
            case "MARK":
                marks.append(len(stack))
            case "PUT" | "BINPUT" | "LONG_BINPUT" | "MEMOIZE":
                memo[len(memo) if argument is None else argument] = stack[-1]
            case "GET" | "BINGET" | "LONG_BINGET":
                stack.append(memo[argument])
            case "EMPTY_TUPLE" | "EMPTY_LIST" | "EMPTY_SET":
                stack.append([])
            case "TUPLE" | "LIST" | "FROZENSET":
                stack.append(pop())
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(pop(int(opcode.name[-1])))
            case "APPEND" | "APPENDS" | "ADDITEMS":
                values = pop(1 if opcode.name == "APPEND" else None)
                (stack[-1].arguments if isinstance(stack[-1], Call) else stack[-1]).extend(values)
            case "EMPTY_DICT":
                stack.append(Call("dict"))
            case "SETITEM" | "SETITEMS":
                values = pop(2 if opcode.name == "SETITEM" else None)
                pairs = zip(values[::2], values[1::2], strict=True)
                stack[-1].items.update((key, value) for key, value in pairs if isinstance(key, str))
            case "GLOBAL" | "STACK_GLOBAL":
                stack.append(".".join(pop(2) if argument is None else argument.split()))
                check_name(stack[-1])
            case "REDUCE" | "NEWOBJ":
                function, arguments = pop(2)
                require(isinstance(function, str) and isinstance(arguments, list), "its pickle is damaged.")
                stack.append(Call(function, arguments))
            case "BINPERSID":
                stack.append(Call("persistent", stack.pop()))
            case "BUILD":
                state = stack.pop()
                stack[-1].state = state
            case name:
                raise KnobnetError(f"its pickle uses the instruction {name}, which a state dict does not.")
    return stack.pop()
