"""The limit on wrong codes, which join codes and personal codes share."""

import hmac
import math
import secrets

from starlette.requests import Request
from starlette.responses import Response

from knobnet_dashboard.incoming import address_of
from knobnet_dashboard.pages import remember
from knobnet_dashboard.visitors import same_secret
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Directory

BROWSER_GUESSES = 6  # wrong codes at once; then one in ten seconds
ADDRESS_GUESSES = 120  # wrong codes at once; then one in two seconds
_MOST_MISTYPING = 10_000  # browsers whose wrong join codes are remembered
_BROWSER_COOKIE = "knobnet-browser"


def key_for(code: str, directory: Directory) -> str:
    """Goes with a code in its QR code. Too long to guess, so whoever has it is never held up."""
    secret = next(link.token for link in directory.links if link.role == "host")
    return hmac.digest(secret.encode(), code.encode(errors="replace"), "sha256")[:8].hex()


def has_key(request: Request, code: str, directory: Directory) -> bool:
    return same_secret(request.query_params.get("k"), key_for(code, directory))


def mark_browser(request: Request, response: Response) -> Response:
    known = _BROWSER_COOKIE in request.cookies
    return response if known else remember(request, response, _BROWSER_COOKIE, _mark_of(request))


def browser_of(request: Request) -> str:
    """Empty for a browser that has no mark yet."""
    return request.cookies.get(_BROWSER_COOKIE, "")[:32]


def _mark_of(request: Request) -> str:
    """The browser's mark, or the one that the answer to this request gives it."""
    return browser_of(request) or str(request.scope.setdefault(_BROWSER_COOKIE, secrets.token_hex(8)))


class Guesses:
    """Only wrong codes count. One browser runs out long before its address does, which a whole class may share."""

    def __init__(self) -> None:
        self._browsers = RateLimit(1 / 10, BROWSER_GUESSES)
        self._addresses = RateLimit(1 / 2, ADDRESS_GUESSES)
        self._typos: dict[tuple[str, str], int] = {}

    def take(self, request: Request) -> None:
        """Before the code is looked at, so that many guesses at once count too."""
        browser = browser_of(request)
        if seconds := max(self._browsers.wait(browser) if browser else 0, self._addresses.wait(address_of(request))):
            raise KnobnetError(
                f"Too many wrong codes. Scan the QR code, or try again in {math.ceil(seconds)} s.", "busy"
            )
        self._spend(request, 1)

    def give_back(self, request: Request) -> None:
        self._spend(request, -1)

    def note_typo(self, request: Request) -> None:
        """What was taken was a wrong join code."""
        who = address_of(request), _mark_of(request)
        self._typos[who] = min(self._typos.pop(who, 0) + 1, BROWSER_GUESSES)
        if len(self._typos) > _MOST_MISTYPING:
            del self._typos[next(iter(self._typos))]

    def forgive_typos(self, request: Request) -> None:
        """This browser has the join code, and nothing left to guess. Its wrong personal codes still count."""
        address = address_of(request)
        self._addresses.spend(address, -self._typos.pop((address, browser_of(request)), 0))

    def _spend(self, request: Request, cost: int) -> None:
        self._browsers.spend(browser_of(request), cost)
        self._addresses.spend(address_of(request), cost)
