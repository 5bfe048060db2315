"""Archived matches stay open, and the service archives by itself."""

import asyncio
import time
from contextlib import closing

import pytest
from msgspec import UNSET
from playwright.async_api import expect

from tests.events.history.support import pages
from tests.events.upkeep.support import cli
from tests.services.gateway.browser import PHONE, browsing
from tests.services.gateway.support import Site, refusal
from tests.services.history.support import GAME, HANDLER, catch_up, load, play, season
from tests.support.stack import Stack, eventually
from turnlog import Refusal, Unavailable
from turnlog.bus import Archive
from turnlog.history import Database, History, tables
from turnlog.match import match_handler
from turnlog.members import MatchNames
from turnlog.upkeep import archive
from turnlog_gateway.access.limits import Limits
from turnlog_gateway.gateway import Gateway
from turnlog_history import rebuild
from turnlog_tournaments import HANDLER as TOURNAMENT

TABLE = "t.cup.1.1.1"
MATCH = f"/v1/{GAME}/matches/{TABLE}"
PATHS = [
    *(MATCH + each for each in ("", "?version=3", "?version=3&player=ann", "?version=99")),
    *(f"{MATCH}/{each}" for each in ("settings", "story", "verdict", "log", "picture.png")),
    *(f"{MATCH}/{each}" for each in ("picture.svg?version=3", "events", "events?after=2")),
    *(f"/v1/tournaments/cup{each}" for each in ("", "/live", "/log", "/bundle", "/events")),
]
COMMANDS = [
    f"show {GAME}/{TABLE}",
    f"show {GAME}/{TABLE} --at 3 --as ann --json",
    f"replay {GAME}/{TABLE} --html -",
    f"export {GAME}/{TABLE}",
    "show tournaments/cup",
    "list tournaments --past",
    "tournament show cup standings",
    "tournament export cup",
]


async def start_cup(client):
    """Its one match has ended, and it waits to be closed."""
    entrants = [{"name": "Annabel", "player": "ann"}, {"name": "Robert", "player": "bob"}]
    create = {"type": "create", "settings": {"game": GAME, "format": "knockout"}}
    for command in (create | {"entrants": entrants}, {"type": "start"}):
        (await client.send("tournaments", "cup", command)).unwrap()

    async def listed():
        return (await client.matches(GAME, status="lobby")).matches

    await eventually(listed)
    for player in ("ann", "bob"):
        (await client.join(GAME, TABLE, player)).unwrap()
    await play(client, TABLE, create=False)


async def close_cup(client):
    async def closed():
        return (await client.send("tournaments", "cup", {"type": "close"})).ok

    await eventually(closed)


async def archived(client, game=GAME):
    redis, homes = client.bus.redis, await client.bus.known_partitions(game)
    return {each.decode() for home in homes for each in await redis.hkeys(home.archived)}


@pytest.mark.slow
async def test_every_answer_is_the_same_after_archiving(tmp_path, capsys):
    with Stack(tmp_path, partitions=2) as stack:
        stack.worker("tournaments")
        stack.serve(GAME)
        # The second has cached nothing from before.
        sites, data = [Site(stack), Site(stack)], ("--data", stack.settings.data)

        async def answers(site):
            async with site.http() as http:
                found = {path: await http.get(path) for path in PATHS}
            found = {path: (each.status_code, each.content) for path, each in found.items()}
            return found | {c: await cli(stack, capsys, *c.split(), *data) for c in COMMANDS}

        async with stack.client() as client, sites[1].http() as http:
            await play(client, "early")
            await archive(client.bus, [HANDLER], tmp_path / "old")
            await start_cup(client)
            await close_cup(client)
            early = f"/v1/{GAME}/matches/early"
            assert refusal(await http.get(early)) == (410, "archived")
            await catch_up(client)
            assert "history rebuild --archive" in (await http.get(early)).text

            before = await answers(sites[0])
            assert [name for name in before if before[name][0] not in (0, 200)] == [PATHS[3]]
            assert (await archive(client.bus, [HANDLER, TOURNAMENT], tmp_path / "a")).matches == 2
            assert await answers(sites[1]) == before
            assert "turnlog results" in (await cli(stack, capsys, "list"))[2]
            async with browsing(sites[1].url) as browser:
                page = await browser.open("/?player=ann", PHONE)
                await page.get_by_role("link", name="All results of").click()
                await page.locator(f'a[href="/matches/{GAME}/{TABLE}"]').click()
                await expect(page.locator("main")).to_contain_text("Annabel wins")
                page = await browser.open("/", PHONE)
                await page.get_by_role("link", name="All past tournaments").click()
                await page.get_by_role("link", name="Annabel").click()
                await expect(page.locator("main")).to_contain_text("Robert")

            await rebuild(client.bus, tmp_path / "old")
            (file := stack.settings.data / "history.sqlite").rename(tmp_path / "away")
            file.mkdir()
            down = await http.get(early)
            assert refusal(down) == (503, "unavailable") and str(file) not in down.text
            file.rmdir()
            (tmp_path / "away").rename(file)
            assert (await http.get(early)).json()["winners"] == ["ann"]


