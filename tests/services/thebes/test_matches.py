"""Whole matches, through the library."""

import dataclasses

import pytest
from msgspec.structs import replace

from tests.services.thebes.position import RULES, BareGame
from turnlog import LocalReferee, verify
from turnlog.conformance import check_game
from turnlog.rules import Chance
from turnlog_thebes import GAME
from turnlog_thebes.messages import SiteExcavated


@pytest.mark.parametrize(
    ("seats", "options"),
    [(2, {}), (3, {}), (4, {}), (2, {"early_exhibitions_for_two": True, "may_stop": True})],
)
def test_thebes_conforms(seats, options):
    check_game(GAME, seats, options, positions=3)


def test_the_sensible_bot_beats_the_random_one_in_nine_games_out_of_ten():
    games, wins = 100, 0
    for seed in range(games):
        position, dice, sensible = BareGame(seed=seed), Chance(b"bots").dice(str(seed)), seed % 2
        while (seat := position.table.to_move) is not None:
            bot = GAME.bots["sensible" if seat == sensible else "random"]
            position.play(bot(position.view, position.legal(), dice))
        wins += position.table.scores[sensible] > position.table.scores[1 - sensible]
    assert wins >= 0.9 * games


def test_verify_repeats_the_draws_and_so_catches_a_referee_that_improves_a_dig():
    def generous(table, piles, seat, move):
        for event in RULES.decide(table, piles, seat, move):
            if (
                isinstance(event, SiteExcavated)
                and event.found.debris
                and not event.found.artifacts
            ):
                best = table.bags[event.site].artifacts[-1:]
                found = replace(event.found, artifacts=best, debris=event.found.debris - len(best))
                event = replace(event, found=found)
            yield event

    def log(game):
        referee = LocalReferee(game, seed=1)
        referee.send("m", {"type": "create", "players": ["a", "b"]}).unwrap()
        referee.play_out("m", {"a": "random", "b": "random"})
        return referee.export("m")

    crooked = dataclasses.replace(GAME, rules={1: dataclasses.replace(RULES, decide=generous)})
    assert verify(log(GAME)).ok
    assert "site_excavated" in str(verify(log(crooked)).fault)


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        ({"type": "dig", "site": "atlantis", "weeks": 3}, "malformed", "atlantis"),
        ({"type": "dig", "site": "crete", "weeks": 10**30}, "illegal_move", "1 to 12 weeks"),
        ({"type": "dig", "site": "crete", "weeks": 3, "rumour": True}, "malformed", "rumour"),
        ({"type": "take", "slot": 0}, "illegal_move", "slots 1 to 4"),
        ({"type": "exhibit", "slot": "d"}, "malformed", "slot"),
        ({"type": "say", "text": "take " + "9" * 99}, "illegal_move", "slots 1 to 4"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(command, code, cause):
    referee = LocalReferee(GAME)
    referee.send("m", {"type": "create", "players": ["a", "b"]}).unwrap()
    error = referee.send("m", command, player="a").error
    assert (error.code, cause in error.message) == (code, True), error
