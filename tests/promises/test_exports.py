"""Every release's exports open, replay, verify and import as they did then."""

import json

import msgspec
import pytest

from tests.promises.club import turnlog
from tests.promises.making_exports import audited, shown
from tests.promises.releases import CURRENT, GAMES, holding, lost, unpack, unpack_json
from tests.support.shared import ROOT
from turnlog import Dice, Log, Receipt, Replay, check_receipt, load_game, verify
from turnlog_tournaments import Bundle

EXPECTED = {old: unpack_json(old / "exports.json.gz") for old in holding("exports.json.gz")}


def each(kind):
    cases = [(release, name) for release in EXPECTED for name in EXPECTED[release][kind]]
    ids = [f"{release.name}/{name}" for release, name in cases]
    return pytest.mark.parametrize(("release", "name"), cases, ids=ids)


def exported(release, name):
    return unpack(release / "exports" / f"{name}.jsonl.gz")


def test_each_game_has_goldens_under_each_version_of_its_rules():
    firsts = [
        Log.parse(exported(release, name)).record(1)
        for release in EXPECTED
        for name in EXPECTED[release]["matches"]
    ]
    kept = {(first.game, first.event("match_created")["rules_version"]) for first in firsts}
    assert CURRENT in EXPECTED, "A new version needs `make goldens`."
    assert kept == {(game, version) for game in GAMES for version in load_game(game).rules}


def test_each_command_and_event_is_in_this_releases_goldens():
    def types(schemas, choices):
        names = [choice["$ref"].rpartition("/")[2] for choice in choices["anyOf"]]
        return {schemas[name]["properties"]["type"]["enum"][0] for name in names}

    wanted = set()
    for path in (ROOT / "events" / "schemas").glob("*.schema.json"):
        schemas = json.loads(path.read_bytes())["$defs"]
        record = schemas["Record"]["properties"]
        wanted |= types(schemas, record["command"]) | types(schemas, record["events"]["items"])
    for path in (CURRENT / "exports").iterdir():
        for line in map(json.loads, unpack(path).splitlines()):
            if "events" in line:
                wanted -= {each["type"] for each in (line["command"], *line["events"])}
    assert wanted == set()


@each("matches")
def test_a_match_replays_and_verifies(release, name):
    expected, log = EXPECTED[release], Log.parse(exported(release, name))
    assert lost(expected["matches"][name], shown(log, expected["keys"])) == []
    if receipt := expected["receipts"].get(name):
        assert check_receipt(log, msgspec.convert(receipt, Receipt), expected["keys"]) is None

    game, replay = load_game(log.game), Replay(log)
    for record in map(log.record, range(2, len(replay) + 1)):
        if record.said is not None:
            view = game.typed(replay.view(record.version - 1, record.player))
            assert [game.parse(record.said, view)] == game.typed_moves([record.command])


@each("tournaments")
def test_a_tournament_passes_its_audit_with_the_same_standings(release, name):
    expected, bundle = EXPECTED[release], Bundle.parse(exported(release, name))
    assert lost(expected["tournaments"][name], audited(bundle, expected["keys"])) == []


@pytest.mark.parametrize("release", EXPECTED, ids=lambda release: release.name)
async def test_all_import_and_come_out_again_byte_for_byte(release, stack, tmp_path):
    expected, logs = EXPECTED[release], []
    (folder := tmp_path / "exports").mkdir()
    for name in (*expected["matches"], *expected["tournaments"]):
        (folder / f"{name}.jsonl").write_bytes(data := exported(release, name))
        bundle = Bundle.parse(data) if name in expected["tournaments"] else None
        logs += [bundle.tournament, *bundle.matches] if bundle else [Log.parse(data)]
    await turnlog(stack, "import", folder)
    async with stack.client() as client:
        for log in logs:
            assert await client.export(log.game, log.match_id) == log


@pytest.mark.parametrize("game", GAMES)
def test_a_change_to_the_shuffle_is_caught(game, monkeypatch):
    shuffle = Dice.shuffle
    monkeypatch.setattr(Dice, "shuffle", lambda dice, items: shuffle(dice, items)[::-1])
    assert not verify(Log.parse(exported(CURRENT, f"{game}-classic"))).ok


def test_a_view_may_gain_a_field_but_not_lose_or_change_one():
    then = {"scores": [1, 2], "table": {"deck": 3}}
    assert lost(then, {"scores": [1, 2], "table": {"deck": 3, "more": 0}}) == []
    assert lost(then, {"scores": [1, 3], "table": {}}) == [
        "/scores/1 was 2, and is 3",
        "/table/deck was 3, and is '(absent)'",
    ]
