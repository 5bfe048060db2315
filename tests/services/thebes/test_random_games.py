"""What holds in every game. The books are kept here from the events, apart from the engine."""

from collections import Counter
from itertools import product

import msgspec
import pytest
from msgspec.structs import replace

from tests.services.thebes.position import RULES, BareGame, each
from turnlog.protocol import IllegalMove
from turnlog_thebes import Dig, Exchange, Exhibit, Stop, Take
from turnlog_thebes import messages as m
from turnlog_thebes.bags import ARTIFACTS, BOOK_TOKENS
from turnlog_thebes.cards import CARDS, WHOLE_DECK
from turnlog_thebes.places import SITES
from turnlog_thebes.reading import odds_of

TAKES_TIME = m.Travelled | m.CardTaken | m.DisplayExchanged | m.SiteExcavated | m.ExhibitionHeld
NO_YES = (False, True)
EVERY_MOVE = [
    Stop(),
    *(Exchange(zeppelin) for zeppelin in NO_YES),
    *(Take(*terms) for terms in product((1, 2, 3, 4), NO_YES)),
    *(Exhibit(*terms) for terms in product("abc", NO_YES)),
    *(Dig(*terms) for terms in product(SITES, range(1, 13), NO_YES, NO_YES, NO_YES, NO_YES)),
]


def start(seats, seed):
    return BareGame(seats, seed, early_exhibitions_for_two=seed % 2 == 1, may_stop=seed % 4 == 3)


def assert_cards_are_conserved(position):
    table, piles = position.table, position.piles
    reserve = piles.deal.reserve if table.reserve else []
    held = [card for player in table.players for card in player.cards + player.exhibitions]
    face_up = [card for card in table.display + table.exhibitions if card]
    face_down = piles.draw_pile + reserve + table.discards
    assert sorted(held + face_up + face_down) == list(WHOLE_DECK)
    assert (table.draw_pile, table.reserve) == (len(piles.draw_pile), len(reserve))
    assert None not in table.display or not any(card in CARDS for card in face_down)


def assert_tokens_are_conserved(position):
    players, bags = position.players, position.table.bags
    from_cards = Counter()
    for card in (CARDS[card] for player in players for card in player.cards):
        from_cards[card.kind, card.site] += card.value
    for site, bag in bags.items():
        owned = [artifact for player in players for artifact in player.artifacts[site]]
        assert sorted([*owned, *bag.artifacts, *[1] * bag.bonus]) == list(ARTIFACTS[site])
        assert bag.debris == 16
        about = BOOK_TOKENS[site]
        dug_up = sum(player.books[about] for player in players) - from_cards["book", about]
        assert dug_up + (bag.book is not None) == 1
    dug_up = sum(player.general for player in players) - from_cards["general", None]
    assert dug_up + sum(bag.general for bag in bags.values()) == 5


def recount(seen, finds):
    """The totals, from the names on the cards held and the tokens that each seat dug up."""
    totals, books = [], []
    for player, dug in zip(seen.players, finds, strict=True):
        congresses = min(7, sum(card.startswith("congress") for card in player.cards))
        totals.append(
            sum(sum(find.artifacts) + find.bonus for find in dug)
            + sum(4 if card.startswith("small") else 5 for card in player.exhibitions)
            + congresses * (congresses + 1) // 2
        )
        books.append(Counter(find.book for find in dug))
        for kind, *name in (card.split("_") for card in player.cards):
            if kind == "book":
                books[-1][name[0]] += int(name[1])
    for site in SITES:
        leaders = [
            seat
            for seat, mine in enumerate(books)
            if mine[site] and all(mine[site] >= theirs[site] for theirs in books)
        ]
        for seat in leaders:
            totals[seat] += 3 if leaders[1:] else 5
    return totals


