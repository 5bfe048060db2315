"""events/schemas/ is up to date, and is true of what really travels on the bus."""

import json
import runpy
import uuid
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from tests.support.shared import ROOT
from tests.support.stack import eventually
from turnlog import LocalReferee
from turnlog.bus import DATA, SEAL

SCHEMAS = ROOT / "events" / "schemas"
GAMES = ["carcassonne", "lost_cities", "thebes"]


@cache
def validator(game, message):
    definitions = json.loads((SCHEMAS / f"{game}.schema.json").read_text())["$defs"]
    return Draft202012Validator({"$defs": definitions, "$ref": f"#/$defs/{message}"})


def test_the_schemas_are_not_stale():
    fresh = runpy.run_path(str(SCHEMAS / "generate.py"))["documents"]()
    stored = {path.name: path.read_text() for path in SCHEMAS.glob("*.json")}
    stale = [name for name in {*fresh, *stored} if fresh.get(name) != stored.get(name)]
    assert not stale, "run `make schemas`"


def test_every_reference_in_the_asyncapi_document_leads_somewhere():
    text, references = (SCHEMAS / "asyncapi.json").read_text(), []
    json.loads(text, object_hook=lambda node: references.append(node.get("$ref")))
    for reference in filter(None, references):
        file, _, pointer = reference.partition("#/")
        node = json.loads((SCHEMAS / (file or "asyncapi.json")).read_text())
        for step in pointer.split("/"):
            assert step in node, reference
            node = node[step]
    assert any(references)


@pytest.mark.parametrize("game", GAMES)
async def test_real_traffic_fits(client, game):
    match_id = reply_to = f"schemas-{uuid.uuid4().hex[:8]}"
    partition, redis = await client.bus.partition(game, match_id), client.bus.redis

    async def send(command, player=None):
        id, include = uuid.uuid4().hex, ["view", "legal", "text", "receipt"]
        sent = {"id": id, "match_id": match_id, "reply_to": reply_to, "player": player}
        sent |= {"include": include, "command": command}
        validator(game, "Command").validate(sent)
        await redis.delete(partition.replies(reply_to))
        await redis.xadd(partition.commands, {DATA: json.dumps(sent)})
        [(_, fields)] = await eventually(lambda: redis.xrange(partition.replies(reply_to)))
        validator(game, "Reply").validate(reply := json.loads(fields[DATA]))
        validator(game, "View").validate(json.loads(await redis.get(partition.view(match_id))))
        return reply

    await send({"type": "create", "seats": 2, "clock": {"seconds": 900}, "labels": {"a": "b"}})
    assert not (await send({"type": "resign"}, "eve"))["ok"]
    await send({"type": "join", "entropy": "e"}, "ann")
    player = (await send({"type": "join"}, "bob"))["view"]["to_move"]
    move = (await send({"type": "view"}, player))["legal"][0]
    for step in ((move, player), ({"type": "help"},), ({"type": "resign"}, "bob")):
        assert (await send(*step))["ok"]
    for _, fields in await redis.xrange(partition.log(match_id)):
        validator(game, "Record").validate(json.loads(fields[DATA]))
    validator(game, "Seal").validate(json.loads(fields[SEAL]))


@pytest.mark.parametrize(
    "name", ["carcassonne-surveyors", "lost_cities-six-colours", "thebes-classic"]
)
def test_every_record_of_a_whole_match_fits(name):
    *records, _ = (ROOT / "seeds" / f"{name}.jsonl").read_text().splitlines()
    for record in map(json.loads, records):
        validator(record["game"], "Record").validate(record)


def test_a_tournaments_messages_fit():
    from turnlog_tournaments import HANDLER

    referee = LocalReferee(HANDLER)
    settings, entrants = {"game": "thebes"}, [{"name": "ann"}, {"name": "bob"}]
    create = {"type": "create", "settings": settings, "entrants": entrants}
    for id, command in enumerate((create, {"type": "start"}, {"type": "abort", "reason": "rain"})):
        sent = {"id": str(id), "match_id": "cup", "include": ["view"], "command": command}
        validator("tournaments", "Command").validate(sent)
        reply = json.loads(referee.handle(json.dumps(sent).encode()))
        validator("tournaments", "Reply").validate(reply)
        assert reply["ok"]
    for record in referee.export("cup").records:
        validator("tournaments", "Record").validate(json.loads(record))


@pytest.mark.parametrize(
    "change",
    [
        {"match_id": "a b"},
        {"plyer": "ann"},
        {"command": {"type": "turn", "action": "burn", "card": "R5", "draw": "deck"}},
        {"command": {"type": "create", "options": {"round": 1}}},
    ],
)
def test_what_the_referee_calls_malformed_does_not_fit(change):
    sent = {"id": "1", "match_id": "m1", "command": {"type": "create"}}
    assert validator("lost_cities", "Command").is_valid(sent)
    assert not validator("lost_cities", "Command").is_valid(sent | change)
    reply = json.loads(LocalReferee("lost_cities").handle(json.dumps(sent | change).encode()))
    assert reply["error"]["code"] == "malformed"
