"""The service in a process of its own."""

import pytest

from tests.services.history.support import GAME, ended_log, holding, load, match_ids, play, season
from tests.support.databases import dump
from tests.support.stack import TURNLOG, Stack, eventually
from tests.support.workers import serving
from turnlog import Unavailable
from turnlog.history import History
from turnlog_history import rebuild

_DYING = """
import itertools, os, sys
from sqlalchemy import Engine, event
from turnlog_cli import main
from turnlog_history import streams
streams.BATCH, last, writes = 20, int(sys.argv[1]), itertools.count(1)

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.split()[0] in ("CREATE", "INSERT", "UPDATE", "DELETE") and next(writes) == last:
        os.kill(os.getpid(), 9)

main(["history", "run"])
"""


@pytest.mark.slow
async def test_kills_in_mid_commit_and_two_at_once_leave_the_same_tables(stack, client, history):
    await load(client, *season(300))
    for writes in ([3], [22], [2, 5], [7, 9], [11, 14], [17, 20]):
        dying = [stack.spawn(n, program=(TURNLOG[0], "-c", _DYING)) for n in writes]
        await eventually(lambda dying=dying: all(each.poll() == -9 for each in dying))
    assert 0 < len(await match_ids(history)) < 300
    services = [stack.spawn("history", "run") for _ in range(2)]
    await holding(history, 300)
    survived = dump(stack.settings)
    assert (await rebuild(client.bus)).results == 300
    assert dump(stack.settings) == survived
    assert [each.poll() for each in services] == [None, None]


async def test_the_file_may_be_deleted_or_damaged(tmp_path):
    with Stack(tmp_path) as stack:
        async with stack.client() as client, History(client) as history:
            await load(client, ended_log("a", 1))
            service = stack.spawn("history", "run")
            await holding(history, 1)
            for path in stack.settings.data.glob("history.sqlite*"):
                path.unlink()
            await load(client, ended_log("b", 2))
            await holding(history, 2)
            service.terminate()
            assert service.wait() == 0
        (stack.settings.data / "history.sqlite").write_text("not a database, " * 99)
        assert "`turnlog history rebuild` makes it again" in stack.run("results").stderr
        assert "History has 2 results" in stack.run("history", "rebuild").stdout


@pytest.mark.slow
async def test_play_goes_on_while_postgresql_is_down(postgres, tmp_path):
    with Stack(tmp_path, database_url=postgres.new_database()) as stack:
        service = stack.spawn("history", "run")
        async with serving(stack, GAME) as client, History(client) as history:
            await play(client, "before")
            await holding(history, 1)
            postgres.stop()
            try:
                await play(client, "during")
                with pytest.raises(Unavailable, match="Cannot use the history"):
                    await history.results()
                await eventually(lambda: "history waits" in service.log.read_text())
            finally:
                postgres.start()
            await holding(history, 2)
