import asyncio
import json
from contextlib import asynccontextmanager

import turnlog_bots
from tests.events.bus.support import GAME
from tests.events.upkeep.support import HANDLERS, cli, serving
from turnlog.upkeep import backing_up, backup, rebuild, restore
from turnlog_tournaments import HANDLER, Bundle, audit

BOTH = [*HANDLERS, HANDLER]


@asynccontextmanager
async def conducting(stack):
    stop = asyncio.Event()
    async with serving(stack, [GAME, "tournaments"]) as client:
        work = asyncio.create_task(turnlog_bots.serve(client, [GAME], stop))
        try:
            yield client
        finally:
            stop.set()
            await work


async def test_a_tournament_that_is_played_out_during_a_backup_finishes_from_the_copy(
    stack, other, tmp_path, capsys, monkeypatch
):
    file, read = tmp_path / "backup", backing_up.read_matches
    cup = ("cup", "--game", GAME, "--bots", "4:random", "--rounds", 3, "--auto-close", "--start")
    short = ("--option", "rounds=1", "--option", "turn_limit=4")

    async with conducting(stack) as client:

        async def read_then_wait_for_the_end(*args):
            found = await read(*args)
            assert [record async for record in client.follow("tournaments", "cup")][-1].ended
            return found

        monkeypatch.setattr(backing_up, "read_matches", read_then_wait_for_the_end)
        assert (await cli(stack, capsys, "tournament", "create", *cup, *short))[0] == 0
        await anext(client.results(GAME))
        report = await backup(client.bus, file)
    copied = [line for line in map(json.loads, file.read_bytes().splitlines()) if "records" in line]
    assert (copied[0]["game"], report.matches, report.unfinished) == ("tournaments", 7, 1)

    async with other.client() as client:
        await restore(client.bus, BOTH, file, 2)
    async with conducting(other) as client:
        assert [record async for record in client.follow("tournaments", "cup")][-1].ended
        report = await rebuild(client.bus, BOTH)
        assert (report.matches, report.views, report.list_entries, report.results) == (7, 0, 0, 0)
    bundle = Bundle.parse((await cli(other, capsys, "tournament", "export", "cup"))[1].encode())
    found = audit(bundle, [stack.public_key, other.public_key])
    assert (found.problems, found.matches) == ([], 6)
