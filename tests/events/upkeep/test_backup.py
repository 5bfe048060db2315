import asyncio
import json
import stat

import pytest

from tests.events.bus.support import CREATE, GAME, TURNS, created, play, turn
from tests.events.upkeep.support import (
    HANDLERS,
    KEYS,
    cli,
    contents,
    finish,
    resigned,
    result_ids,
    serving,
)
from tests.support.stack import Stack, eventually
from tests.support.topology import Cluster
from turnlog import Refusal, Signer, Unavailable, Unreadable, verify
from turnlog.upkeep import Importer, archive, backing_up, backup, rebuild, restore, status
from turnlog_gateway.access.tokens import Tokens


@pytest.fixture
def file(tmp_path):
    return tmp_path / "friday.backup"


async def test_a_backup_taken_during_play_restores_and_its_matches_finish_and_verify(
    stack, served, other, file, capsys
):
    names = [await created(served, f"m{n}") for n in range(30)]
    await asyncio.gather(*(play(served, name, range(n)) for n, name in enumerate(names)))
    rest = [play(served, name, range(n, TURNS - n % 2)) for n, name in enumerate(names)]
    playing = asyncio.gather(*rest)
    await eventually(lambda: served.bus.redis.xlen(KEYS.results))
    assert (await backup(served.bus, file)).problems == []
    await playing
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    code, out, _ = await cli(other, capsys, "restore", file, "--partitions", 3, "--json")

    report = json.loads(out)
    assert (code, report["matches"], report["partitions"]) == (0, 30, {GAME: 3})
    assert report["results"] == 30 - report["unfinished"] > 0 and report["unfinished"] >= 15
    async with serving(other) as client:
        assert not await client.bus.redis.keys("*:feed")
        for n, name in enumerate(names):
            copy = (await client.export(GAME, name)).records
            assert n < len(copy) and copy == (await served.export(GAME, name)).records[: len(copy)]
        verdicts = await asyncio.gather(*(finish(client, name) for name in names))
        assert all(verdict.ok for verdict in verdicts)
        assert sorted(await result_ids(client)) == sorted(names)


async def test_a_match_that_ends_just_after_it_was_copied_is_open_in_all_of_the_copy(
    served, file, monkeypatch, tmp_path
):
    await created(served, "m")
    read = backing_up.read_matches

    async def read_then_play(*args):
        found = await read(*args)
        await play(served, "m")
        await archive(served.bus, HANDLERS, tmp_path)
        return found

    monkeypatch.setattr(backing_up, "read_matches", read_then_play)
    report = await backup(served.bus, file)
    assert (report.unfinished, report.results, report.archived_ids) == (1, 0, 0)


async def test_all_that_lasts_comes_back_as_it_was(served, other, file, tmp_path):
    redis = served.bus.redis
    await resigned(served, "shelved")
    await archive(served.bus, HANDLERS, tmp_path)
    await resigned(served, "done")
    await created(served, "open")
    early = {"command": turn(1)[1], "player": "bob", "id": "early"}
    assert (await served.send(GAME, "open", **early)).error.code == "not_your_turn"
    await play(served, "open", range(1))
    await redis.xgroup_create(KEYS.results, "stats", "0")
    await redis.xreadgroup("stats", "one", {KEYS.results: ">"}, count=1)
    token = await Tokens(served.bus).issue("ann", operator=False)
    await redis.set("turnlog:chat:x:bytes", b"\xff\x00", ex=3600)
    await redis.set("another:program", "theirs")
    await redis.sadd("turnlog:chat:x:set", *range(1200))
    await redis.zadd("turnlog:chat:x:zset", {"a": 1798157975.223001, "b": float("-inf")})
    await redis.rpush("turnlog:mine:list", *range(1200))
    await redis.xadd("turnlog:mine:stream", {"a": "b"})
    await backup(served.bus, file)
    position = await served.feed_position(GAME)

    async with other.client() as client:
        await restore(client.bus, HANDLERS, file)
        assert await contents(client) == await contents(served)
        for command in (
            ("GET", "turnlog:chat:x:bytes"),
            ("PEXPIRETIME", "turnlog:chat:x:bytes"),
            ("SMEMBERS", "turnlog:chat:x:set"),
            ("ZRANGE", "turnlog:chat:x:zset", 0, -1, "WITHSCORES"),
            ("LRANGE", "turnlog:mine:list", 0, -1),
            ("XRANGE", "turnlog:mine:stream", "-", "+"),
            ("XPENDING", KEYS.results, "stats"),
            ("XREADGROUP", "GROUP", "stats", "two", "STREAMS", KEYS.results, ">"),
        ):
            assert await client.bus.redis.execute_command(*command) == (
                await redis.execute_command(*command)
            )
        assert not await client.bus.redis.exists("another:program")
    async with serving(other) as client:
        assert (await Tokens(client.bus).grants_of([token.token]))[0].player == "ann"
        assert (await client.send(GAME, "shelved", CREATE)).error.code == "archived"
        assert (await client.send(GAME, "open", **early)).error.code == "not_your_turn"
        await play(client, "open", range(1, 12))
        news = await anext(client.feed(GAME, position))
        assert (news.missed, news.record.version) == (True, 3)


