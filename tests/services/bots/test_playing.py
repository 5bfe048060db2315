import asyncio
import logging
import threading

import pytest

from tests.services.bots.support import GAME, bots, completes, create, reaches
from tests.support.stack import eventually
from turnlog import Refusal, game_names, load_game, verify
from turnlog_bots import serve, thinking
from turnlog_lost_cities import Turn


def install(monkeypatch, name, bot):
    monkeypatch.setitem(load_game(GAME).bots, name, bot)


def said(caplog, words):
    return [record.getMessage() for record in caplog.records if words in record.getMessage()]


async def test_bots_finish_matches_made_before_and_after_they_start(served, client):
    await create(client, "before", "bot:random", "bot:random:2")
    async with bots(served):
        await completes(client, "before")
        await create(client, "after", "bot:sensible:a:b", "bot:random")
        await completes(client, "after")
    assert verify(await client.export(GAME, "after"), [served.public_key]).ok


async def test_a_bot_answers_a_person_and_sees_only_its_own_seat(served, client, monkeypatch):
    seen = []
    install(monkeypatch, "spy", lambda view, legal, dice: seen.append((view, legal)) or legal[0])
    async with bots(served):
        await create(client, "person", "robot:ann", "bot:spy")
        hand = (await client.view(GAME, "person", "robot:ann")).hand
        move = f"discard {hand[0]} draw deck"
        (await client.move(GAME, "person", move, player="robot:ann", expect_version=1)).unwrap()
        await reaches(client, "person", lambda view: view.version == 3)
    ((view, legal),) = seen
    assert view == load_game(GAME).typed(await client.view(GAME, "person", "bot:spy", version=2))
    assert {turn.card for turn in legal} == set(view.hand)


async def test_bots_check_in_and_add_no_entropy(served, client):
    await create(client, "reserved-early", "bot:random", "bot:sensible", check_in=600)
    async with bots(served):
        await completes(client, "reserved-early")
        await create(client, "reserved", "ann", "bot:sensible", check_in=600)
        await reaches(client, "reserved", lambda view: view.awaiting == ["ann"])
    joined = (await client.records(GAME, "reserved"))[1].event("player_joined")
    assert (joined["player"], joined["entropy"]) == ("bot:sensible", None)


async def test_two_copies_never_double_a_move_and_do_not_complain(served, client, caplog):
    names = [f"twice-{number}" for number in range(6)]
    async with bots(served), bots(served):
        for name in names:
            await create(client, name, "bot:random", "bot:sensible", check_in=600)
        for name in names:
            assert (await completes(client, name)).version == 1 + 2 + 12
    assert not said(caplog, "twice-")


async def test_a_bot_waits_out_a_pause(served, client):
    await create(client, "paused", "bot:random", "bot:sensible", clock={"seconds": 900})
    (await client.send(GAME, "paused", {"type": "pause"})).unwrap()
    async with bots(served):
        await create(client, "beside-paused", "bot:random", "bot:sensible")
        await completes(client, "beside-paused")
        assert (await client.send(GAME, "paused", {"type": "resume"})).version == 3
        await completes(client, "paused")


async def test_a_bad_bot_hurts_only_its_own_match(served, client, monkeypatch, caplog):
    freed = threading.Event()
    monkeypatch.setattr(thinking, "SLOW_SECONDS", 0.05)
    install(monkeypatch, "crash", lambda view, legal, dice: {}["-".join(view.hand)])
    install(monkeypatch, "empty", lambda view, legal, dice: next(iter(())))
    install(monkeypatch, "cheat", lambda view, legal, dice: Turn("play", "P2", "deck"))
    install(monkeypatch, "stuck", lambda view, legal, dice: freed.wait(120) and legal[0])
    lines = {
        "bot:crash": "lost_cities/bad-0: bot:crash failed, so its seat waits: KeyError",
        "bot:empty": "lost_cities/bad-1: bot:empty failed, so its seat waits",
        "bot:cheat": "lost_cities/bad-2: bot:cheat chose a move that is not legal at version 1",
        "bot:nobody": "bad-3: bot:nobody is no bot, so its seat waits. This game has bot:random, ",
        "bot:": "lost_cities/bad-4: bot: is no bot",
        **{f"bot:stuck:{n}": f"bad-{n}: bot:stuck:{n} is still thinking" for n in (5, 6, 7)},
    }
    caplog.set_level(logging.WARNING)
    try:
        async with bots(served):
            for number, player in enumerate(lines):
                await create(client, f"bad-{number}", player, "ann")
            await eventually(lambda: all(said(caplog, line) for line in lines.values()))
            await create(client, "good", "bot:random", "bot:sensible")
            await completes(client, "good")
    finally:
        freed.set()
    assert "-".join((await client.view(GAME, "bad-0", "bot:crash")).hand) not in caplog.text
    for number in range(len(lines)):
        assert (await client.send(GAME, f"bad-{number}", {"type": "abort"})).version == 2


async def test_every_installed_game_gets_its_bots(served, client):
    others = [game for game in game_names() if game != GAME]
    async with bots(served, others):
        for game in others:
            served.worker(game)
        for game in others:
            players = [f"bot:{name}" for name in load_game(game).bots]
            await create(client, "any", *players[:2], game=game, options={})
        for game in others:
            await reaches(client, "any", lambda view: view.version > 12, game)
            await client.send(game, "any", {"type": "abort"})


async def test_an_unknown_game_is_refused_at_the_start(client):
    with pytest.raises(Refusal, match="No game is called 'chess'"):
        await serve(client, [GAME, "chess"], asyncio.Event())


async def test_stopping_leaves_no_task_running(served, client):
    await create(client, "cut-short", "bot:random", "bot:random:2", options={"rounds": 50})
    before = asyncio.all_tasks()
    async with bots(served):
        await reaches(client, "cut-short", lambda view: view.version > 3)
    assert asyncio.all_tasks() <= before
    (await client.send(GAME, "cut-short", {"type": "abort"})).unwrap()
