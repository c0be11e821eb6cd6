"""How numbers are written on an LCD."""

from functools import lru_cache


def value_text(value: float, step: float) -> str:
    """With two decimals, or as many as it takes to see each step."""
    return f"{value:+.{_decimals(step) if abs(value) < 100 else 2}f}"


@lru_cache(maxsize=64)
def _decimals(step: float) -> int:
    return next((count for count in range(2, 5) if round(step, count) == round(step, 9)), 5)


def loss_text(loss: float, width: int) -> str:
    """As many digits as fit."""
    for decimals in range(4, -1, -1):
        if len(text := f"{loss:.{decimals}f}") <= width:
            return text
    return f"{loss:.0e}".replace("e+0", "e").replace("e+", "e")
