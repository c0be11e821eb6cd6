"""A student's credential: 45 bits, as nine of Crockford's digits, in which no two look alike."""

import secrets

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")


def new_personal_code() -> str:
    return "-".join("".join(secrets.choice(_DIGITS) for _ in range(3)) for _ in range(3))


def is_typed(code: str, typed: str) -> bool:
    """Whatever the case, the spaces and the hyphens."""
    plain = "".join(filter(str.isalnum, typed)).upper().translate(_MISREAD)
    return secrets.compare_digest(plain.encode(), code.replace("-", "").encode())
