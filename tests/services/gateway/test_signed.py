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


async def test_each_route_that_speaks_for_a_player_records_via_and_no_caller_sets_it(http, client):
    player = unique("ann")
    own, operator = bearer(await issue(client, player)), bearer(await issue(client))
    resign = {"type": "resign"}

    async def started(**fields):
        return (await start(client, player, "bob", game=GAME, **fields))[0]

    ended, lobby, cup, moving = await started(), unique("m"), unique("cup"), await started()
    (await client.send(GAME, ended, resign, player="bob")).unwrap()
    (await client.send(GAME, lobby, {"type": "create"}, player=player)).unwrap()
    create = {"type": "create", "settings": {"game": GAME, "open": True}}
    (await client.send("tournaments", cup, create)).unwrap()
    look = await client.send(GAME, moving, {"type": "view"}, player=player, include=["legal"])
    cases = {
        "/v1/{game}/matches": (None, {}),
        "/v1/{game}/seeks": (None, {"clock": {"seconds": 1234}}),
        "/v1/{game}/matches/{match_id}/join": (await started(check_in=600), {}),
        "/v1/{game}/matches/{match_id}/decline": (await started(check_in=600), {}),
        "/v1/{game}/matches/{match_id}/abort": (lobby, {}),
        "/v1/{game}/matches/{match_id}/moves": (moving, {"move": look.legal[0]}),
        "/v1/{game}/matches/{match_id}/commands": (await started(), {"command": resign}),
        "/v1/{game}/matches/{match_id}/rematch": (ended, {}),
        "/v1/tournaments/{match_id}/commands": (cup, {"command": {"type": "sign_up"}}),
    }
    routes = (await http.get("/openapi.json")).json()["paths"]
    posts = {path for path in routes if "post" in routes[path]}
    posts.remove("/v1/{game}/matches/{match_id}/invitations")  # It sends no command.
    assert {path for path in posts if "{game}" in path or "{match_id}" in path} == set(cases)

    for route, (match_id, fields) in cases.items():
        path, body = route.format(game=GAME, match_id=match_id), fields | {"player": player}
        for headers, via in ((own, "operator"), (operator, None)):
            answer = await http.post(path, headers=headers, json=body | {"via": via})
            assert refusal(answer) == (400, "malformed"), route
        made = (await http.post(path, headers=operator, json=body)).raise_for_status().json()
        last = (await client.records(made["game"], made["match_id"]))[-1]
        assert (last.player, last.via) == (player, "operator"), route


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
