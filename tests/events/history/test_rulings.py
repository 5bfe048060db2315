import random

import pytest

from tests.services.tournaments.support import paired
from turnlog import LocalReferee
from turnlog.history import is_intact, may_set_aside, result_of, rulings_in
from turnlog.log import digest
from turnlog.tournament_messages import Forfeit, Rematch, SetResult
from turnlog_tournaments.domain.orders import orders


def aside(cup):
    return rulings_in(cup.referee.export("cup")).set_aside


def test_a_ruling_on_one_game_leaves_the_rest_of_its_series():
    cup = paired(2, format="knockout", best_of=3)
    cup.win("p0", "p1")
    assert aside(cup) == set()
    cup.send(SetResult(match="t.cup.1.1.1", scores=[9, 1], reason="appeal"))
    assert aside(cup) == {"t.cup.1.1.1"}
    cup.win("p0")
    assert aside(cup) == {"t.cup.1.1.1"}


@pytest.mark.parametrize("seed", range(12))
def test_the_log_alone_agrees_with_the_tournaments_own_view(seed):
    dice = random.Random(seed)
    cup = paired(4, format="round_robin", **({"best_of": 3} if seed % 3 else {}))
    before, version = set(), cup.view.version
    for _ in range(25):
        order = dice.choice(list(orders(cup.now)))
        match = {"match": order.attempt.match_id, "reason": "r"}
        ruling = dice.choice(
            [
                SetResult(**match, scores=dice.sample(range(9), 2)),
                Rematch(**match),
                Forfeit(**match, who=order.table.players[0]),
            ]
        )
        if cup.now.waiting_for == "pairing":
            cup.pair()
        elif dice.random() < 0.5:
            cup.finish(lambda _: dice.randrange(4))
        else:
            cup.referee.send("cup", ruling)
        wanted = {o.attempt.match_id for o in orders(cup.now) if o.table.sets_aside(o.attempt)}
        assert aside(cup) == wanted
        assert wanted == before or may_set_aside(cup.referee.export("cup").records[version:])
        before, version = wanted, cup.view.version
    assert before


DECK = [colour + rank for colour in "YBWGR" for rank in [*"III23456789", "10"]]


@pytest.mark.parametrize(
    ("create", "why"),
    [
        ({"labels": {"tournament": "cup", "rated": "yes"}}, None),
        ({"labels": {"rated": "no"}}, "label"),
        ({"imported_from": "bga"}, "imported"),
        ({"deal": {"decks": [DECK]}}, "fixed_deal"),
        ({"players": ["ann", "bot:random"]}, "bot"),
        ({}, "aborted"),
    ],
)
def test_what_is_rated(create, why):
    referee = LocalReferee("lost_cities")
    usual = {"type": "create", "players": ["ann", "bob"], "options": {"rounds": 1}}
    referee.send("m", usual | create).unwrap()
    ending, player = ("resign", "ann") if create else ("abort", None)
    referee.send("m", {"type": ending}, player=player).unwrap()
    log = referee.export("m")
    result = result_of(log.records[-1], log.records[0])
    assert (result.unrated, result.rated, result.tournament) == (why, why is None, None)
    assert result.options["rounds"] == 1 and is_intact(log, result.head)
    log.records[0] = log.records[0].replace(b"ann", b"eve")
    assert not is_intact(log, digest(log.records[-1]))
