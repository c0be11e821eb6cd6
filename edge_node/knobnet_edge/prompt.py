"""A board that takes typed commands: `tune`, `predict` and `q`."""

import re

from knobnet_edge.api import Board
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import format_loss, format_number, plain
from knobnet_shared.labels import named_param
from knobnet_shared.messages import Kind, Param

HELP = """\
tune NAME VALUE                      such as: tune w1.1.1 1.5        (as the page names it)
tune LAYER weight UNIT INPUT VALUE   such as: tune 0 weight 0 1 1.5   (all count from 0)
tune LAYER bias UNIT VALUE           such as: tune 1 bias 0 -0.5
predict INPUT ...                    such as: predict 0 1           (a number for each input)
q                                    quit"""
_KINDS: dict[str, Kind] = {"weight": "weight", "w": "weight", "bias": "bias", "b": "bias"}


def read_commands(board: Board) -> None:
    """Until `q` or the end of the input. A mistake is explained, and the prompt goes on."""
    print(f"{HELP}\nThe loss is {plain(format_loss(board.wait().loss))}.")
    try:
        while (words := _words(input("> "))) not in (["q"], ["quit"], ["exit"]):
            try:
                print(_answer(board, words), end="\n" if words else "")
            except KnobnetError as error:
                print(error)
    except EOFError:
        print()


def _answer(board: Board, words: list[str]) -> str:
    match words:
        case []:
            return ""
        case ["tune", *rest]:
            return _tune(board, rest or _words(input("layer, weight or bias, index, value: ")))
        case ["predict", *rest]:
            inputs = [_number(word) for word in rest or _words(input("inputs: "))]
            return " ".join(plain(format_number(output, 4)) for output in board.predict([inputs])[0])
    return HELP


def _tune(board: Board, words: list[str]) -> str:
    match words:
        case [name, value] if name.startswith(("w", "b")):
            param = named_param(name)
        case [layer, kind, *index, value] if kind in _KINDS and index and all(map(_is_count, [layer, *index])):
            param = Param(int(layer), _KINDS[kind], tuple(map(int, index)))
        case _:
            return HELP
    loss = board.tune(param.layer, param.kind, param.index, _number(value))
    return f"The loss is {plain(format_loss(loss))}."


def _words(line: str) -> list[str]:
    """`[0, 1]` and `[0,1]` read like `0 1`. A bare `1,5` stays one word, since it may be meant as 1.5."""
    spaced = re.sub(r"[\[(][^\[\]()]*[\])]", lambda listed: listed[0].replace(",", " "), line.lower())
    return re.sub(r"[\[\]();]|,(?![0-9])", " ", spaced).split()


def _is_count(word: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}", word) is not None


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise KnobnetError(f"{word!r:.40} is not a number. Write them like -0.5, with spaces between.") from None
