import itertools
from datetime import date

import pytest
from openskill.models import PlackettLuce

from tests.events.history.support import GAME, PLAYERS, add, pages, result, season
from tests.support.databases import dump
from turnlog import Malformed, Unavailable, Unreadable
from turnlog.history import GameRecord, History, Rulings, Writer, recompute
from turnlog.members import Directory
from turnlog.runtime import Settings

DAY = 86_400_000


async def test_filters_and_pages_agree_with_a_plain_search(database, history):
    results = season(90)
    add(database, *results)
    results.sort(key=lambda each: (each.ended_at, each.match_id, each.game), reverse=True)
    filters = [
        ({"game": "thebes"}, lambda r: r.game == "thebes"),
        ({"player": "a/b c"}, lambda r: "a/b c" in r.players),
        ({"player": "a/b c", "opponent": "Åsa"}, lambda r: {"a/b c", "Åsa"} <= set(r.players)),
        ({"tournament": "cup"}, lambda r: r.match_id.startswith("t.")),
        ({"label": ["club:n", "rated:yes"]}, lambda r: r.labels == {"club": "n", "rated": "yes"}),
        ({"since": 3, "until": 7}, lambda r: 3 <= r.ended_at < 7),
    ]
    for chosen in (c for n in range(3) for c in itertools.combinations(filters, n)):
        question = {key: value for each, _ in chosen for key, value in each.items()}
        wanted = [r.head for r in results if all(holds(r) for _, holds in chosen)]
        found = await pages(history.results, "results", limit=3, **question)
        assert wanted and [each.head for each in found] == wanted, question


async def test_a_date_is_a_whole_day_in_utc(database, history):
    add(
        database,
        *(result(f"m{n}", at) for n, at in enumerate([DAY - 1, DAY, 2 * DAY - 1, 2 * DAY])),
    )
    for since, until in [
        ("1970-01-02", "1970-01-02"),
        (date(1970, 1, 2), date(1970, 1, 2)),
        ("1970-01-02T01:00+01:00", "1970-01-03T00:00Z"),
    ]:
        page = await history.results(since=since, until=until)
        assert [each.match_id for each in page.results] == ["m2", "m1"]


async def test_ratings_are_openskills_however_results_arrive(database, history):
    results, model = season(80), PlackettLuce()
    for at in range(0, 80, 7):
        add(database, *results[at : at + 7])
    wanted, steps = {player: model.rating() for player in PLAYERS}, []
    for each in sorted(results, key=lambda each: (each.ended_at, each.match_id)):
        if each.game == GAME and each.labels["rated"] != "no":
            rated = model.rate([[wanted[p]] for p in each.players], ranks=list(each.ranks))
            wanted |= {p: team[0] for p, team in zip(each.players, rated, strict=True)}
            steps += [(each.match_id, wanted["ann"].ordinal())] * ("ann" in each.players)
    board = await pages(history.leaderboard, "players", game=GAME, limit=4)
    assert {row.player: (row.mu, row.sigma) for row in board} == {
        player: (each.mu, each.sigma) for player, each in wanted.items()
    }
    assert [row.player for row in board] == sorted(wanted, key=lambda p: -wanted[p].ordinal())
    assert board == recompute(results, [])[GAME]
    points = await pages(history.ratings, "ratings", game=GAME, player="ann", limit=4)
    assert [(each.match_id, each.rating) for each in reversed(points)] == steps
    assert [each.provisional for each in reversed(points)][8:10] == [True, False]
    changes = await history.rating_changes(GAME, points[0].match_id)
    assert changes["ann"].change == steps[-1][1] - steps[-2][1]