@pytest.mark.parametrize(("seats", "first", "end"), [(2, 0, 157), (3, 16, 157), (4, 0, 105)])
@pytest.mark.parametrize("games", [10, pytest.param(40, marks=pytest.mark.slow)])
def test_random_games_end_in_order_with_nothing_lost_and_the_right_totals(seats, first, end, games):
    for seed in range(games):
        position = start(seats, seed)
        track = {first: list(reversed(range(seats)))}  # Each week's stack, the top last.
        finds = [[] for _ in range(seats)]
        for turn, (seat, _, events) in enumerate(position.random_turns(seed)):
            assert turn < seats * (end - first)
            weeks = sum(event.weeks for event in each(TAKES_TIME, events))
            for event in each(m.TimePassed | m.Stopped, events):
                rear = min(track)
                assert track[rear].pop() == event.seat
                if not track[rear]:
                    del track[rear]
                arrival = end if isinstance(event, m.Stopped) else rear + weeks
                assert rear < arrival <= end
                track.setdefault(arrival, []).append(event.seat)
            assert all(at in track[player.time] for at, player in enumerate(position.players))
            assert position.table.to_move == (track[min(track)][-1] if min(track) < end else None)
            finds[seat] += [event.found for event in each(m.SiteExcavated, events)]
            assert_cards_are_conserved(position)
            assert_tokens_are_conserved(position)
            if turn % 10 == 0:
                assert position.table.scores == recount(position.seen, finds)
        assert list(track) == [end]
        assert [score.total for score in events[-1].scores] == recount(position.seen, finds)
        assert position.table.scores == recount(position.seen, finds)


def digs_in_view(seen):
    return {
        Dig(way.site, weeks, way.rumor, way.assistant, way.shovel)
        for way in seen.digs
        for weeks, tokens in enumerate(way.tokens, 1)
        if tokens
    }


def accepted(position, move):
    try:
        next(iter(RULES.decide(position.table, position.piles, position.table.to_move, move)))
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_legal_moves_and_the_views_digs_are_exactly_those_that_the_rules_accept(seats):
    for seed in range(4):
        position = start(seats, seed)
        for seat in range(seats):  # Random play seldom holds these together.
            position.give("zeppelin rumor_crete shovel assistant special_permission", seat)
        for turn, _ in enumerate(position.random_turns(seed)):
            seat = position.table.to_move
            if seat is not None and seed == 0 and not position.players[seat].held["zeppelin"]:
                position.give("zeppelin", seat)  # So that one is still there in the last weeks.
            if seat is not None and (turn % 6 == 0 or position.table.weeks_left(seat) < 9):
                allowed = [move for move in EVERY_MOVE if accepted(position, move)]
                assert Counter(position.legal()) == Counter(allowed)
                assert digs_in_view(position.seen) == {
                    replace(move, zeppelin=False) for move in allowed if isinstance(move, Dig)
                }


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_view_foretells_each_journey_and_each_digs_knowledge_and_tokens(seats):
    for seed in range(6):
        position = start(seats, seed)
        before = position.seen
        for seat, move, events in position.random_turns(seed):
            for trip in each(m.Travelled, events):
                assert trip.weeks == (0 if move.zeppelin else before.players[seat].travel[trip.to])
            for event in each(m.DisplayExchanged, events):
                assert event.weeks == before.exchange_weeks
            for event in each(m.SiteExcavated, events):
                way = odds_of(move, before)
                assert way.knowledge == event.knowledge
                assert way.tokens[move.weeks - 1] == event.found.count
            before = position.seen


def test_the_events_alone_rebuild_the_table():
    position = start(3, 0)
    events = position.opening + [e for _, _, turn in position.random_turns(0) for e in turn]
    table = RULES.set_up(position.table.options, 3)
    for event in events:
        RULES.evolve(table, msgspec.json.decode(msgspec.json.encode(event), type=type(event)))
    assert RULES.view(table) == position.seen


def test_a_game_of_exchanges_goes_through_the_reserve_later_reshuffles_and_pushes_out_of_c():
    position, events = BareGame(), []
    while position.table.to_move is not None:
        events += position.play(
            Exchange() if Exchange() in position.legal() else position.legal()[0]
        )
        assert_cards_are_conserved(position)
    first, *later = each(m.PileReshuffled, events)
    assert first.with_reserve
    assert later
    assert not any(event.with_reserve for event in later)
    announced = each(m.ExhibitionAnnounced, events)
    out = next(at for at, event in enumerate(announced) if event.pushed_out)
    assert announced[out].pushed_out in [event.card for event in announced[out + 1 :]]


def test_on_a_track_long_enough_to_take_every_card_the_display_runs_empty():
    position, shortest = BareGame(4), 4
    position.times(*[-200] * 4)
    while position.table.to_move is not None:
        position.play(position.legal()[0])
        assert_cards_are_conserved(position)
        shortest = min(shortest, sum(card is not None for card in position.table.display))
    assert shortest == 0
