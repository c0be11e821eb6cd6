"""The host's commands that the dashboard carries out itself. Giving one again changes nothing more."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from knobnet_dashboard.site import Site
from knobnet_shared.errors import KnobnetError


@dataclass(frozen=True)
class PickAddress:
    address: str


@dataclass(frozen=True)
class SetPairing:
    open: bool


@dataclass(frozen=True)
class AnswerPairing:
    code: str
    room: str | None  # None denies the board


@dataclass(frozen=True)
class OpenToNetwork:
    """The launcher starts the parts again, as with `--lan`."""


@dataclass(frozen=True)
class SetSharing:
    on: bool
    server: str = ""


@dataclass(frozen=True)
class AnswerNewcomers:
    numbers: list[int]
    admit: bool


SITE_COMMANDS: dict[str, type] = {
    command.__name__: command
    for command in (PickAddress, SetPairing, AnswerPairing, OpenToNetwork, SetSharing, AnswerNewcomers)
}


async def carry_out(site: Site, op: str, args: dict[str, Any]) -> None:
    try:
        command: object = TypeAdapter(SITE_COMMANDS[op]).validate_python(args)
    except ValidationError:
        raise KnobnetError(f"Those are not the arguments of {op}.") from None
    match command:
        case PickAddress(address):
            site.pick_address(address)
        case SetPairing(open=True):
            site.pairing.open()
        case SetPairing(open=False):
            site.pairing.close()
        case AnswerPairing(code, room):
            await site.pairing.answer(code, room)
        case OpenToNetwork():
            site.sharing.ask_for_lan()
        case SetSharing(on, server):
            site.share(on, server)
        case AnswerNewcomers(numbers, admit):
            await site.admissions.answer(set(numbers), admit)
