"""What the dashboard and the command line can ask of the service. Importing this fills COMMANDS."""

from knobnet_shared.commands import (
    bench,
    building,
    classroom,
    contests,
    inside,
    language,
    rooms,
    tables,
    teaching,
    workshop,
)
from knobnet_shared.commands.base import COMMANDS, Actor, Command, Request

__all__ = [
    "COMMANDS",
    "Actor",
    "Command",
    "Request",
    "bench",
    "building",
    "classroom",
    "contests",
    "inside",
    "language",
    "rooms",
    "tables",
    "teaching",
    "workshop",
]
