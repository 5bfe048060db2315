import asyncio
import json

import pytest

from tests.events.upkeep.support import cli
from tests.services.history.support import (
    GAME,
    HANDLER,
    catch_up,
    ended_log,
    load,
    match_ids,
    play,
    season,
)
from tests.services.tournaments.support import SHORT
from tests.support.databases import dump
from tests.support.stack import eventually
from tests.support.workers import serving
from turnlog import Unreadable, upkeep
from turnlog import tournament_messages as messages
from turnlog.history import Writer, recompute, result_of
from turnlog.protocol import TOURNAMENTS
from turnlog_history import rebuild, streams


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(streams, "BATCH", 20)


async def test_it_catches_up_from_the_first_result(client, history):
    logs = season(50)
    await load(client, *logs)
    await catch_up(client)
    results = [result_of(log.records[-1], log.records[0]) for log in logs]
    assert (await history.leaderboard(GAME)).players == recompute(results, [])[GAME]
    assert len(await history.arrivals()) == 50
    assert await history.log(GAME, "m7") == logs[7] and logs[7].seal
    assert await history.copied(GAME, ["m7", "other"]) == {"m7": results[7].head}


async def test_two_at_once_and_a_failed_commit_change_nothing(stack, client, monkeypatch):
    await load(client, *season(50))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Writer, "rate", lambda *_, **__: 1 / 0)
        await catch_up(client)
    assert not any(dump(stack.settings).values())
    await asyncio.gather(catch_up(client), catch_up(client))
    together = dump(stack.settings)
    assert (await rebuild(client.bus)).results == 50
    assert dump(stack.settings) == together


async def test_archived_matches_get_their_options_from_a_rebuild(client, history, tmp_path):
    logs = [ended_log("old", 1), ended_log("foreign", 2, imported_from="bga")]
    await load(client, *logs)
    await upkeep.archive(client.bus, [HANDLER], tmp_path / "shelf")
    await catch_up(client)
    assert (await history.result(GAME, "old")).options is None
    assert (await rebuild(client.bus)).without_log == 2
    (tmp_path / "shelf" / "junk.jsonl").write_text("junk")
    (tmp_path / "shelf" / "forged.jsonl").write_bytes(ended_log("old", 1, ("eve", "ann")).dump())
    report = await rebuild(client.bus, tmp_path / "shelf")
    assert (report.from_archive, report.without_log, len(report.problems)) == (2, 0, 2)
    await rebuild(client.bus)
    assert (await history.result(GAME, "old")).options["rounds"] == 1
    assert (await history.result(GAME, "foreign")).unrated == "imported"
    assert await history.log(GAME, "old") == logs[0]
    with pytest.raises(Unreadable, match="not a folder"):
        await rebuild(client.bus, tmp_path / "nowhere")


async def test_results_that_rebuild_puts_back_are_found(client, history):
    await load(client, *season(12))
    key = (await client.bus.partition(GAME, "m0")).results
    await client.bus.redis.xdel(key, (await client.bus.redis.xrange(key))[0][0])
    await client.bus.redis.xadd(key, {"__data__": "junk"})
    await catch_up(client)
    assert len(await match_ids(history)) == 11
    await upkeep.rebuild(client.bus, [HANDLER])
    await catch_up(client)
    assert len(await match_ids(history)) == 12


@pytest.mark.parametrize("partitions", [None, 3])
@pytest.mark.parametrize("looks_between", [False, True])
async def test_after_a_restore_a_match_may_end_otherwise(
    stack, client, history, tmp_path, partitions, looks_between
):
    async with serving(stack, GAME):
        await play(client, "before")
        await play(client, "twice", loser=None)
        await upkeep.backup(client.bus, tmp_path / "backup")
        await play(client, "twice", create=False)
        await play(client, "lost")
    await catch_up(client)
    await client.bus.redis.flushall()
    await upkeep.restore(client.bus, [HANDLER], tmp_path / "backup", partitions)
    if looks_between:
        await catch_up(client)
        assert await match_ids(history) == ["before", "lost"]
        assert await history.log(GAME, "twice") is None
    async with serving(stack, GAME) as anew:
        await play(anew, "twice", loser="ann", create=False)
    await catch_up(client)
    results = (await history.results()).results
    assert [(each.match_id, each.winners) for each in results] == [
        ("twice", ["bob"]),
        ("lost", ["ann"]),
        ("before", ["ann"]),
    ]
    assert (await history.leaderboard(GAME)).players == recompute(results, [])[GAME]
    assert (await history.player("ann")).games[GAME].won == 2


async def test_a_ruling_rates_again_while_its_tournament_runs(
    stack, client, history, tmp_path, capsys
):
    async def rule(action):
        (await client.send(TOURNAMENTS, "cup.x", action)).unwrap()

    async def resigned(number, loser):
        async def accepted():
            match_id = f"t.cup.x.1.1.{number}"
            return (await client.send(GAME, match_id, {"type": "resign"}, player=loser)).ok

        await eventually(accepted)

    async def waiting_for(moment):
        return (await client.public_view(TOURNAMENTS, "cup.x")).table["waiting_for"] == moment

    async def set_aside():
        await catch_up(client)
        page = await history.results(tournament="cup.x")
        return [each.set_aside for each in reversed(page.results)]

    settings = messages.Settings(
        game=GAME, format="knockout", options=SHORT, best_of=3, check_in=None
    )
    async with serving(stack, GAME, TOURNAMENTS):
        await rule(messages.Create(settings, [messages.Entry("ann"), messages.Entry("bob")]))
        await rule(messages.Start())
        for number, loser in enumerate(["ann", "bob", "bob"], 1):
            await resigned(number, loser)
        await eventually(lambda: waiting_for("close"))
        assert await set_aside() == [False, False, False]
        await rule(messages.SetResult(match="t.cup.x.1.1.1", ranks=[1, 1], reason="appeal"))
        assert await set_aside() == [True, False, False]
        await rule(messages.Close())
    await catch_up(client)
    board = (await history.leaderboard(GAME)).players
    assert [(each.player, each.played) for each in board] == [("ann", 2), ("bob", 2)]

    shelf, before = tmp_path / "shelf", dump(stack.settings)
    assert (await cli(stack, capsys, "archive", shelf))[0] == 0
    assert (await rebuild(client.bus, shelf)).from_archive == 4
    assert dump(stack.settings) == before
    offline = stack.run("ratings", shelf, "--key", stack.public_key, "--json")
    online = stack.run("leaderboard", GAME, "--json")
    assert json.loads(offline.stdout)["games"] == {GAME: json.loads(online.stdout)["players"]}
