from collections import Counter

from tests.services.lost_cities import records
from turnlog import LocalReferee
from turnlog_lost_cities import GAME


def test_every_recorded_match_gives_its_draws_starters_and_scores():
    for match in records.recorded_matches():
        referee = LocalReferee(GAME)
        events = referee.send("m", records.create(match)).unwrap().events
        for round in match["rounds"]:
            hands = [Counter(round["deck"][:8]), Counter(round["deck"][8:16])]
            for move in round["moves"]:
                seat, hand = move["seat"], hands[move["seat"]]
                reply = referee.send("m", records.turn(move), player=str(seat), include=["view"])
                events += reply.unwrap().events
                hand[move["card"]] -= 1
                hand[move["drawn"]] += 1
                if move is not round["moves"][-1]:
                    assert Counter(reply.view.hand) == hand, (match["id"], reply.version)
        records.check_scores(match, events, referee.view("m"))
