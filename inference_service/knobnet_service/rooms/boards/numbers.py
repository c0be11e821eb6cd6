"""How numbers are made to fit an LCD."""

from knobnet_shared.formatting import format_exponent, format_fixed, format_value, plain

_TWO_DECIMALS_FROM = 1000


def value_text(value: float, step: float) -> str:
    """With its sign, and at least two decimals."""
    text = plain(format_value(value, step) if abs(value) < _TWO_DECIMALS_FROM else format_fixed(value, 2))
    return text if text.startswith("-") else f"+{text}"


def fitted(value: float, width: int, most_decimals: int = 4) -> str:
    """As many decimals as fit. A number is never cut short."""
    for decimals in range(most_decimals, -1, -1):
        if len(text := plain(format_fixed(value, decimals))) <= width:
            return text
    return text if len(text := plain(format_exponent(value))) <= width else plain(format_exponent(value, 1))
