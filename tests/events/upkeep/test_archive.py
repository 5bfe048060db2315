import time

import pytest

from tests.events.bus.support import CREATE, GAME, created
from tests.events.upkeep.support import (
    HANDLERS,
    KEYS,
    cli,
    contents,
    finished_log,
    resigned,
    result_ids,
    serving,
)
from turnlog import Log, Refusal, Unreadable, verify
from turnlog import tournament_messages as tournament
from turnlog.upkeep import Importer, archive, archiving, rebuild
from turnlog_tournaments import HANDLER


def names_in(folder):
    return sorted(path.name for path in (folder / GAME).iterdir())


async def test_an_archived_match_is_a_file_and_leaves_only_its_id_and_result(
    stack, served, capsys, tmp_path
):
    await resigned(served, "done")
    await served.send(GAME, "done", {"type": "resign"}, player="ann")
    await created(served, "open")
    log, before = await served.export(GAME, "done"), await contents(served)

    code, out, _ = await cli(stack, capsys, "archive", tmp_path / "old")

    assert (code, out) == (0, f"Moved 1 match to {tmp_path / 'old'}.\n")
    assert (tmp_path / "old" / GAME / "done.jsonl").read_bytes() == log.dump()
    assert not await served.bus.redis.keys("*done*")
    assert [each.match_id for each in (await served.matches(GAME, player="ann")).matches] == [
        "open"
    ]
    assert await result_ids(served) == ["done"]
    assert (await served.send(GAME, "done", CREATE)).error.code == "archived"
    assert (await rebuild(served.bus, HANDLERS)).problems == []
    with pytest.raises(Refusal, match="taken by another match"):
        await Importer(served.bus).add(finished_log("done"), *HANDLERS)

    code, out, _ = await cli(stack, capsys, "import", tmp_path / "old")
    assert (code, out) == (0, "Brought lost_cities/done back from the archive.\n")
    assert await contents(served) == before
    assert (await archive(served.bus, HANDLERS, tmp_path / "old")).matches == 1
    assert names_in(tmp_path / "old") == ["done.jsonl"]


async def test_only_what_ended_long_enough_ago_is_moved(stack, served, capsys, tmp_path):
    await resigned(served, "new")
    await Importer(served.bus).add(log := finished_log("old"), *HANDLERS)
    days = int(time.time() - log.record(-1).at / 1000) // 86400
    for age, moved in ((f"{days + 1}d", 0), ("1h", 1)):
        _, out, _ = await cli(stack, capsys, "archive", tmp_path, "--older-than", age)
        assert out.startswith(f"Moved {moved} match")
    assert names_in(tmp_path) == ["old.jsonl"]


async def test_no_file_is_overwritten_and_no_two_names_differ_only_in_case(served, tmp_path):
    for name in ("m1", "M1", "m2"):
        await resigned(served, name)
    (tmp_path / GAME).mkdir()
    (tmp_path / GAME / "m2.jsonl").write_bytes(other := finished_log("m2").dump())

    assert (await archive(served.bus, HANDLERS, tmp_path)).matches == 3

    assert (tmp_path / GAME / "m2.jsonl").read_bytes() == other
    names = names_in(tmp_path)
    assert sorted(map(str.lower, names)) == ["m1.jsonl", "m1~2.jsonl", "m2.jsonl", "m2~2.jsonl"]
    verdicts = [verify(Log.parse((tmp_path / GAME / name).read_bytes())) for name in names]
    assert sorted(each.match_id for each in verdicts if each.ok) == ["M1", "m1", "m2", "m2"]


async def test_nothing_is_deleted_that_was_not_written_and_read_back(served, tmp_path, monkeypatch):
    await resigned(served, "done")
    before = await contents(served)
    (tmp_path / "file").touch()
    with pytest.raises(Unreadable, match="Cannot write"):
        await archive(served.bus, HANDLERS, tmp_path / "file")
    monkeypatch.setattr(archiving, "read_file", lambda path: path.read_bytes()[:-100])
    with pytest.raises(Unreadable, match="does not read back"):
        await archive(served.bus, HANDLERS, tmp_path / "faulty")
    assert await contents(served) == before


async def test_a_match_that_fails_verify_is_named_and_stays(served, tmp_path):
    for name in ("bad", "good"):
        await resigned(served, name)
    redis, key = served.bus.redis, KEYS.log("bad")
    entries = await redis.xrange(key)
    await redis.delete(key)
    for entry_id, fields in entries:
        forged = fields[b"__data__"].replace(b'"turn-1"', b'"turn-9"')
        await redis.xadd(key, fields | {b"__data__": forged}, entry_id)

    report = await archive(served.bus, HANDLERS, tmp_path)

    (problem,) = report.problems
    assert "lost_cities/bad is damaged: it fails `verify` at record 3" in problem
    assert (names_in(tmp_path), await redis.xlen(key)) == (["good.jsonl"], 4)


async def test_a_tournaments_matches_stay_until_it_has_ended(stack, tmp_path):
    handlers = [*HANDLERS, HANDLER]
    async with serving(stack, handlers) as client:
        create = tournament.Create(tournament.Settings(game=GAME))
        (await client.send("tournaments", "cup", create)).unwrap()
        await resigned(client, "t.cup.1.1.1", labels={"tournament": "cup"})
        report = await archive(client.bus, handlers, tmp_path)
        assert (report.matches, report.in_open_tournaments) == (0, 1)
        (await client.send("tournaments", "cup", {"type": "abort", "reason": "rain"})).unwrap()
        report = await archive(client.bus, handlers, tmp_path)
        assert (report.matches, report.problems) == (2, [])


async def test_lost_results_of_archived_matches_are_named_and_can_be_put_back(served, tmp_path):
    await resigned(served, "done")
    log = await served.export(GAME, "done")
    await archive(served.bus, HANDLERS, tmp_path)
    await served.bus.redis.delete(KEYS.results)
    (problem,) = (await rebuild(served.bus, HANDLERS)).problems
    assert "1 archived matches, such as done" in problem
    await Importer(served.bus).add(log, *HANDLERS)
    assert (await rebuild(served.bus, HANDLERS)).results == 1
    assert await result_ids(served) == ["done"]
