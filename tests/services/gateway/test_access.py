import asyncio
import json
import re
from io import BytesIO
from itertools import product
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.services.gateway.support import bearer, issue, listening, play, refusal, start, unique
from turnlog_gateway.access.tokens import Tokens

CARDS = [colour + rank for colour in "YBWGR" for rank in [*map(str, range(2, 11)), "I", "I", "I"]]
EVERYTHING = ["view", "legal", "text"]


async def answer(http, method, url, headers, query, body):
    """A response's status and body. Of a stream: all that it has to tell so far."""
    async with http.stream(method, url, headers=headers, params=query, json=body) as response:
        if response.headers.get("content-type") != "text/event-stream":
            return response.status_code, await response.aread()
        told = b""
        async for chunk in response.aiter_bytes():
            told += chunk
            if b"id: " in told:
                break
        return response.status_code, told


async def test_no_route_shows_a_hand_to_anyone_but_its_player_and_the_operator(http, client):
    """Two matches differ only in Ann's hand, so whatever tells them apart gives it away."""
    ann, bob = unique("ann"), unique("bob")
    swapped = [CARDS[-1], *CARDS[1:-1], CARDS[0]]
    twins = [
        (await start(client, ann, bob, options={"rounds": 1}, deal={"decks": [deck]}))[0]
        for deck in (CARDS, swapped)
    ]
    own, revoked = await issue(client, ann), await issue(client, ann)
    await Tokens(client.bus).revoke(revoked.id)
    callers = {
        # First, so that whatever is cached for them is there to be leaked.
        "own": bearer(own),
        "operator": bearer(await issue(client)),
        "missing": {},
        "wrong": {"authorization": f"Bearer tl_{own.id}_{'0' * 48}"},
        "revoked": bearer(revoked),
        "opponent": bearer(await issue(client, bob)),
        "stranger": bearer(await issue(client, ann.upper())),
    }
    look = {"type": "view"}
    bodies = {
        "commands": {"command": look, "include": EVERYTHING},
        "moves": {"move": look, "include": EVERYTHING},
        "join": {"include": EVERYTHING},
    }
    paths = (await http.get("/openapi.json")).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path.startswith("/v1")]
    revealing = {caller: set() for caller in callers}
    for (method, path), caller, named in product(routes, callers, ({}, {"player": ann})):
        leaf = path.rpartition("/")[2]
        body = (
            bodies.get(leaf, {"unknown": 1}) | named | {"id": "same"} if method == "post" else None
        )
        if "{match_id}" not in path:
            url = path.format(game="lost_cities", token_id="0" * 12, player=ann)
            status, text = await answer(http, method, url, callers[caller], named, body)
            assert status < 500 and b'"hand"' not in text and b'"legal"' not in text
            continue
        seen = []
        for twin in twins:
            url = path.format(game="lost_cities", match_id=twin)
            status, text = await answer(http, method, url, callers[caller], named, body)
            assert status < 500
            seen.append(marks(leaf, status, text, twin))
        if seen[0] != seen[1]:
            revealing[caller].add(leaf)
    private = {"{match_id}", "legal", "scene", "picture.svg", "picture.png", *bodies}
    assert revealing == {caller: set() for caller in callers} | {
        "own": private,
        "operator": private,
    }


def marks(leaf, status, text, match_id):
    """What is left of an answer without the ids, times and hashes that differ anyway."""
    if leaf == "picture.png" and status == 200:
        image = Image.open(BytesIO(text))
        return image.crop((0, 48, *image.size)).tobytes()
    return re.sub(rb"[0-9a-f-]{36,}|\d{13}", b"", text.replace(match_id.encode(), b""))


async def test_a_token_without_its_scheme_is_refused_and_not_taken_for_the_public(http, client):
    _, path = await start(client, "ann", "bob")
    token = (await issue(client, "ann")).token
    response = await http.get(path, headers={"authorization": token})
    assert refusal(response) == (401, "unauthorized") and "Bearer" in response.text
    assert (await http.get(path, headers={"authorization": "Basic abc"})).status_code == 200


async def test_anyone_sees_the_hands_once_the_match_is_over(http, client):
    match_id, path = await start(client, "ann", "bob")
    hand = (await client.view("lost_cities", match_id, "ann")).hand
    await play(client, match_id, 2)
    query = {"player": "ann", "version": 1}
    assert refusal(await http.get(path, params=query)) == (401, "unauthorized")
    assert (await http.get(f"{path}/story")).json()["hands"] is False
    await client.send("lost_cities", match_id, {"type": "resign"}, player="bob")
    assert (await http.get(path, params=query)).json()["hand"] == hand
    assert (await http.get(f"{path}/story")).json()["hands"] is True


