from collections import Counter
from itertools import pairwise
from math import comb, sqrt
from statistics import fmean, stdev

import pytest

from tests.services.thebes.position import RULES, BareGame, alone, each, only
from turnlog.rules import Chance
from turnlog_thebes import Dig
from turnlog_thebes import messages as m
from turnlog_thebes.cards import WHOLE_DECK

BOOKS = "book_crete_3 book_crete_3 "


def found(position, move):
    return only(m.SiteExcavated, position.play(move)).found


def tokens(find):
    return Counter([*find.artifacts, *["debris"] * find.debris]) + Counter(
        book=find.book is not None, general=find.general
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_dig_draws_the_same_whoever_digs_whenever_and_however(seed):
    expected = found(alone("crete", BOOKS, seed=seed), "dig crete 6")
    assert expected.count == 5
    assert found(alone("crete", BOOKS, seed=seed), "dig crete 8") == expected
    flier = alone("london", "book_crete_3 zeppelin rumor_crete shovel", time=70, seed=seed)
    assert found(flier, "dig crete 6 with rumor and shovel by zeppelin") == expected
    rival = BareGame(3, seed).give("book_egypt_3").give(BOOKS, seat=2)
    rival.play("dig egypt 12")
    rival.play("take 1")
    assert found(rival, "dig crete 6") == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_longer_dig_draws_the_same_tokens_and_then_more(seed):
    finds = [found(alone("crete", BOOKS, seed=seed), Dig("crete", weeks)) for weeks in range(1, 13)]
    assert all(tokens(short) <= tokens(long) for short, long in pairwise(finds))


def test_a_sites_next_dig_is_a_fresh_draw():
    def twice(seed):
        position = alone("crete", BOOKS + "special_permission", seed=seed)
        return [found(position, "dig crete 1").debris for _ in range(2)]

    # Were the draw repeated, debris on top the first time would be on top the second.
    assert [1, 0] in map(twice, range(20))


def reshuffled(seed, discards):
    position = alone(seed=seed).stack("", discards=discards, reserve="car_rome zeppelin congress")
    events = position.play("take 1")
    return [event.card for event in each(m.CardRevealed, events)] + position.piles.draw_pile[::-1]


@pytest.mark.parametrize("seed", range(4))
def test_a_reshuffle_depends_neither_on_the_order_of_discards_nor_on_one_card_more(seed):
    discards = ["shovel", "assistant_rome", "book_crete_1", "general_2", "assistant_paris"]
    pile = reshuffled(seed, " ".join(discards))
    assert reshuffled(seed, " ".join(reversed(discards))) == pile
    with_rumor = reshuffled(seed, " ".join(["rumor_egypt", *discards]))
    with_rumor.remove("rumor_egypt_rome")
    assert with_rumor == pile != reshuffled(seed + 1, " ".join(discards))


def test_the_draws_follow_the_recipe_in_the_docs():
    chance, position = Chance(b"7"), alone("crete", BOOKS, seed=7)
    researchers = [card for card in WHOLE_DECK if not card.startswith(("small", "large"))]
    cards = chance.shuffle("researchers", sorted(researchers))
    small = sorted(card for card in WHOLE_DECK if card.startswith("small"))
    second = chance.shuffle("second-pile", cards[31:58] + small)
    assert position.piles.deal.draw_pile == cards[:31] + second
    bag = [1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, "book", "general", *["debris"] * 16]
    drawn = chance.shuffle("dig-crete-1", bag)[:8]
    assert tokens(found(position, "dig crete 12")) == Counter(drawn)

    # Two copies of a card, and one of three copies, which is then the first of them.
    pile = ["assistant_paris", "assistant_paris", "book_palestine_1_vienna", "car_rome"]
    first = [sorted(WHOLE_DECK).index(card) for card in pile]
    first[1] += 1
    for number in (1, 2, 3):
        position.show("").stack("", discards=" ".join(pile), reserve="").play("exchange")
        order = chance.shuffle(f"reshuffle-{number}", range(95))
        assert position.table.display == [sorted(WHOLE_DECK)[at] for at in order if at in first]


@pytest.mark.parametrize(
    ("site", "earlier_digs", "weeks"),
    [("crete", 0, 4), ("palestine", 0, 12), ("egypt", 1, 6), ("greece", 2, 9)],
)
def test_20000_digs_fit_the_hypergeometric_odds_that_the_view_states(site, earlier_digs, weeks):
    digs = 5000
    position = alone(site, f"book_{site}_3 " * 2 + "special_permission " * earlier_digs)
    for _ in range(earlier_digs):
        position.play(Dig(site, 6))
    bag, (stated,) = position.seen.bags[site], [d for d in position.seen.digs if d.site == site]
    drawn, size, artifacts = stated.tokens[weeks - 1], bag.count, len(bag.artifacts)
    assert (size < 30) == (earlier_digs > 0)

    finds = []
    for seed in range(digs):
        position.piles.chance = Chance(f"{site}-{seed}".encode())
        finds.append(next_find(position, Dig(site, weeks)))
    assert {find.count for find in finds} == {drawn}

    # How many artifacts a dig brings, against the distribution.
    counts = Counter(len(find.artifacts) for find in finds)
    for count in range(drawn + 1):
        odds = comb(artifacts, count) * comb(size - artifacts, drawn - count) / comb(size, drawn)
        assert abs(counts[count] - digs * odds) <= 4 * sqrt(digs * odds * (1 - odds)) + 1
    # Each kind of token, against its share of the bag.
    totals = sum(map(tokens, finds), Counter())
    assert set(totals) == set(tokens(bag))
    for token, copies in tokens(bag).items():
        share = copies / size
        variance = drawn * share * (1 - share) * (size - drawn) / (size - 1)
        assert abs(totals[token] - digs * drawn * share) <= 4 * sqrt(digs * variance)
    # The view's own two figures, which it rounds.
    points = [find.points for find in finds]
    error = 4 * stdev(points) / sqrt(digs)
    assert fmean(points) == pytest.approx(stated.expected_points[weeks - 1], abs=error + 0.005)
    blank = counts[0] / digs
    error = 4 * sqrt(blank * (1 - blank) / digs)
    assert blank == pytest.approx(stated.blank_percent[weeks - 1] / 100, abs=error + 0.005)


def next_find(position, move):
    """What the rules would draw, with nothing applied."""
    events = RULES.decide(position.table, position.piles, 0, move)
    return next(event.found for event in events if isinstance(event, m.SiteExcavated))
