"""What one player may store, and the room that new matches leave for play."""

import asyncio
import json

import pytest

from tests.events.bus.support import CREATE, GAME, Wire, created, outcome, play, turn
from tests.events.upkeep.support import cli
from tests.support.workers import serving
from turnlog import verify
from turnlog.worker import quotas

LOBBY = {"type": "create"}
FAT = LOBBY | {"labels": {f"l{n}": "\N{GAME DIE}" * 256 for n in range(16)}}
JOIN, LEAVE, ABORT = {"type": "join"}, {"type": "leave"}, {"type": "abort"}


@pytest.fixture
def limited(server, monkeypatch):
    def serve(**limits):
        for name, value in limits.items():
            monkeypatch.setattr(server.settings, name, value)
        return serving(server, GAME)

    server.redis().config_set("maxmemory", 0)
    server.redis().flushall()
    return serve


async def code(client, match_id, command, player, **fields):
    reply = await client.send(GAME, match_id, command, player=player, **fields)
    return reply.error.code if reply.error else "ok"


async def test_open_matches_are_counted_in_a_batch_over_a_restart_and_until_they_end(
    server, limited
):
    wire = Wire(server)
    wire.post(*(wire.command("c", LOBBY, f"m{n}", player="eve") for n in range(5)))
    async with limited(max_open_matches=3):
        replies = await asyncio.to_thread(wire.replies, 5)
    assert list(map(outcome, replies)) == [1, 1, 1, "rate_limited", "rate_limited"]
    async with limited() as client:
        assert await code(client, "m3", LOBBY, "eve", id="c") == "rate_limited"
        assert (await client.send(GAME, "m0", LOBBY, player="eve", id="c")).duplicate
        assert await code(client, "m0", ABORT, "eve") == "ok"
        assert await code(client, "m3", LOBBY, "eve", id="c") == "ok"
        assert await code(client, "m4", LOBBY, "eve") == "rate_limited"
    assert wire.redis.keys("*:refused:*") == []


async def test_seats_that_others_reserve_count_against_nobody_else(limited):
    async with limited(max_open_matches=1, max_open_bytes=1, max_daily_bytes=1) as client:
        invitation = LOBBY | {"players": ["ann", "bot:random"], "check_in": 600}
        for n in range(3):
            assert await code(client, f"m{n}", invitation, f"eve{n}") == "ok"
            assert await code(client, f"m{n}", JOIN, "bot:random") == "ok"
            await created(client)
        assert await code(client, "hers", LOBBY, "ann") == "ok"


async def test_the_largest_labels_still_fit_but_not_without_end(server, limited):
    async with limited() as client:
        codes = [await code(client, f"m{n}", FAT, "eve") for n in range(65)]
    assert codes == ["ok"] * 60 + ["rate_limited"] * 5


async def abuse_by_aborting(client, n):
    if (first := await code(client, f"m{n}", LOBBY, "eve")) != "ok":
        return first
    return await code(client, f"m{n}", ABORT, "eve")


async def abuse_by_coming_and_going(client, n):
    return await code(client, "lobby", LEAVE if n % 2 else JOIN, "eve")


async def abuse_by_being_refused(client, n):
    return await code(client, "m", turn(0)[1], "eve")


@pytest.mark.parametrize(
    "abuse", [abuse_by_aborting, abuse_by_coming_and_going, abuse_by_being_refused]
)
async def test_a_days_bytes_end_each_way_to_store_without_end(server, limited, abuse, monkeypatch):
    async with limited(max_daily_bytes=3000) as client:
        await created(client, "m")
        assert await code(client, "lobby", LOBBY, "ann") == "ok"
        codes = [await abuse(client, n) for n in range(20)]
        assert "rate_limited" not in codes[:2]
        redis, keys = server.redis(), Wire(server).keys()
        before = redis.xlen(keys.feed), redis.xlen(keys.refused("m"))
        assert [await abuse(client, n) for n in range(20, 24)] == ["rate_limited"] * 4
        assert (redis.xlen(keys.feed), redis.xlen(keys.refused("m"))) == before
        assert await code(client, "other", LOBBY, "ann") == "ok"
        monkeypatch.setattr(quotas, "_DAY_MS", 1000)
        assert await code(client, "tomorrow", LOBBY, "eve") == "ok"


