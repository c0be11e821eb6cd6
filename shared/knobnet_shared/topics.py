"""Every topic, under one prefix. docs/protocol.md describes what travels on each."""

from dataclasses import dataclass

DEFAULT_PREFIX = "knobnet"
BOARD_INPUTS = ("status", "knob", "button", "cursor", "tune", "predict", "inputs")
BOARD_OUTPUTS = ("lcd", "reply", "outputs")
ALL_SEATS = "_seats"


@dataclass(frozen=True)
class Topics:
    prefix: str = DEFAULT_PREFIX

    @property
    def presence(self) -> str:
        return f"{self.prefix}/service/status"

    @property
    def probe(self) -> str:
        """A service that is about to start asks here whether another one is alive."""
        return f"{self.prefix}/service/probe"

    def board(self, board: str, leaf: str) -> str:
        return f"{self.prefix}/boards/{board}/{leaf}"

    def request(self, client: str) -> str:
        """`client` is "dashboard" or "cli"."""
        return f"{self.prefix}/control/{client}/request"

    def answer(self, client: str) -> str:
        return f"{self.prefix}/control/{client}/answer"

    def feed(self, name: str) -> str:
        """`name` is "directory", "updates" (batches of all other feeds) or "seats" (batches of their outputs)."""
        return f"{self.prefix}/feeds/{name}"

    @property
    def seats(self) -> str:
        """Batches of the seats' events. No board can have this id, and a shared broker's ACL lets it through."""
        return self.board(ALL_SEATS, "knob")

    def bulk(self, recipient: str) -> str:
        """Chunks of large messages, for "service", "dashboard" or "cli"."""
        return f"{self.prefix}/bulk/{recipient}"

    def split(self, topic: str) -> list[str]:
        """The levels after the prefix."""
        return topic.removeprefix(self.prefix + "/").split("/")