@pytest.mark.parametrize(
    "body",
    [
        {"command": {"type": "abort"}},
        {"command": {"type": "abort"}, "player": None},
        {"command": {"type": "abort"}, "player": ""},
        {"command": {"type": "forfeit", "who": "bob"}},
        {"command": {"type": "timeout"}},
        {"command": {"type": "resign"}, "player": "bob"},
        {"command": {"type": "resign", "player": "bob"}},
    ],
    ids=json.dumps,
)
async def test_a_player_acts_neither_as_the_operator_nor_as_another(http, client, body):
    _, path = await start(client, "ann", "bob")
    ann = bearer(await issue(client, "ann"))
    response = await http.post(f"{path}/commands?player=bob", headers=ann, json=body)
    assert response.status_code in (400, 403)
    assert refusal(await http.post(f"{path}/commands", json=body)) == (401, "unauthorized")
    assert (await http.get(path)).json()["version"] == 1


async def test_only_the_operator_deals_seats_others_and_runs_tournaments(http, client):
    ann, operator = bearer(await issue(client, "ann")), bearer(await issue(client))
    cup = {"command": {"type": "create", "settings": {"game": "thebes"}}}
    for url, body in (
        ("/v1/lost_cities/matches", {"players": ["ann", "bob"]}),
        ("/v1/lost_cities/matches", {"options": {"rounds": 1}, "deal": {"decks": [CARDS]}}),
        ("/v1/lost_cities/matches", {"match_id": unique("t.cup")}),
        (f"/v1/tournaments/{unique('cup')}/commands", cup),
        ("/v1/tokens", {"operator": True}),
    ):
        assert refusal(await http.post(url, headers=ann, json=body)) == (403, "forbidden")
        assert (await http.post(url, headers=operator, json=body)).is_success


async def test_a_callers_reply_to_is_not_used(http, client):
    match_id, path = await start(client, "ann", "bob")
    look = {"command": {"type": "view"}, "reply_to": "theirs"}
    reply = await http.post(
        f"{path}/commands", headers=bearer(await issue(client, "ann")), json=look
    )
    assert len(reply.json()["view"]["hand"]) == 8
    partition = await client.bus.partition("lost_cities", match_id)
    assert not await client.bus.redis.exists(partition.replies("theirs"))


async def test_the_operator_issues_and_revokes_tokens_that_redis_holds_only_hashed(http, client):
    operator = bearer(await issue(client))
    for unclear in ({}, {"player": None}, {"player": "ann", "operator": True}, {"player": ""}):
        assert (await http.post("/v1/tokens", headers=operator, json=unclear)).status_code == 400
    made = (await http.post("/v1/tokens", headers=operator, json={"player": "ann"})).json()
    ann, secret = {"authorization": f"Bearer {made['token']}"}, made["token"][-48:]
    assert (await http.get("/v1/me", headers=ann)).json()["player"] == "ann"
    listed = (await http.get("/v1/tokens", headers=operator)).text
    stored = repr(await client.bus.redis.hgetall("turnlog:gateway:tokens"))
    assert made["id"] in listed and made["id"] in stored and secret not in listed + stored

    url = f"/v1/tokens/{made['id']}"
    assert refusal(await http.get("/v1/tokens", headers=ann)) == (403, "forbidden")
    assert refusal(await http.delete(url, headers=ann)) == (403, "forbidden")
    assert (await http.delete(url, headers=operator)).status_code == 200
    assert refusal(await http.get("/v1/me", headers=ann)) == (401, "unauthorized")
    assert refusal(await http.delete(url, headers=operator)) == (404, "unknown_token")


async def test_a_token_in_constant_use_is_refused_as_soon_as_its_revoking_returns(http, client):
    ann = await issue(client, "ann")

    async def status():
        return (await http.get("/v1/me", headers=bearer(ann))).status_code

    async def use():
        while await status() == 200:
            pass

    assert await status() == 200
    using = asyncio.create_task(use())
    await Tokens(client.bus).revoke(ann.id)
    assert await status() == 401
    await using


async def test_a_token_revoked_on_the_command_line_loses_its_streams(site, http, client):
    name = unique("ann")
    made = site.stack.run("token", "new", name, "--url", "https://games.example/", "--json")
    made = json.loads(made.stdout)
    assert made["link"] == f"https://games.example/#token={made['token']}"
    doomed, kept = SimpleNamespace(**made), await issue(client, name)
    _, path = await start(client, "bob", "eve")
    async with (
        listening(http, "/v1/turns", doomed) as turns,
        listening(http, f"{path}/events", doomed, "1") as records,
        listening(http, "/v1/turns", kept) as others,
    ):
        assert name in site.stack.run("token", "revoke", made["id"]).stdout
        assert await turns.next() is None and await records.next() is None
        await start(client, name, "bob")
        assert (await others.next()).name == "turn"
    listed = site.stack.run("token", "list").stdout
    assert kept.id in listed and made["id"] not in listed
