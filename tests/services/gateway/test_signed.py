"""Signed and relayed commands over HTTP."""

import msgspec

from tests.services.gateway.support import bearer, issue, refusal, start, unique
from turnlog.log import Signer

GAME, KEY = "carcassonne", Signer()


def signing(match_id, head, command):
    return {"signed": msgspec.to_builtins(KEY.sign(GAME, match_id, "ann", head, command))}


async def test_a_seat_with_a_key_is_played_by_its_signature_alone(http, client):
    ann, operator = bearer(await issue(client, "ann")), bearer(await issue(client))
    match_id = unique("m")
    path = f"/v1/{GAME}/matches/{match_id}"
    fields = {"players": ["ann"], "seats": 2, "keys": [KEY.public_key]}
    body = fields | {"match_id": match_id} | signing(match_id, None, {"type": "create"} | fields)
    assert (await http.post(f"/v1/{GAME}/matches", headers=ann, json=body)).status_code == 201
    (await http.post(f"{path}/join", headers=operator, json={"player": "bob"})).raise_for_status()

    legal = (await http.get(f"{path}/legal", headers=ann)).json()
    move = {"move": legal["legal"][0], "expect_version": legal["version"], "player": "ann"}
    for headers in (ann, operator):
        answer = await http.post(f"{path}/moves", headers=headers, json=move)
        assert refusal(answer) == (403, "bad_signature")
    move |= signing(match_id, legal["head"], move["move"])
    (await http.post(f"{path}/moves", headers=ann, json=move)).raise_for_status()
    records = await client.records(GAME, match_id)
    assert [(bool(each.signed), each.via) for each in records] == [
        (True, None),
        (False, "operator"),
        (True, None),
    ]


async def test_no_caller_can_set_via(http, client):
    _, path = await start(client, "ann", "bob")
    for token in (await issue(client, "ann"), await issue(client)):
        for via in ("operator", None):
            body = {"command": {"type": "resign"}, "player": "ann", "via": via}
            answer = await http.post(f"{path}/commands", headers=bearer(token), json=body)
            assert refusal(answer) == (400, "malformed")


async def test_the_server_lists_its_keys(site, http):
    assert (await http.get("/v1/keys")).json() == {"keys": [site.stack.public_key]}


async def test_a_rematch_keeps_each_players_key_and_says_when_it_was_relayed(http, client):
    ann, operator = bearer(await issue(client, "ann")), bearer(await issue(client))
    old, path = await start(client, "ann", "bob", game=GAME, keys=[KEY.public_key, None])
    (await client.send(GAME, old, {"type": "forfeit", "who": "ann"})).unwrap()
    answer = await http.post(f"{path}/rematch", headers=ann, json={})
    assert refusal(answer) == (403, "bad_signature") and "`create: false`" in answer.text
    view = (await http.post(f"{path}/rematch", headers=operator, json={"player": "bob"})).json()
    assert (view["keys"], view["awaiting"]) == ([None, KEY.public_key], ["ann"])
    assert [each.via for each in await client.records(GAME, view["match_id"])] == ["operator"] * 2