async def test_a_player_who_has_had_the_days_bytes_checks_in_and_plays_on(server, limited):
    async with limited(max_daily_bytes=1) as client:
        assert await code(client, "first", LOBBY, "ann") == "ok"
        assert await code(client, "second", LOBBY, "ann") == "rate_limited"
        await created(client, "t.cup.1.1.1", check_in=600)
        for player in ("ann", "bob"):
            assert await code(client, "t.cup.1.1.1", JOIN, player) == "ok"
        await play(client, "t.cup.1.1.1")
        assert verify(await client.export(GAME, "t.cup.1.1.1")).ok


async def test_a_log_that_never_ends_counts_and_can_be_resigned(limited, monkeypatch):
    monkeypatch.setattr(quotas, "LONG_LOG", 4)
    async with limited(max_daily_bytes=1) as client:
        await play(client, await created(client, "m"), range(5))
        assert await code(client, "m", turn(5)[1], "bob") == "rate_limited"
        assert (await play(client, "m", [3]))[0].duplicate
        assert await code(client, "m", {"type": "resign"}, "bob") == "ok"


async def test_a_bots_records_count_against_whoever_seated_it(limited):
    async with limited(max_daily_bytes=3000) as client:
        invitation = LOBBY | {"players": ["bot:a", "bot:b"], "check_in": 600}
        assert await code(client, "m", invitation, "eve") == "ok"
        for n in range(10):
            assert await code(client, "m", LEAVE if n % 2 else JOIN, "bot:a") == "ok"
        assert await code(client, "more", LOBBY, "eve") == "rate_limited"


async def test_a_nearly_full_redis_refuses_new_matches_and_all_else_goes_on(
    server, limited, capsys, tmp_path
):
    redis = server.redis()
    async with limited(max_open_bytes=10**9) as client:
        await created(client, "m")
        redis.config_set("maxmemory", 20_000_000)
        count = 0
        while (reply := await client.send(GAME, f"e{count}", FAT, player="eve")).ok:
            count += 1
        assert (reply.error.code, "nearly full" in reply.error.message) == ("rate_limited", True)
        await play(client, "m", range(2))
        status, out, _ = await cli(server, capsys, "abort", "--player", "eve", "--json")
        assert (status, len(json.loads(out)["aborted"])) == (0, count)

        more = 0
        while (reply := await client.send(GAME, f"o{more}", FAT)).ok:
            more += 1
        assert (count > 50, more > 5, reply.error.code) == (True, True, "rate_limited")
        assert await code(client, "t.cup.1.1.1", CREATE, None) == "ok"
        await play(client, "m", range(2, 44))
        assert (await cli(server, capsys, "archive", tmp_path))[0] == 0
        assert await code(client, "again", LOBBY, "eve") == "ok"


async def test_the_operator_aborts_all_of_one_players_matches(server, limited, capsys):
    async with limited() as client:
        assert await code(client, "unseated", LOBBY, "ann") == "ok"
        await created(client, "playing")
        await created(client, "t.cup.1.1.1")
        await created(client, "others", players=["bob", "cy"])

        async def abort(*flags):
            return await cli(server, capsys, "abort", "--player", "ann", *flags)

        async def still_open():
            page = await client.matches(GAME, status=("lobby", "playing"))
            return sorted(match.match_id for match in page.matches)

        assert "Would abort 2 matches of ann." in (await abort("--dry-run"))[1]
        assert len(await still_open()) == 4
        status, out, err = await abort("--reason", "spam")
        assert (status, out.splitlines()[-1]) == (0, "Aborted 2 matches of ann.")
        assert "lost_cities/t.cup.1.1.1" in err
        assert await still_open() == ["others", "t.cup.1.1.1"]
        assert (await client.records(GAME, "playing"))[-1].command["reason"] == "spam"
        await abort("--with-tournaments")
        assert await still_open() == ["others"]
        assert "whole id" in (await abort())[2]
        assert (await abort("tournaments"))[0] == 2
    assert server.redis().keys("*:opened:*") == []
