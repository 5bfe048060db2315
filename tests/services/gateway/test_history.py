"""History over HTTP, and CORS."""

import asyncio
from argparse import Namespace
from contextlib import aclosing, closing
from urllib.parse import quote

import pytest

from tests.events.history.support import GAME, add, result
from tests.services.gateway.support import Site, listening, play, refusal, start
from tests.support.databases import DATABASES, new_database, postgres  # noqa: F401
from tests.support.stack import Stack, eventually
from turnlog import Unreadable
from turnlog.history import Database, History
from turnlog.runtime import Settings, Warnings
from turnlog_cli.adapters.origins import origins_from
from turnlog_gateway.access.turns import Turns
from turnlog_gateway.gateway import logger
from turnlog_gateway.streams.results import BEFORE_ALL, ResultRelay

CLUB = "https://club.example"
DAY = 86_400_000
ODD_IDS = ["a/b", "a//b/", "/a", "/", "50%2F?#", "Åsa ", "events", "..", "."]


@pytest.fixture(scope="module", params=DATABASES)
def site(request, tmp_path_factory):
    """The tests write its history themselves."""
    folder = tmp_path_factory.mktemp("history")
    with Stack(folder, database_url=new_database(request, folder)) as stack:
        stack.serve(GAME)
        yield Site(stack, "--allow-origin", "HTTPS://Club.example:443/")


@pytest.fixture
def database(site):
    with closing(Database(site.stack.settings)) as database:
        database.prepare(afresh=True)
        yield database


async def test_results_are_filtered_and_paged_and_give_ratings_and_records(http, database):
    add(
        database,
        result("a", 1 * DAY, season="1", club="n"),
        result("b", 2 * DAY, "ann cy", season="1"),
        result("t.cup.1.1.1", 3 * DAY, "bob ann"),
        result("d", 4 * DAY, game="thebes"),
    )

    async def read(path):
        return (await http.get(f"/v1/{path}")).raise_for_status().json()

    async def found(query):
        return [each["match_id"] for each in (await read(f"results?{query}"))["results"]]

    assert await found("") == ["d", "t.cup.1.1.1", "b", "a"]
    assert await found(f"game={GAME}&player=bob&opponent=ann") == ["t.cup.1.1.1", "a"]
    assert await found("tournament=cup") == ["t.cup.1.1.1"]
    assert await found("label=season:1&label=club:n") == ["a"]
    assert await found("since=1970-01-03&until=1970-01-04") == ["t.cup.1.1.1", "b"]
    assert await found(f"after={(await read('results?limit=3'))['next']}") == ["a"]

    top = await read(f"{GAME}/leaderboard?limit=2")
    rest = await read(f"{GAME}/leaderboard?after={top['next']}")
    board = {each["player"]: each for each in top["players"] + rest["players"]}
    assert [each["rank"] for each in board.values()] == [1, 2, 3] and rest["next"] is None
    points = (await read(f"{GAME}/ratings?player=ann"))["ratings"]
    assert [each["match_id"] for each in points] == ["t.cup.1.1.1", "b", "a"]
    assert points[0]["rating"] == board["ann"]["rating"]
    for query, counts in ("", [3, 2, 1]), ("?versus=bob", [2, 1, 1]):
        record = (await read(f"players/ann{query}"))["games"][GAME]
        assert [record[key] for key in ("played", "won", "lost")] == counts


async def test_a_players_id_may_hold_any_text(http, database):
    add(database, *(result(f"m{n}", n, [each, "bob"]) for n, each in enumerate(ODD_IDS)))
    paths = {f"/v1/players?player={quote(each)}": each for each in ODD_IDS}
    paths |= {f"/v1/players/{quote(each, safe='')}": each for each in ODD_IDS[:-2]}
    for path, player in (paths | {"/v1/players/a/b": "a/b"}).items():
        record = (await http.get(path)).json()
        assert (record["player"], record["games"][GAME]["played"]) == (player, 1)


async def test_a_bad_question_is_refused_with_its_cause(http, database):
    causes = {
        "results?since=yesterday": "`since` must be a date",
        "results?label=season": "NAME:VALUE",
        "results?opponent=bob": "needs a `player`",
        "results?after=x": "`next` of an earlier page",
        "results?limit=1001": "`limit`",
        "results?playr=ann": "no query parameter `playr`",
        "results?game=chess": "chess",
        "results/events?after=1%0Adata:x": "the id of a result",
        "results/tournaments?after=x": "`next` of an earlier page",
        "chess/leaderboard": "chess",
        f"{GAME}/leaderboard?after=%C3%A9": "`next` of an earlier page",
        f"{GAME}/ratings": "player",
        "players": "`player` is empty",
        "players/%FF": "UTF-8",
        "players/a%00": "control character",
        "players/ann?versus=ann": "themselves",
    }
    for path, cause in causes.items():
        answer = await http.get(f"/v1/{path}")
        assert answer.status_code == (404 if cause == "chess" else 400), path
        assert cause in answer.json()["error"]["message"], path


