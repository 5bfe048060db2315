import asyncio
import logging
import multiprocessing
import pickle

import pytest

from tests.services.bots.odd_bots import BOTS, run_odd_bot
from tests.services.bots.support import GAME, bots, completes, create, reaches
from tests.support.stack import eventually
from turnlog import Refusal, Signer, game_names, load_game, verify
from turnlog_bots import runner, serve


@pytest.fixture
def odd_bots(monkeypatch):
    monkeypatch.setattr(runner, "run_bot", run_odd_bot)
    for name, bot in BOTS.items():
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


@pytest.mark.usefixtures("odd_bots", "own_pool")
async def test_a_bot_answers_a_person_and_sees_only_its_seat(served, client, monkeypatch, tmp_path):
    monkeypatch.setenv("SPY_FILE", str(tmp_path / "seen"))
    async with bots(served):
        await create(client, "person", "robot:ann", "bot:spy")
        hand = (await client.view(GAME, "person", "robot:ann")).hand
        move = f"discard {hand[0]} draw deck"
        (await client.move(GAME, "person", move, player="robot:ann", expect_version=1)).unwrap()
        await reaches(client, "person", lambda view: view.version == 3)
    with (tmp_path / "seen").open("rb") as seen:
        view, legal = pickle.load(seen)
        assert not seen.read(), "it was asked twice"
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


async def test_two_copies_never_double_a_move_and_do_not_complain(
    served, client, caplog, monkeypatch
):
    monkeypatch.setattr(runner, "SLOW_SECONDS", 60)  # A busy machine is slow to start a process.
    names = [f"twice-{number}" for number in range(6)]
    async with bots(served), bots(served):
        for name in names:
            await create(client, name, "bot:random", "bot:sensible", check_in=600)
        for name in names:
            assert (await completes(client, name)).version == 1 + 2 + 12
    assert not said(caplog, "twice-")


async def test_a_bot_says_that_it_cannot_play_a_seat_with_a_key(served, client, caplog):
    async with bots(served):
        await create(client, "keyed", "bot:random", "ann", keys=[Signer().public_key, None])
        await eventually(lambda: said(caplog, "keyed: bot:random has a key"))
    (await client.send(GAME, "keyed", {"type": "abort"})).unwrap()


async def test_a_bot_waits_out_a_pause(served, client):
    await create(client, "paused", "bot:random", "bot:sensible", clock={"seconds": 900})
    (await client.send(GAME, "paused", {"type": "pause"})).unwrap()
    async with bots(served):
        await create(client, "beside-paused", "bot:random", "bot:sensible")
        await completes(client, "beside-paused")
        assert (await client.send(GAME, "paused", {"type": "resume"})).version == 3
        await completes(client, "paused")


@pytest.mark.usefixtures("odd_bots", "own_pool")
async def test_a_bad_bot_hurts_only_its_own_match(served, client, monkeypatch, caplog):
    monkeypatch.setattr(runner, "SLOW_SECONDS", 0.5)
    lines = {
        "bot:crash": "lost_cities/bad-0: bot:crash failed, so its seat waits: KeyError",
        "bot:empty": "lost_cities/bad-1: bot:empty failed, so its seat waits",
        "bot:cheat": "lost_cities/bad-2: bot:cheat chose a move that is not legal at version 1",
        "bot:nobody": "bad-3: bot:nobody is no bot, so its seat waits. This game has bot:random, ",
        "bot:": "lost_cities/bad-4: bot: is no bot",
        **{f"bot:stuck:{n}": f"bad-{n}: bot:stuck:{n} is still thinking" for n in (5, 6, 7)},
        "bot:dying": "lost_cities/bad-8: bot:dying failed, so its seat waits: BrokenProcessPool",
    }
    caplog.set_level(logging.WARNING)
    async with bots(served):
        for number, (player, line) in enumerate(lines.items()):
            await create(client, f"bad-{number}", player, "ann")
            await eventually(lambda line=line: said(caplog, line))
        await create(client, "good", "bot:random", "bot:sensible")
        await completes(client, "good")
    assert "-".join((await client.view(GAME, "bad-0", "bot:crash")).hand) not in caplog.text
    for number in range(len(lines)):
        assert (await client.send(GAME, f"bad-{number}", {"type": "abort"})).version == 2


@pytest.mark.usefixtures("odd_bots", "own_pool")
async def test_stuck_bots_never_take_the_last_process(served, client, monkeypatch, caplog):
    monkeypatch.setattr(runner, "SLOW_SECONDS", 0.5)
    monkeypatch.setattr(runner, "MOST_SLOW", 0)
    async with bots(served):
        await create(client, "crowd-0", "bot:stuck", "ann")
        await eventually(lambda: said(caplog, "crowd-0: bot:stuck is still thinking"))
        await create(client, "crowd-1", "bot:stuck", "ann")
        await eventually(lambda: said(caplog, "so its seat waits: it was stopped after 0.5 s."))
        # A new process must load the game within the limit.
        monkeypatch.setattr(runner, "SLOW_SECONDS", 60)
        await create(client, "beside-crowd", "bot:random", "bot:sensible")
        await completes(client, "beside-crowd")
    for name in ("crowd-0", "crowd-1"):
        assert (await client.send(GAME, name, {"type": "abort"})).version == 2


async def test_every_installed_game_gets_its_bots(served, client):
    others = [game for game in game_names() if game != GAME]
    async with bots(served, others):
        for game in others:
            players = [f"bot:{name}" for name in load_game(game).bots]
            await create(client, "any", *players[:2], game=game, options={})
        for game in others:
            await reaches(client, "any", lambda view: view.version > 12, game)
            await client.send(game, "any", {"type": "abort"})


async def test_an_unknown_game_is_refused_at_the_start(client):
    with pytest.raises(Refusal, match="No game is called 'chess'"):
        await serve(client, [GAME, "chess"], asyncio.Event())


@pytest.mark.usefixtures("own_pool")
async def test_stopping_leaves_no_task_or_process_running(served, client):
    await create(client, "cut-short", "bot:random", "bot:random:2", options={"rounds": 50})
    before, children = asyncio.all_tasks(), set(multiprocessing.active_children())
    async with bots(served):
        await reaches(client, "cut-short", lambda view: view.version > 3)
    assert asyncio.all_tasks() <= before
    assert set(multiprocessing.active_children()) <= children
    (await client.send(GAME, "cut-short", {"type": "abort"})).unwrap()


@pytest.mark.usefixtures("odd_bots", "own_pool")
async def test_a_bot_that_asks_gets_the_history_and_a_share_of_its_clock(
    served, client, monkeypatch, tmp_path
):
    monkeypatch.setenv("SPY_FILE", str(tmp_path / "seen"))
    async with bots(served):
        await create(client, "asks", "bot:random", "bot:historian", clock={"seconds": 40})
        await completes(client, "asks")
    with (tmp_path / "seen").open("rb") as seen:
        (first, seconds), (second, _) = pickle.load(seen), pickle.load(seen)
    assert [type(event).__name__[:4] for event in first] == ["Roun", "Card", "Card"]
    assert second[:3] == first and len(second) == 7
    assert 0 < seconds < 2
