"""What anyone who has watched the round knows of the hands, beyond what the table shows."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog import Event
from turnlog_lost_cities.cards import Card
from turnlog_lost_cities.messages import CardDiscarded, CardPlayed, CardTaken, RoundStarted


class Memory(NamedTuple):
    """By seat."""

    kept: list[list[Card]]
    """The discards that it took, and still holds."""
    discarded: list[list[Card]]


def remember(history: Sequence[Event]) -> Memory:
    memory = Memory([[], []], [[], []])
    for event in history:
        if type(event) is RoundStarted:
            memory = Memory([[], []], [[], []])
        elif type(event) is CardTaken:
            memory.kept[event.seat].append(event.card)
        elif type(event) is CardPlayed or type(event) is CardDiscarded:
            if event.card in memory.kept[event.seat]:
                memory.kept[event.seat].remove(event.card)
            if type(event) is CardDiscarded:
                memory.discarded[event.seat].append(event.card)
    return memory