async def test_a_record_and_head_to_head(database, history):
    add(
        database,
        result("won", 1),
        result("drawn", 2, ranks=[1, 1]),
        result("second", 3, "cy ann bob", [1, 2, 3]),
        result("aborted", 4, ranks=[]),
        result("bot", 5, "ann bot:random", game="thebes"),
    )
    games = (await history.player("ann")).games
    assert games["thebes"] == GameRecord(1, 1, 0, 0, None, True)
    assert games[GAME] == GameRecord(3, 1, 1, 1, games[GAME].rating, True)
    versus = (await history.player("ann", versus="bob")).games
    assert versus == {GAME: GameRecord(3, 2, 1, 0, games[GAME].rating, True)}
    assert (await history.player("nobody")).games == {}


async def test_a_ruling_before_or_after_its_result_comes_to_the_same(settings, database, history):
    results = [result("t.cup.1.1.1", 1, "ann cy"), result("later", 2)]

    def rule(*match_ids):
        with database.writing() as connection:
            Writer(connection).rule(Rulings("cup", GAME, set(match_ids)))
            Writer(connection).rate()

    add(database, *results)
    before = dump(settings)
    rule("t.cup.1.1.1")
    found, after = await history.result(GAME, "t.cup.1.1.1"), dump(settings)
    assert (found.set_aside, found.rated, found.unrated) == (True, False, "set_aside")
    assert (await history.leaderboard(GAME)).players == recompute(results[1:], [])[GAME]
    assert (await history.player("cy")).games == {}
    rule()
    assert dump(settings) == before
    database.prepare(afresh=True)
    rule("t.cup.1.1.1")
    add(database, *results)
    assert dump(settings) == after


async def test_arrivals_leave_no_gap_across_a_rebuild(database, history):
    a, b, c = result("a", 3), result("b", 2), result("c", 1)

    async def after(id):
        return [each.result.match_id for each in await history.arrivals(id)]

    add(database, a, b)
    seen = await history.last_arrival()
    add(database, c)
    assert (await after(None), await after(seen)) == (["a", "b", "c"], ["c"])
    assert (await anext(history.follow(seen))).id == await history.last_arrival()
    for order, wanted in [((b, a, c), ["c"]), ((c, a, b), ["c", "a", "b"])]:
        database.prepare(afresh=True)
        add(database, *order)
        assert await after(seen) == wanted


async def test_names_are_those_of_the_moment(stack, settings, database):
    add(database, result("m", 1))
    stack.settings.database_url = settings.database_url
    async with stack.client() as client, History(client) as history:
        await Directory(client.bus).rename("ann", "Ann Lee")
        assert (await history.results()).results[0].names == ["Ann Lee", "bob"]
        assert (await history.leaderboard(GAME)).players[0].name == "Ann Lee"
        await Directory(client.bus).drop("ann")
        assert (await history.player("ann")).name == "ann"
        stack.server.kill()
        assert (await history.result(GAME, "m")).names == ["ann", "bob"]


async def test_a_bad_question_names_its_fault(history):
    bad = {
        "game": ["", "a b"],
        "player": ["", "a\0", "\udcff", "x" * 129],
        "opponent": ["bob"],
        "tournament": ["a/b"],
        "label": ["club", "a:\udcff", "a:\0", ["a:b"] * 17],
        "since": ["yesterday", "2026", "20260301", "01/02/2026", "2026-13-01", -1, 10**30],
        "limit": [0, 1001],
        "after": ["", "x", "é", "WzFd", "W" * 10_000],
    }
    for field, values in bad.items():
        for value in values:
            with pytest.raises(Malformed, match=field):
                await history.results(**{field: value})
    for question in (history.arrivals("7"), history.leaderboard(GAME, after="WzFd")):
        with pytest.raises(Malformed, match="after"):
            await question


async def test_a_database_that_is_not_made_says_so(settings):
    async with History(settings) as history:
        with pytest.raises(Unavailable, match="no history at"):
            await history.results()


@pytest.mark.parametrize("url", ["mysql://u:hunter2@h/d", "hunter2", "postgresql://u:hunter2@h:x/"])
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(Unreadable, match="TURNLOG_DATABASE_URL") as caught:
        History(Settings(database_url=url))
    assert "hunter2" not in str(caught.value)
