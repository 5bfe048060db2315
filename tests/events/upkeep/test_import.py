import asyncio
import json

import pytest

from tests.events.bus.support import GAME, created
from tests.events.support import dealt
from tests.events.upkeep.support import HANDLERS, KEYS, cli, contents, finished_log, result_ids
from tests.support.shared import ROOT, shared_file
from turnlog import Log, Refusal, Replay
from turnlog.log import Signer
from turnlog.upkeep import Importer, rebuild

SEEDS = ROOT / "seeds"


def saved(path, log):
    path.write_bytes(log.dump())
    return path


async def test_an_imported_match_is_served_like_any_other_under_its_own_seal(served):
    log = finished_log()
    assert await Importer(served.bus).add(log, *HANDLERS) == "imported"
    assert await served.export(GAME, "far") == log
    assert await served.view(GAME, "far", "cy", 3) == Replay(log).view(3, "cy")
    assert [m.match_id for m in (await served.matches(GAME, player="di")).matches] == ["far"]
    assert await result_ids(served) == ["far"]
    assert not await served.bus.redis.exists(KEYS.feed)
    before = await contents(served)
    await rebuild(served.bus, HANDLERS)
    assert await contents(served) == before


async def test_the_same_log_imported_by_several_at_once_is_added_once(served):
    log = finished_log()
    outcomes = await asyncio.gather(*(Importer(served.bus).add(log, *HANDLERS) for _ in range(4)))
    assert sorted(outcomes) == ["imported", "present", "present", "present"]
    assert await result_ids(served) == ["far"]


async def test_a_log_that_was_deleted_by_hand_comes_back_without_a_second_result(served):
    await Importer(served.bus).add(finished_log(), *HANDLERS)
    log = await served.export(GAME, "far")
    await served.bus.redis.delete(KEYS.log("far"))
    with pytest.raises(Refusal, match="taken by another match"):
        await Importer(served.bus).add(finished_log(players=("x", "y")), *HANDLERS)
    assert await Importer(served.bus).add(log, *HANDLERS) == "brought_back"
    assert await result_ids(served) == ["far"]


async def test_each_bad_file_is_named_and_the_good_one_is_loaded(stack, served, capsys, tmp_path):
    signer = Signer()
    await created(served, "taken")
    good = finished_log("good", signer=signer)
    changed = finished_log("changed", signer=signer)
    del changed.records[5]
    logs = {
        "taken": finished_log("taken", signer=signer),
        "changed": changed,
        "unsealed": Log(finished_log("unsealed").records),
        "open": dealt().log(),
        "stranger": finished_log("stranger"),
        "good": good,
    }
    files = [saved(tmp_path / name, log) for name, log in logs.items()]

    code, out, err = await cli(stack, capsys, "import", *files, "--key", signer.public_key)

    assert (code, out) == (1, "Imported lost_cities/good.\n1 loaded, 0 here already, 5 refused.\n")
    causes = ["is taken", "6 was dropped", "seal: it is missing", "unfinished", "not one that you"]
    for line, file, cause in zip(err.splitlines(), files, causes, strict=False):
        assert str(file) in line and cause in line
    assert await result_ids(served) == ["good"]
    assert (await cli(stack, capsys, "import", tmp_path / "absent", files[-1]))[0] == 2


async def test_a_match_from_board_game_arena_is_imported_as_96_to_70(stack, capsys):
    file = shared_file("records/native/bga_carcassonne.json")
    code, out, _ = await cli(stack, capsys, "import", file, "--id", "bga", "--json")
    facts = json.loads(out)
    assert (code, facts["scores"], facts["difference"]) == (0, [96, 70], None)
    async with stack.client() as client:
        view = await client.public_view("carcassonne", "bga")
    assert (view.scores, view.imported_from) == ([96, 70], facts["imported_from"])
    assert "here already" in (await cli(stack, capsys, "import", file, "--id", "bga"))[1]


async def test_an_unfinished_save_is_refused_with_a_pointer_to_replay(stack, capsys):
    file = shared_file("records/native/jcloisterzone_5.jcz")
    code, _, err = await cli(stack, capsys, "import", file)
    assert code == 1 and "unfinished" in err and "turnlog replay" in err
    assert not stack.redis().keys("*:log:*")


async def test_the_seeds_load_and_a_tournament_survives_the_archive(stack, capsys, tmp_path):
    bundle = (SEEDS / "tournament.jsonl").read_bytes()
    name = json.loads(bundle.splitlines()[0])["match_id"]
    assert (await cli(stack, capsys, "import", SEEDS))[0] == 0
    assert (await cli(stack, capsys, "archive", tmp_path / "old"))[0] == 0
    assert not stack.redis().keys("*:log:*")
    assert (await cli(stack, capsys, "import", tmp_path / "old"))[0] == 0
    assert "put right nothing" in (await cli(stack, capsys, "rebuild"))[1]
    _, exported, _ = await cli(stack, capsys, "tournament", "export", name)
    assert sorted(exported.encode().splitlines()) == sorted(bundle.splitlines())


async def test_a_bundle_that_lacks_a_match_loads_nothing(stack, capsys, tmp_path):
    lines = (SEEDS / "tournament.jsonl").read_bytes().splitlines(keepends=True)
    last = max(n for n, line in enumerate(lines) if line.endswith(b'"version":1}\n'))
    (tmp_path / "short").write_bytes(b"".join(lines[:last]))
    code, _, err = await cli(stack, capsys, "import", tmp_path / "short")
    assert code == 1 and "the bundle fails" in err
    assert not stack.redis().keys("*:log:*")
