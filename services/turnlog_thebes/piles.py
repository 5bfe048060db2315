"""All that nobody sees: the order of the cards, and what a hand in a bag will meet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from turnlog import Chance, Dice, Event, Malformed
from turnlog_thebes.bags import Tokens, full_bag
from turnlog_thebes.cards import CARDS, EXHIBITIONS, RESEARCHER_DECK, WHOLE_DECK
from turnlog_thebes.messages import (
    DISPLAY_SLOTS,
    CardRevealed,
    Deal,
    ExhibitionAnnounced,
    Options,
    PileReshuffled,
)
from turnlog_thebes.places import SITES, Site
from turnlog_thebes.table import PILE, Table, reserve_exhibitions

T = TypeVar("T")

# Where the second pile starts among the shuffled researcher cards.
_SECOND = len(DISPLAY_SLOTS) + PILE
_TURNED_UP = (CardRevealed, ExhibitionAnnounced)


class Piles(Struct):
    chance: Chance
    deal: Deal
    draw_pile: list[str]
    """The top card is the last."""

    def __deepcopy__(self, memo: object) -> "Piles":
        return Piles(self.chance, self.deal, self.draw_pile.copy())


def hide(options: Options, seats: int, chance: Chance, deal: Deal | None) -> Piles:
    late = reserve_exhibitions(options, seats)
    if deal is None:
        deal = _deal([], late, chance)
    else:
        _check(deal, late)
    return Piles(chance, deal, deal.draw_pile[::-1])


def _deal(top: list[str], late: Sequence[str], chance: Chance) -> Deal:
    """A deal whose draw pile starts with these cards."""
    cards = chance.shuffle("researchers", _without(RESEARCHER_DECK, top))
    early = _without(sorted(EXHIBITIONS), [*late, *top])
    first, third = max(0, _SECOND - len(top)), len(cards) - PILE
    second = chance.shuffle("second-pile", cards[first:third] + early)
    # The reserve is shuffled when it is needed, so its order here means nothing.
    return Deal(top + cards[:first] + second, [*cards[third:], *late])


def _without(cards: Iterable[str], gone: Iterable[str | None]) -> list[str]:
    return list((Counter(cards) - Counter(filter(None, gone))).elements())


def sample(
    table: Table, history: Sequence[Event], seat: int | None, hand: None, chance: Chance
) -> Piles:
    """Until the first reshuffle, the exhibitions keep to the piles that they were put in."""
    if table.reshuffles:
        held = [card for player in table.players for card in player.cards + player.exhibitions]
        unseen = _without(WHOLE_DECK, [*held, *table.display, *table.exhibitions, *table.discards])
        return Piles(chance, Deal([], []), chance.shuffle("unseen", unseen))
    top = [event.card for event in history if isinstance(event, _TURNED_UP)]
    deal = _deal(top, reserve_exhibitions(table.options, len(table.players)), chance)
    return Piles(chance, deal, deal.draw_pile[len(top) :][::-1])


def _check(deal: Deal, late: Sequence[str]) -> None:
    given, wanted = Counter(deal.draw_pile + deal.reserve), Counter(WHOLE_DECK)
    for card in given - wanted:
        if card not in wanted:
            raise Malformed(f"The deal has {card[:40]!r}, which is no card's id.")
        raise Malformed(f"The deal has {card} {given[card]} times; the game has {wanted[card]}.")
    for card in wanted - given:
        raise Malformed(f"The deal lacks {card}: it must hold all {len(WHOLE_DECK)} cards.")
    if len(deal.reserve) != PILE + len(late):
        raise Malformed(f"The reserve must hold {PILE + len(late)} cards, not {len(deal.reserve)}.")
    for card in EXHIBITIONS:
        if card in late and card not in deal.reserve:
            raise Malformed(f"The exhibition {card} belongs in the reserve.")
        if card not in late and card not in deal.draw_pile[_SECOND:]:
            raise Malformed(
                f"The exhibition {card} belongs in the draw pile, below its first {_SECOND} cards."
            )


def follow(piles: Piles, table: Table, event: Event) -> None:
    if isinstance(event, _TURNED_UP):
        piles.draw_pile.pop()
    elif isinstance(event, PileReshuffled):
        cards = table.discards + (piles.deal.reserve if event.with_reserve else [])
        dice = piles.chance.dice(f"reshuffle-{table.reshuffles + 1}")
        piles.draw_pile = _mix(dice, _ALL_CARDS, cards)[::-1]


def draw_tokens(piles: Piles, table: Table, site: Site, count: int) -> Tokens:
    """What the site's next dig brings up, whoever digs, whenever and however."""
    bag = table.bags[site]
    dice = piles.chance.dice(f"dig-{site}-{table.digs_made[site] + 1}")
    drawn = _mix(dice, _ALL_TOKENS[site], _tokens(bag))[:count]
    return Tokens(
        artifacts=tuple(sorted(token for token in drawn if isinstance(token, int))),
        book=bag.book if "book" in drawn else None,
        general="general" in drawn,
        debris=drawn.count("debris"),
        bonus=bag.bonus,
    )


def _tokens(bag: Tokens) -> list[int | str]:
    knowledge = ["book"] * (bag.book is not None) + ["general"] * bag.general
    return [*bag.artifacts, *knowledge, *["debris"] * bag.debris]


def _numbered(items: Sequence[T]) -> list[tuple[T, int]]:
    """Each item, with how many like it come before it."""
    return [(item, items[:at].count(item)) for at, item in enumerate(items)]


def _mix(dice: Dice, everything: Sequence[tuple[T, int]], present: Iterable[T]) -> list[T]:
    """Shuffles all that the box holds, then leaves out what is not present.

    So neither the order in which things came together, nor one thing more or less among them,
    changes the order of the others, and no choice of a player's can roll the dice again.
    """
    copies = Counter(present)
    return [item for item, copy in dice.shuffle(everything) if copy < copies.get(item, 0)]


_ALL_CARDS = _numbered(WHOLE_DECK)
_ALL_TOKENS = {site: _numbered(_tokens(full_bag(site))) for site in SITES}


def twin(table: Table, piles: Piles, seat: int | None, dice: Dice) -> tuple[Deal, Deal] | None:
    """This deal, and one with a card of the draw pile swapped for another unseen card."""
    if table.reshuffles:
        return None  # The deal no longer bears on any card's place.
    cards = piles.deal.draw_pile + piles.deal.reserve
    split = len(piles.deal.draw_pile)
    unseen = [at for at in range(split - table.draw_pile, len(cards)) if cards[at] in CARDS]
    if unseen[0] >= split:
        return None
    one = dice.choice([at for at in unseen if at < split])
    other = dice.choice([at for at in unseen if cards[at] != cards[one]])
    cards[one], cards[other] = cards[other], cards[one]
    return piles.deal, Deal(cards[:split], cards[split:])
