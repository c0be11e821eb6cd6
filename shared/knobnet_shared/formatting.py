"""Numbers as people read them. web/room/format.js does the same; tests/fixtures/numbers.json holds both to it."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

LARGE_LOSS = 1e7  # from here on it has an exponent, as the squared error of a price does

_WHOLE_FROM = 1000
_EXPONENT_FROM = 1e12
_MOST_DECIMALS = 6
_NOISE = 1e-12  # what is left of 0 after arithmetic
_AS_AT_SCHOOL = Context(prec=400, rounding=ROUND_HALF_UP)
_PLAIN = str.maketrans({"−": "-", ",": None})


def format_fixed(value: float, decimals: int) -> str:
    """With a true minus sign, commas between the thousands, and never "−0.00". A half rounds away from zero."""
    if not math.isfinite(value):
        return "–"
    scaled = abs(value) * 10**decimals
    if scaled < 1e9 and abs(scaled % 1 - 0.5) > 1e-5:  # no half, so the float rounds as its decimals do, and sooner
        return f"{'−' if value < 0 and scaled > 0.5 else ''}{abs(value):,.{decimals}f}"
    rounded = _decimal(abs(value)).quantize(Decimal(1).scaleb(-decimals), context=_AS_AT_SCHOOL)
    return f"{'−' if value < 0 and rounded else ''}{rounded:,f}"


def format_exponent(value: float, digits: int = 2) -> str:
    """Such as 3.3e15."""
    if not math.isfinite(value):
        return "–"
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(_decimal(value))
    return f"{rounded:.{digits - 1}e}".replace("+", "").replace("-", "−")


def format_number(value: float, decimals: int = 2) -> str:
    """An output, or anything else that was worked out. Large numbers drop their decimals."""
    if abs(value) >= _EXPONENT_FROM:
        return format_exponent(value)
    return format_fixed(value, 0 if abs(value) >= _WHOLE_FROM else decimals)


def format_short(value: float) -> str:
    """An input, a target or a tick: without trailing zeros, and a small one keeps two digits."""
    size = abs(float(value))
    if _NOISE < size < 1e-5:
        return format_exponent(value)
    decimals = 2 + sum(size < limit for limit in (0.1, 0.01, 0.001, 0.0001))
    text = format_number(value, decimals)
    return text if abs(value) >= _EXPONENT_FROM else trimmed(text)


def format_exact(value: float) -> str:
    """A number that somebody has set, such as the limit of a rule."""
    return trimmed(format_fixed(value, 12)) if value == 0 or abs(value) >= _NOISE else format_exponent(value)


def format_value(value: float, step: float | None = None) -> str:
    """A weight or bias: with the decimals of its knob's step, or with more if it lies on a finer step."""
    least = 2 if step is None else decimals_for(step)
    most = 5 if step is None else min(least + 1, _MOST_DECIMALS)
    exact = (count for count in range(least, most + 1) if abs(round(value, count) - value) < 1e-9)
    return format_fixed(value, next(exact, least))


def format_loss(loss: float) -> str:
    """A loss that is not 0 never looks like 0."""
    if _NOISE < loss < 1e-4 or loss >= LARGE_LOSS:
        return format_exponent(loss, 2 if loss < 1 else 3)
    return format_number(loss, 1 if loss >= 100 else 3 if loss >= 10 else 4)


def format_percent(share: float) -> str:
    """Rounded down, so that only all of it is 100%."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:g}%"


def format_achieved(loss: float, full_marks: tuple[float, str]) -> str:
    """What a loss comes to in a world, such as "412 m"."""
    goal, unit = full_marks
    return f"{math.floor((1 - loss) * goal + 1e-6):,} {unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


@lru_cache(maxsize=64)
def decimals_for(step: float) -> int:
    """The decimals that tell a grid's values apart; at least two."""
    enough = (count for count in range(2, _MOST_DECIMALS) if abs(round(step, count) - step) <= step / 1000)
    return next(enough, _MOST_DECIMALS)


def trimmed(number: str) -> str:
    """Without zeros at the end of its decimals."""
    return re.sub(r"(?:\.0+|(\.\d+?)0+)(?=e|$)", r"\1", number)


def plain(number: str) -> str:
    """For an LCD or a terminal: in ASCII, and without commas."""
    return number.translate(_PLAIN).replace("–", "?")


def _decimal(value: float) -> Decimal:
    """The shortest that reads back as `value`, so 1.005 is a half although its float is a little less."""
    return Decimal(repr(float(value)))
