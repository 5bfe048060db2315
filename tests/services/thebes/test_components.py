import json
from collections import Counter

import pytest

from tests.support.shared import shared_file
from turnlog_thebes.bags import ARTIFACTS, BOOK_TOKENS, DEBRIS, full_bag
from turnlog_thebes.cards import CARDS, EXHIBITIONS, RESEARCHER_DECK
from turnlog_thebes.places import CITIES, DISTANCES, SEGMENTS, SITES
from turnlog_thebes.scoring import congress_points
from turnlog_thebes.track import TRACKS
from turnlog_thebes.wheel import TEAM_BONUS, WHEEL


def test_t1_eighteen_segments_join_seven_cities_and_five_sites_at_most_four_apart():
    assert (len(CITIES), len(SITES), len(set(map(frozenset, SEGMENTS)))) == (7, 5, 18)
    assert max(far for row in DISTANCES.values() for far in row.values()) == 4
    assert all(DISTANCES[a][b] == DISTANCES[b][a] for a in DISTANCES for b in DISTANCES)
    assert [place for place, far in DISTANCES["moscow"].items() if far == 1] == ["warsaw"]


def test_t2_there_are_85_researcher_cards():
    cards = [CARDS[card] for card in RESEARCHER_DECK]
    assert len(cards) == 85
    assert Counter(card.kind for card in cards) == {
        "book": 45,
        "general": 8,
        "rumor": 5,
        "assistant": 6,
        "shovel": 6,
        "special_permission": 2,
        "zeppelin": 2,
        "car": 2,
        "congress": 9,
    }
    for site in SITES:
        books = [card.value for card in cards if card.kind == "book" and card.site == site]
        assert sorted(books) == [1, 1, 1, 1, 2, 2, 2, 3, 3]


def test_t3_there_are_five_small_exhibitions_and_five_large():
    terms = Counter(
        (show.size, show.weeks, show.points, *sorted(show.requires.values()))
        for show in EXHIBITIONS.values()
    )
    assert terms == {("small", 3, 4, 1, 2): 5, ("large", 4, 5, 1, 2, 3): 5}


@pytest.mark.parametrize("site", SITES)
def test_t4_each_site_has_31_tokens_and_36_points(site):
    bag = full_bag(site)
    assert (bag.count + 1, bag.points, len(ARTIFACTS[site]), bag.debris) == (31, 36, 13, 16)
    assert bag.general
    assert bag.book in set(SITES) - {site}


def test_t5_the_wheel_never_gives_less_for_more_weeks_or_more_knowledge():
    rows = [WHEEL[knowledge] for knowledge in range(1, 13)]
    assert {len(row) for row in rows} == {12}
    assert all(list(line) == sorted(line) for line in (*rows, *zip(*rows, strict=True)))
    assert (WHEEL[1][7], WHEEL[8][3], WHEEL[12][0], WHEEL[12][11]) == (1, 5, 3, 10)


def test_every_figure_equals_the_outside_table_of_components():
    data = json.loads(shared_file("rules/thebes.json").read_text())
    kinds = {"specialized_knowledge": "book", "general_knowledge": "general"}
    cards = map(CARDS.get, RESEARCHER_DECK)
    assert Counter((c.kind, c.city, c.weeks, c.site, c.value) for c in cards) == Counter(
        (kinds.get(c["kind"], c["kind"]), c["city"], c["weeks"], c["site"], c["value"] or 0)
        for c in data["researcher_cards"]
    )
    assert [(e.size, e.city, e.weeks, e.points, e.requires) for e in EXHIBITIONS.values()] == [
        (e["size"], e["city"], e["weeks"], e["points"], e["requires"]) for e in data["exhibitions"]
    ]
    assert data["map"]["distances"] == DISTANCES
    assert [list(row) for row in WHEEL.values()] == data["time_wheel"]["tokens"]
    for site, bag in data["bags"].items():
        assert (list(ARTIFACTS[site]), DEBRIS) == (bag["artifacts"], bag["debris"])
        assert BOOK_TOKENS[site] == bag["specialized_knowledge_token"]["site"]
    for seats, track in data["time"]["by_player_count"].items():
        assert TRACKS[int(seats)] == (track["first_year"], track["start_time"], track["end_time"])
    effects = data["card_effects"]
    assert list(TEAM_BONUS) == effects["assistant"]["knowledge_by_count"]
    assert list(TEAM_BONUS) == effects["shovel"]["extra_tokens_by_count"]
    assert list(map(congress_points, range(10))) == effects["congress"]["points_by_count"]
