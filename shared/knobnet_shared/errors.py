"""The one exception that is meant for people."""

from typing import Literal

ErrorKind = Literal[
    "invalid",  # bad input, or anything else that its sender must mend
    "unreachable",  # the service is away, and nothing was done
    "unanswered",  # it may have been done. Sending it again with the same id is safe
    "forbidden",
    "busy",  # the same may work in a moment
    "stale",  # it was meant for a run that is no longer the room's
    "unconfirmed",  # it would drop something. The message says what, and the command has a field to agree
    "storage",  # the disk refuses
    "damaged",  # a stored file
    "newer",  # a stored file is from a newer Knobnet
    "unfetched",  # the language model must be fetched first
    "no mnist",  # likewise
    "no challenge",  # of that name
    "no photo",  # of that name any more, so it must be attached again
    "activation",  # a model file needs to be told its activations, or was told wrong ones
    "incomplete",  # a model needs one more file
    "closed",  # nothing moves in this room just now
    "over",  # nothing moves in this room any more
    "frozen",
    "held",
    "owned",
]


class KnobnetError(Exception):
    """Something the user can mend. The message names the cause, and is shown as it is, without a traceback.

    Code decides by `kind`, never by the message.
    """

    def __init__(self, message: str = "", kind: ErrorKind = "invalid") -> None:
        super().__init__(message)
        self.kind = kind