async def test_ended_tournaments_are_listed_as_redis_listed_them(stack, client, history, tmp_path):
    stack.serve("tournaments", GAME)
    await start_cup(client)
    await close_cup(client)
    for name in "off", "open":
        create = {"type": "create", "settings": {"game": GAME, "title": f"The {name} one"}}
        (await client.send("tournaments", name, create)).unwrap()
    (await client.send("tournaments", "off", {"type": "abort", "reason": "rain"})).unwrap()
    listed = (await client.matches("tournaments", status=["finished", "aborted"])).matches
    await MatchNames(client).fill_in(listed)
    await catch_up(client)
    await archive(client.bus, [TOURNAMENT], tmp_path / "archive")
    await rebuild(client.bus)

    def lines(found):
        fields = "match_id", "status", "title", "created_at", "players", "winners", "names"
        return [[getattr(each, field) for field in fields] for each in found]

    assert lines(await pages(history.tournaments, "matches", limit=1)) == lines(listed)
    assert [each.names for each in listed] == [UNSET, {"ann": "Annabel"}]


async def test_a_replay_may_take_longer_than_a_read_from_redis(stack, client, tmp_path):
    await load(client, *season(1))
    await catch_up(client)
    await archive(client.bus, [HANDLER], tmp_path / "archive")
    gateway = Gateway(stack.settings, Limits(read_seconds=1))
    try:
        busy = asyncio.create_task(gateway.quick_jobs.run(time.sleep, 1.5))
        view = await gateway.read(gateway.client.public_view(GAME, "m0"))
        assert view.status == "finished" and busy.done()
        with pytest.raises(Unavailable, match="Redis does not answer"):
            await gateway.read(asyncio.Event().wait())
    finally:
        await gateway.close()


async def test_only_the_very_log_that_history_holds_is_archived_or_read(client, history, tmp_path):
    logs = season(60)
    await load(client, *logs[:30])
    await catch_up(client)
    await load(client, *logs[30:])
    with closing(Database(client.bus.settings)) as database, database.writing() as connection:
        connection.execute(tables.logs.update().filter_by(match_id="m0").values(head="another"))

    await archive(client.bus, [HANDLER], tmp_path / "archive", copied=history.copied)

    assert await archived(client) == {log.match_id for log in logs[1:30]}
    client.archive = Archive(lambda: history, match_handler)
    assert await client.export(GAME, "m1") == logs[1]
    await client.bus.redis.hset((await client.bus.partition(GAME, "m2")).archived, "m2", "another")
    with pytest.raises(Refusal, match="history has no copy"):
        await client.export(GAME, "m2")


@pytest.mark.slow
async def test_two_services_archive_what_is_due_through_a_kill(tmp_path):
    with Stack(tmp_path, partitions=2) as stack:
        stack.worker("tournaments")
        stack.serve(GAME)
        async with stack.client() as client:
            await start_cup(client)
            await play(client, "open", loser=None)
            await load(client, *(logs := season(200)))
            old = {log.match_id for log in logs}

            async def has(wanted):
                return wanted <= await archived(client)

            first, second = (stack.spawn("history", "run", "--archive-after", "30s") for _ in "12")
            await eventually(lambda: archived(client))
            first.kill()
            await eventually(lambda: has(old))
            await play(client, "recent")
            second.kill()
            assert await archived(client) == old

            stack.spawn("history", "run", env={"TURNLOG_ARCHIVE_AFTER": "1s"})
            await eventually(lambda: has({"recent"}))
            assert await archived(client) == old | {"recent"}
            await close_cup(client)
            await eventually(lambda: has({TABLE}))
            await eventually(lambda: archived(client, "tournaments"))

        anew = stack.settings.model_copy(update={"database_url": f"sqlite:///{tmp_path}/new"})
        done = await asyncio.to_thread(
            stack.run, "history", "rebuild", "--database-url", anew.database_url
        )
        assert done.returncode == 0 and "Read 203 logs" in done.stdout, done
        async with History(anew) as new, History(stack.settings) as kept:
            assert await new.leaderboard(GAME) == await kept.leaderboard(GAME)