async def test_a_signed_match_is_whole_after_a_restore_a_rebuild_and_an_import(
    stack, served, other, file
):
    keys, resign = {"ann": Signer()}, {"type": "resign"}
    async with stack.client(keys=keys) as client:
        create = CREATE | {"keys": [keys["ann"].public_key, None]}
        (await client.send(GAME, "m", create)).unwrap()
        await play(client, "m", range(3))
    await backup(served.bus, file)
    async with other.client() as client:
        await restore(client.bus, HANDLERS, file)
        await rebuild(client.bus, HANDLERS)
        assert await contents(client) == await contents(served)
    async with serving(other) as client, other.client(keys=keys) as signing:
        assert (await client.send(GAME, "m", resign, player="ann")).error.code == "bad_signature"
        (await signing.send(GAME, "m", resign, player="ann")).unwrap()
        log = await client.export(GAME, "m")
        await client.bus.redis.delete(KEYS.log("m"), KEYS.view("m"))
        await Importer(client.bus).add(log, *HANDLERS)
        assert await client.export(GAME, "m") == log
    assert verify(log, players={"ann": keys["ann"].public_key}).players["ann"].signed == 3


async def test_the_time_until_the_restore_is_not_charged_even_with_workers_running(
    served, other, file
):
    async with serving(other) as client:
        (await client.send(GAME, "any", {"type": "help"})).unwrap()
        await created(served, "timed", clock={"move_seconds": 3})
        await created(served, "waiting", check_in=3)
        await backup(served.bus, file)
        # Where the backup was taken, both run out of time.
        for name in ("timed", "waiting"):
            assert [record async for record in served.follow(GAME, name)][-1].ended

        await restore(client.bus, HANDLERS, file)

        (moved,), joined = await asyncio.gather(
            play(client, "timed", range(1)), client.join(GAME, "waiting", "ann")
        )
        assert moved.ok and joined.ok
        for name in ("timed", "waiting"):
            assert (await client.records(GAME, name))[1].event("time_credited")["ms"] > 2000


async def test_an_interrupted_restore_holds_up_play_and_is_finished_by_running_it_again(
    served, other, file
):
    for n in range(60):
        await resigned(served, f"m{n}", turns=0)
    await backup(served.bus, file)

    def fill_up(done, total):
        if (done, total) == (30, 60):
            other.redis().config_set("maxmemory", 1)

    async with other.client() as client:
        with pytest.raises(Unavailable, match=r"is full.*\n.*Run the same command again"):
            await restore(client.bus, HANDLERS, file, progress=fill_up)
        other.redis().config_set("maxmemory", 0)
        assert await client.bus.redis.get(KEYS.lease) == b"restore"
        assert "restore is unfinished" in (await status(client.bus)).problems[0]
        for other_work in (
            restore(client.bus, HANDLERS, file, 2),
            backup(client.bus, file),
            rebuild(client.bus, HANDLERS),
            archive(client.bus, HANDLERS, file.parent),
            Importer(client.bus).add(await served.export(GAME, "m1"), *HANDLERS),
        ):
            with pytest.raises(Refusal, match="unfinished restore"):
                await other_work

        assert (await restore(client.bus, HANDLERS, file)).problems == []

        assert await contents(client) == await contents(served)
        assert not await client.bus.redis.exists(KEYS.lease)
        with pytest.raises(Refusal, match="holds matches already"):
            await restore(client.bus, HANDLERS, file)


