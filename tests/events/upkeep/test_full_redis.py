import asyncio
from contextlib import suppress

import pytest

from tests.events.bus.support import CREATE, GAME, TURNS, created, turn
from tests.events.upkeep.support import HANDLERS, cli, finished_log, result_ids
from tests.support.stack import eventually
from turnlog import Unavailable, verify
from turnlog.upkeep import Importer, backup, rebuild


async def play_through(client, match_id, refusals):
    """Sends each move until it is taken, as a patient bot would."""
    for number in range(TURNS):
        player, move = turn(number)
        while True:
            try:
                reply = await client.send(GAME, match_id, move, player=player, id=str(number))
                break
            except Unavailable as error:
                refusals.append(str(error))
                await asyncio.sleep(0.1)
        reply.unwrap()


def used(redis):
    memory = redis.info("memory")
    return memory["used_memory"] - memory["mem_not_counted_for_evict"]


async def test_play_goes_on_once_the_limit_that_it_ran_into_is_raised(stack):
    redis, refusals = stack.redis(), []
    worker = stack.worker(GAME)
    async with stack.client() as client:
        names = [await created(client, f"m{n}") for n in range(40)]
        redis.config_set("maxmemory", used(redis) + 700_000)
        playing = asyncio.gather(*(play_through(client, name, refusals) for name in names))
        await eventually(lambda: "is full" in worker.log.read_text() or playing.done())
        stuck = [len(await client.records(GAME, name)) for name in names]
        assert len(names) < sum(stuck) < len(names) * (1 + TURNS)
        # No match is half written: each view is that of its log's last record.
        assert stuck == [(await client.public_view(GAME, name)).version for name in names]

        redis.config_set("maxmemory", 0)

        await playing
        for name in names:
            verdict = verify(await client.export(GAME, name), [stack.public_key])
            assert (verdict.ok, verdict.records) == (True, 1 + TURNS)
        assert sorted(await result_ids(client)) == sorted(names)
        report = await rebuild(client.bus, HANDLERS)
        assert (report.views, report.list_entries, report.problems) == (0, 0, [])
    assert worker.poll() is None
    assert all("is full" in refusal for refusal in refusals)


async def test_a_full_redis_can_be_inspected_backed_up_and_freed_by_archive(
    stack, served, capsys, tmp_path
):
    redis, importer = stack.redis(), Importer(served.bus)
    await created(served, "open")
    for n in range(80):
        await importer.add(finished_log(f"m{n}"), *HANDLERS)
    redis.script_flush()
    # Each command that is new to Redis would take 25 kB for its histogram.
    redis.config_set("latency-tracking", "no")
    redis.config_set("maxmemory", used(redis) - 600_000)
    with pytest.raises(Unavailable, match="is full"):
        await served.send(GAME, "new", CREATE)
    code, _, err = await cli(stack, capsys, "status")
    assert code == 1 and "is full" in err
    assert (await backup(served.bus, tmp_path / "backup")).matches == 81

    code, out, _ = await cli(stack, capsys, "archive", tmp_path / "old")

    assert code == 0 and "Moved 80 matches" in out

    async def has_room():
        with suppress(Unavailable):
            return (await served.send(GAME, "new", CREATE, id="once")).ok

    await eventually(has_room)
