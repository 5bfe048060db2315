import asyncio

import pytest

from tests.services.bots.odd_bots import BOTS, run_odd_bot
from tests.services.bots.support import GAME, SHORT, bots, completes, create, reaches
from turnlog import load_game
from turnlog_bots import player, runner
from turnlog_bots.accounts import Accounts


async def create_as(client, creator, match_id, *players, game=GAME, **fields):
    command = {"type": "create", "players": players, "check_in": 600, **fields}
    (await client.send(game, match_id, command, player=creator)).unwrap()


async def abort(client, *match_ids, game=GAME):
    await asyncio.gather(*(client.send(game, each, {"type": "abort"}) for each in match_ids))


@pytest.mark.usefixtures("own_pool")
async def test_one_creator_s_endless_thinking_holds_up_nobody_else(served, client, monkeypatch):
    monkeypatch.setattr(runner, "run_bot", run_odd_bot)
    monkeypatch.setitem(load_game(GAME).bots, "stuck", BOTS["stuck"])
    monkeypatch.setattr(runner, "AT_ONCE", 2)
    monkeypatch.setattr(runner, "SLOW_SECONDS", 600)
    monkeypatch.setattr(player, "SEATS_AT_ONCE", 2)
    crowd = [f"mal-{number}" for number in range(10)]
    async with bots(served):
        for match_id in crowd:
            await create_as(client, "mal", match_id, "bot:stuck", "bot:stuck:2")
        await create_as(client, "eve", "eve", "bot:random", "bot:sensible", options=SHORT)
        await completes(client, "eve")
        # Now no place is left for bots alone. A person is served all the same, even that creator.
        await create(client, "last-place", "bot:stuck", "bot:stuck:2")
        await create_as(client, "mal", "mal-plays", "bot:random", "mal")
        await client.join(GAME, "mal-plays", "mal")
        await reaches(client, "mal-plays", lambda view: view.to_move == "mal")
    await abort(client, *crowd, "last-place", "mal-plays")


async def test_a_crowd_of_bots_slows_down_only_while_people_play(served, client, monkeypatch):
    monkeypatch.setattr(player, "SEATS_AT_ONCE", 2)
    monkeypatch.setattr(player, "CROWD_TURNS_A_SECOND", 1 / 3600)
    pair = ("bot:random", "bot:random:2")
    async with bots(served):
        await asyncio.gather(*(create(client, f"night-{n}", *pair) for n in range(6)))
        for n in range(6):
            await completes(client, f"night-{n}")
        await create_as(client, "eve", "eve-waits", "eve", "ann")
        await asyncio.gather(*(create(client, f"day-{n}", *pair) for n in range(6)))
        # Three times as many moves, by a creator with no crowd.
        longer = {**SHORT, "turn_limit": 36}
        await create_as(client, "eve", "single", *pair, options=longer)
        await completes(client, "single")
        for n in range(6):
            assert (await client.public_view(GAME, f"day-{n}")).status == "playing"
    await abort(client, "eve-waits", *(f"day-{n}" for n in range(6)))


async def test_a_match_counts_for_its_creator_or_for_whom_the_operator_made_it(client):
    pair = ("bot:random", "bot:random:2")
    cases = {
        "own": ("mal", pair, ("player mal", False)),
        "for-another": ("mal", ("ann", "bot:random"), ("player mal", True)),
        "arranged": (None, ("bot:random", "ann"), ("player ann", True)),
        "t.a.cup.1.2.1": (None, pair, ("tournament a.cup", False)),
        "shown": (None, pair, ("operator", False)),
    }
    for match_id, (creator, players, account) in cases.items():
        await create_as(client, creator, match_id, *players)
        assert await Accounts(client, GAME).of(match_id) == account
    await abort(client, *cases)


async def test_bots_that_play_on_after_the_person_resigned_lose_their_priority(client):
    game, accounts = "carcassonne", Accounts(client, "carcassonne")
    await create(client, "left", "ann", "bot:random", "bot:random:2", game=game, options={})
    account = await accounts.of("left")
    assert accounts.revise(account, await client.public_view(game, "left")).with_person
    (await client.send(game, "left", {"type": "resign"}, player="ann")).unwrap()
    accounts.revise(account, await client.public_view(game, "left"))
    assert await accounts.of("left") == ("player ann", False)
    await abort(client, "left", game=game)
