"""Whole games through a real Redis and a worker process."""

import pytest

from tests.services.thebes.position import BareGame
from turnlog import Chance, Replay, verify
from turnlog_thebes import GAME


async def play_out(client, match, resigner=None):
    """Even versions are played by the sensible bot, and odd ones typed at random."""
    dice, view = Chance(match.encode()).dice("moves"), await client.view("thebes", match)
    while player := view.to_move:
        turn = await client.send(
            "thebes", match, {"type": "view"}, player=player, include=["legal", "text"]
        )
        if player == resigner and turn.version > 20:
            move = {"type": "resign"}
        elif turn.version % 2:
            move = dice.choice(turn.text.moves)
        else:
            legal = GAME.typed_moves(turn.legal)
            move = GAME.bots["sensible"](GAME.typed(turn.view), legal, dice)
        reply = await client.move(
            "thebes", match, move, player=player, expect_version=turn.version, include=["view"]
        )
        view = reply.unwrap().view
    return view


@pytest.mark.parametrize(("seats", "resigner"), [(2, None), (3, "thebes-1"), (4, None)])
async def test_a_whole_game_runs_through_the_bus_and_verifies(running, client, seats, resigner):
    match, players = f"whole-{seats}", [f"thebes-{seat}" for seat in range(seats)]
    (await client.send("thebes", match, {"type": "create", "seats": seats})).unwrap()
    for player in players:
        (await client.join("thebes", match, player)).unwrap()
    view = await play_out(client, match, resigner)

    assert (view.status, view.reason) == ("finished", "completed")
    assert view.scores == [player["score"]["total"] for player in view.table["players"]]
    if resigner:
        assert view.ranks[players.index(resigner)] == seats
    log = await client.export("thebes", match)
    verdict = verify(log, [running.public_key])
    assert (verdict.fault, verdict.ok, verdict.deal) == (None, True, "fair")
    assert Replay(log).view().table == view.table


async def test_a_refusal_reaches_the_player_and_a_fixed_deal_is_followed(client):
    deal = BareGame(seed=3).piles.deal
    create = {"type": "create", "players": ["thebes-a", "thebes-b"], "deal": deal}
    view = (await client.send("thebes", "dealt", create, include=["view"])).unwrap().view
    assert [card["id"] for card in view.table["display"]] == deal.draw_pile[:4]
    reply = await client.move(
        "thebes", "dealt", "dig crete 6", player="thebes-a", expect_version=view.version
    )
    assert reply.error.code == "illegal_move"
    assert reply.error.message.startswith("You have no book about Crete.")