async def test_a_bad_file_is_refused_before_anything_is_written(served, other, file):
    await resigned(served, "done")
    await created(served, "open")
    await backup(served.bus, file)
    whole = file.read_bytes()
    lines = whole.splitlines(keepends=True)
    async with other.client() as client:
        for data, cause in (
            (b"", "not a turnlog backup"),
            ((await served.export(GAME, "done")).dump(), "`turnlog import` loads"),
            (whole.replace(b'"turnlog_backup":1', b'"turnlog_backup":2'), "format 2.*upgrade"),
            (whole.replace(b'"turnlog_backup":1', b'"turnlog_backup":"1"'), "damaged: line 1"),
            (whole.replace(b"\n", b"\r"), "damaged: line 1"),
            (b"".join(lines[:-1]), "cut off"),
            (whole[:-300], "cut off"),
            (whole.replace(b'"bob"', b'"bub"', 1), "checksum"),
            (b"".join(lines[:2] + lines[3:]), "checksum"),
            (b"".join([lines[0], b"\x00\n", *lines[1:]]), "line 2"),
            (whole + whole, "more follows"),
        ):
            file.write_bytes(data)
            with pytest.raises(Unreadable, match=cause):
                await restore(client.bus, HANDLERS, file)
        file.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n\r\n"))
        with pytest.raises(Unreadable, match="install that game"):
            await restore(client.bus, [], file)
        assert await client.bus.redis.dbsize() == 0
        assert (await restore(client.bus, HANDLERS, file)).matches == 2


async def test_a_backup_names_a_damaged_match_and_replaces_only_backups(
    stack, served, file, capsys
):
    await created(served, "good")
    await created(served, "bad")
    await served.bus.redis.copy(KEYS.secret("good"), KEYS.secret("bad"), replace=True)
    for _ in range(2):
        code, out, err = await cli(stack, capsys, "backup", file)
        assert code == 1 and "1 match (1 unfinished)" in out and "bad is damaged" in err
    key = stack.settings.key_path.read_bytes()
    for target in (stack.settings.key_path, file.parent, file.parent / "no" / "folder"):
        assert (await cli(stack, capsys, "backup", target))[0] == 2
    assert stack.settings.key_path.read_bytes() == key


@pytest.mark.slow
async def test_all_of_it_works_on_a_cluster(served, other, file, tmp_path):
    names = [await created(served, f"m{n}") for n in range(8)]
    await asyncio.gather(*(play(served, name, range(TURNS - 1)) for name in names))
    await Tokens(served.bus).issue("ann", operator=False)
    await backup(served.bus, file)
    with (
        Cluster(tmp_path / "cluster", replicas=False) as cluster,
        Stack(tmp_path / "on-cluster", cluster.url) as stack,
    ):
        async with stack.client() as client:
            await restore(client.bus, HANDLERS, file, 4)
        async with serving(stack) as client:
            assert all([(await finish(client, name)).ok for name in names[:6]])
            before = await contents(client, "view:*", "matches:*")
            await client.bus.redis.delete(*before, *await contents(client, "results"))
            report = await rebuild(client.bus, HANDLERS)
            assert (report.views, report.results, report.problems) == (8, 6, [])
            assert await contents(client, "view:*", "matches:*") == before
            assert len((await status(client.bus)).memory) == 3
            assert (await archive(client.bus, HANDLERS, tmp_path)).matches == 6
            await backup(client.bus, file)
    async with other.client() as client:
        report = await restore(client.bus, HANDLERS, file, 1)
        # The token, and its player's id, which no member may take as a name.
        assert (report.matches, report.archived_ids, report.service_keys) == (2, 6, 2)
        assert sorted(await result_ids(client)) == names[:6]
