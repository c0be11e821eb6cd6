"""Splits a network's neurons or layers among the boards in a room."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from knobnet_service.network.places import Places
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.rooms.rules import Member, Refusal, Rule
from knobnet_shared.messages import Param
from knobnet_shared.names import lcd_text
from knobnet_shared.views import HOST_BOARD, Sharing

_SHARE_KEPT_SECONDS = 60.0  # a locked phone does not reshuffle everyone's neurons at once


@dataclass(frozen=True)
class Shares:
    """The parts are dealt round the roster. With more boards than parts, some boards share one."""

    places: Places
    sharing: Sharing
    roster: tuple[str, ...]
    rotation: int

    def owners(self, param: Param) -> tuple[str, ...]:
        """Nobody, where the room is free for all."""
        return self.owners_of_neuron(param.layer, param.index[0] % self.places.neurons(param.layer))

    def owners_of_neuron(self, layer: int, neuron: int) -> tuple[str, ...]:
        if self.sharing == "free" or not self.roster:
            return ()
        part = layer if self.sharing == "layers" else self._first_neurons[layer] + neuron
        first = self.rotation % len(self.roster)
        return (self.roster[first:] + self.roster[:first])[part % self._hands :: self._hands]

    def parts(self, board: str) -> list[tuple[int, int]]:
        """The first few that a board owns, as (layer, neuron)."""
        if self.sharing == "free" or board not in self.roster:
            return []
        every = (
            (layer, neuron)
            for layer in range(self.places.layers)
            for neuron in range(1 if self.sharing == "layers" else self.places.neurons(layer))
        )
        hand = (self.roster.index(board) - self.rotation) % len(self.roster) % self._hands
        return list(itertools.islice(every, hand, 5 * self._hands, self._hands))

    def describe(self, board: str) -> str:
        parts = self.parts(board)
        names = [f"{layer + 1}" if self.sharing == "layers" else f"{layer + 1}.{neuron + 1}" for layer, neuron in parts]
        noun = self.sharing if len(parts) > 1 else self.sharing.removesuffix("s")
        return f"{noun} {', '.join(names[:4])}{', …' if len(names) > 4 else ''}" if parts else ""

    @cached_property
    def _first_neurons(self) -> list[int]:
        return [0, *itertools.accumulate(map(self.places.neurons, range(self.places.layers)))]

    @cached_property
    def _hands(self) -> int:
        return min(len(self.roster), self.places.layers if self.sharing == "layers" else self._first_neurons[-1])


class Ownership(Rule):
    """Only its owners turn a part. An owner who has dropped out blocks nobody, and the host is never blocked."""

    def __init__(self, record: RoomRecord, places: Places, members: Mapping[str, Member]) -> None:
        self.shares = Shares(places, "free", (), 0)
        self._record, self._members = record, members

    def bars(self, board: str, param: Param) -> Refusal | None:
        owners = self.shares.owners(param)
        if board not in owners and board != HOST_BOARD:
            for owner in (self._members[owner] for owner in owners):
                if owner.online:
                    name, short = owner.record.name, lcd_text(owner.record.name)
                    wordings = f"{short} owns it", f"{short[:14]}'s"
                    return Refusal("owned", f"This parameter belongs to {name}.", *wordings)
        return None

    def deal(self, now: float) -> bool:
        """Follow the members and the settings, and take each cursor to its own part. True if the shares changed."""
        recent = (each for each in self._members.values() if each.online or each.left_at > now - _SHARE_KEPT_SECONDS)
        present = sorted((each for each in recent if each.record.id != HOST_BOARD), key=lambda each: each.record.number)
        roster = tuple(member.record.id for member in present)
        shares = Shares(self.shares.places, self._record.sharing, roster, self._record.rotation)
        if shares == self.shares:
            return False
        self.shares = shares
        for member in present:
            member.go_to_own_part()
        return True