async def test_a_stream_has_every_result_from_the_first_from_an_id_or_from_now(http, database):
    async def take(events, count):
        return [await events.next() for _ in range(count)]

    add(database, *(result(f"m{n}", 500 - n) for n in range(250)))
    async with listening(http, "/v1/results/events") as whole:
        seen = await take(whole, 250)
        async with (
            listening(http, "/v1/results/events?after=now") as fresh,
            listening(http, "/v1/results/events?after=now", last_id=seen[247].id) as resumed,
        ):
            assert await fresh.bookmark() == seen[-1].id
            add(database, result("m250", 1))
            seen += await take(whole, 1)
            assert [each.data["match_id"] for each in seen] == [f"m{n}" for n in range(251)]
            assert (await take(resumed, 3), await take(fresh, 1)) == (seen[248:], seen[250:])


async def test_without_the_database_history_says_so_play_goes_on_and_streams_wait(
    request, site, http, client, database
):
    server = None if database.file else request.getfixturevalue("postgres")
    add(database, result("before", 1))
    async with listening(http, "/v1/results/events") as events:
        await events.next()
        if server:
            server.stop()
        for file in site.stack.folder.glob("history.sqlite*"):
            file.unlink()
        for path in "results", "results/events", f"{GAME}/leaderboard", "players/ann":
            answer = await http.get(f"/v1/{path}")
            assert refusal(answer) == (503, "unavailable")
            assert "database is down" in answer.text and "history at" not in answer.text
        assert database.shown.rpartition("/")[2] in site.output
        match_id, path = await start(client, "ann", "bob")
        await play(client, match_id)
        assert (await http.get(path)).json()["version"] == 2

        if server:
            server.start()
        else:
            database.prepare()
            add(database, result("before", 1))
        add(database, result("after", 2))
        assert (await events.next()).data["match_id"] == "after"


async def test_many_followers_share_their_reads(tmp_path):
    class Counted(History):
        reads = 0

        async def arrivals(self, *given, **named):
            self.reads += 1
            return await super().arrivals(*given, **named)

    async def follow(caller):
        async with aclosing(relay.follow(BEFORE_ALL, lambda: turns.turn(caller))) as chunks:
            async for chunk in chunks:
                heard.append(chunk)

    settings, turns, heard = Settings(data=tmp_path), Turns(), []
    with closing(Database(settings)) as database:
        database.prepare()
        async with Counted(settings) as history:
            relay = ResultRelay(history, Warnings(logger, "The test"))
            followers = asyncio.gather(*(follow(f"caller{n % 50}") for n in range(1000)))
            for count in 1, 2:
                add(database, result(f"m{count}", count))
                await eventually(lambda count=count: len(heard) == 1000 * count)
            followers.cancel()
            await asyncio.gather(followers, return_exceptions=True)
            await relay.close()
    assert len(set(heard)) == 2 and history.reads < 30


async def test_cors_is_for_exactly_the_origin_named(http, database):
    def cors(answer):
        return {k: v for k, v in answer.headers.items() if k.startswith("access-control-")}

    for path in "/v1/results", "/v1/games", "/v1/nowhere", "/v1/me":
        answer = await http.get(path, headers={"origin": CLUB})
        assert cors(answer).keys() == {
            "access-control-allow-origin",
            "access-control-expose-headers",
        }
        assert answer.headers["access-control-allow-origin"] == CLUB
        gzipped = path == "/v1/games"
        assert answer.headers["vary"] == "Origin" + ", Accept-Encoding" * gzipped
    for origin in "http://club.example", f"{CLUB}:8443", f"{CLUB}.org", "null", "":
        for method in "GET", "OPTIONS":
            answer = await http.request(method, "/v1/results", headers={"origin": origin})
            assert (cors(answer), answer.headers["vary"]) == ({}, "Origin")


def test_origins_come_from_the_flags_or_else_the_variable_and_are_checked(monkeypatch):
    monkeypatch.setenv("TURNLOG_ALLOW_ORIGIN", f"{CLUB}/, http://localhost:80 http://[::1]:81")
    inherited = [CLUB, "http://localhost", "http://[::1]:81"]
    assert origins_from(Namespace(allow_origin=[])) == inherited
    assert origins_from(Namespace(allow_origin=[f"{CLUB}:80"])) == [f"{CLUB}:80"]
    bad = ["*", "null", "", "club.example", "https://*.example", "https://å.example"]
    for text in bad + [CLUB + rest for rest in ("/news", ":65536", "; img-src *", "\n")]:
        with pytest.raises(Unreadable, match="is not an origin"):
            origins_from(Namespace(allow_origin=[text]))
