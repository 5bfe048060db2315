import asyncio
import json

from tests.events.bus.support import GAME, TURNS, created, play
from tests.events.upkeep.support import HANDLERS, KEYS, contents, resigned, result_ids
from turnlog.upkeep import rebuild
from turnlog.upkeep.change import Change, commit


async def some_matches(client):
    await resigned(client, "done")
    await created(client, "timed", clock={"seconds": 900})
    await play(client, "timed", range(3))
    (await client.send(GAME, "open", {"type": "create", "seats": 2})).unwrap()
    (await client.join(GAME, "open", "zoë: 1/2")).unwrap()


def mended(report):
    return report.views, report.list_entries, report.deadlines, report.results


async def test_lost_wrong_and_stale_read_models_are_put_right(served):
    await some_matches(served)
    redis, before = served.bus.redis, await contents(served)
    assert mended(await rebuild(served.bus, HANDLERS)) == (0, 0, 0, 0)

    await redis.delete(KEYS.view("done"), KEYS.matches("lobby", "zoë: 1/2"))
    await redis.set(KEYS.view("timed"), "{}")
    await redis.set(KEYS.view("ghost"), before[KEYS.view("done")])
    await redis.set(KEYS.matches("finished", "ann"), "not a sorted set")
    await redis.zadd(KEYS.matches("playing"), {"done": 1, "ghost": 2, "timed": 3})
    await redis.zadd(KEYS.matches("finished", "eve"), {"done": 1})
    await redis.zadd(KEYS.deadlines, {"done": 2**45, "ghost": 2**45})
    await redis.zrem(KEYS.deadlines, "timed")
    report = await rebuild(served.bus, HANDLERS)

    assert await contents(served) == before
    assert (report.matches, mended(report), report.problems) == (3, (3, 6, 3, 0), [])


async def test_a_long_list_loses_its_stale_members_too(served):
    await some_matches(served)
    before = await contents(served)
    await served.bus.redis.zadd(KEYS.matches("finished"), {f"g{n}": n for n in range(700)})
    assert (await rebuild(served.bus, HANDLERS)).list_entries == 700
    assert await contents(served) == before


async def test_lost_results_come_back_behind_a_consumer_that_has_seen_them(served):
    redis = served.bus.redis
    for name in "abc":
        await resigned(served, name)
    seen = (await redis.xrevrange(KEYS.results, count=1))[0][0]
    await redis.set(KEYS.results, "overwritten")
    await resigned(served, "d")
    await resigned(served, "e")
    await redis.xgroup_create(KEYS.results, "stats", "0")
    ((_, [(held, _)]),) = await redis.xreadgroup("stats", "one", {KEYS.results: ">"}, count=1)

    reports = await asyncio.gather(*(rebuild(served.bus, HANDLERS) for _ in range(3)))

    assert sum(report.results for report in reports) == 3
    assert await result_ids(served) == list("abcde")
    assert len(await redis.xrange(KEYS.results, b"(" + seen)) == 2
    (group,) = await redis.xinfo_groups(KEYS.results)
    assert (group["last-delivered-id"], group["pending"]) == (held, 1)
    assert await redis.pttl(KEYS.results) == -1
    assert not await redis.keys("*draft*")


async def test_a_damaged_match_is_named_and_the_rest_are_rebuilt(stack, served):
    await some_matches(served)
    redis = served.bus.redis
    for name in ("cut", "typed", "gone", "unkept"):
        await created(served, name)
        await play(served, name, range(2))
    await redis.xdel(KEYS.log("cut"), "2-0")
    await redis.set(KEYS.log("typed"), "x")
    await redis.delete(KEYS.log("gone"), KEYS.secret("unkept"), KEYS.view("done"))

    done = await asyncio.to_thread(stack.run, "rebuild", "--json")

    report = json.loads(done.stdout)
    assert (done.returncode, report["views"]) == (1, 1)
    assert sorted(problem.split("lost_cities/")[1] for problem in report["problems"]) == [
        "cut is damaged: records were added to its log or taken from it.",
        "gone is damaged: its log is missing.",
        "typed is damaged: its log is not a stream.",
        "unkept is damaged: its secret is missing or unreadable.",
    ]
    assert (await served.public_view(GAME, "done")).status == "finished"


async def test_rebuilding_during_play_changes_nothing_and_doubles_no_result(served):
    names = [await created(served, f"m{n}", clock={"seconds": 900}) for n in range(12)]
    playing = asyncio.gather(*(play(served, name) for name in names))
    reports = []
    while not playing.done():
        reports.append(await rebuild(served.bus, HANDLERS))
    await playing
    assert {(mended(report), tuple(report.problems)) for report in reports} == {((0,) * 4, ())}
    assert sorted(await result_ids(served)) == sorted(names)
    assert (await served.public_view(GAME, "m0")).version == 1 + TURNS


async def test_a_change_is_not_made_once_the_log_has_grown(served):
    await created(served, "m")
    await play(served, "m", range(1))
    changes = [Change(KEYS, "m", length) for length in (0, 1, 2)]
    for number, change in enumerate(changes):
        change.write("SET", KEYS.view(f"mark-{number}"), "written")
    assert await commit(served.bus, changes) == [False, False, True]
    assert await served.bus.redis.keys("*mark-*") == [KEYS.view("mark-2").encode()]
