"""A student's credential: 45 bits, as nine of Crockford's digits, in which no two look alike."""

import secrets
import textwrap

from knobnet_shared.limits import PERSONAL_CODE_LENGTH

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")


def new_personal_code() -> str:
    return code_from(secrets.token_bytes(PERSONAL_CODE_LENGTH))


def code_from(secret: bytes) -> str:
    digits = "".join(_DIGITS[byte % len(_DIGITS)] for byte in secret[:PERSONAL_CODE_LENGTH])
    return "-".join(textwrap.wrap(digits, 3))


def is_typed(code: str, typed: str) -> bool:
    """Whatever the case, the spaces and the hyphens."""
    plain = "".join(filter(str.isalnum, typed)).upper().translate(_MISREAD)
    return secrets.compare_digest(plain.encode(), code.replace("-", "").encode())
