"""What the page asks about lobbies, lists and tournaments, and the examples of the API's page."""

from tests.services.gateway.support import bearer, issue, refusal, start, unique
from tests.support.stack import eventually
from turnlog.members import Club


async def test_settings_are_those_of_the_creation(http, client):
    clock = {"seconds": 300, "increment": 5}
    match_id, path = await start(client, "a", "b", check_in=60, clock=clock, options={"rounds": 1})
    [first] = await client.records("lost_cities", match_id)
    assert (await http.get(f"{path}/settings")).json() == {
        "options": {"rounds": 1, "sixth_colour": False, "turn_limit": None},
        "clock": clock,
        "check_in": 60,
        "creator": None,
        "fixed_deal": False,
        "created_at": first.at,
    }
    assert refusal(await http.get(f"{path}x/settings")) == (404, "unknown_match")


async def test_lists_and_live_matches_say_what_is_titled_awaited_and_paused(http, client):
    ann, cup, untitled = unique("ann"), unique("cup"), unique("cup")
    for id, title in (untitled, ""), (cup, "Autumn <Cup>"):
        settings = {"game": "lost_cities", "title": title, "seeding": "entry", "rounds": 1}
        create = {
            "type": "create",
            "settings": settings,
            "entrants": [{"name": ann}, {"name": "b"}],
        }
        (await client.send("tournaments", id, create)).unwrap()

    async def listed(path, field):
        page = (await http.get(path, params={"player": ann})).json()
        return {each["match_id"]: each[field] for each in page["matches"] if field in each}

    async def live():
        return (await http.get(f"/v1/tournaments/{cup}/live")).json()

    assert await listed("/v1/tournaments", "title") == {cup: "Autumn <Cup>"}
    assert await live() == []
    (await client.send("tournaments", cup, {"type": "start"})).unwrap()
    await eventually(live)
    [match] = await live()
    match_id = match["match_id"]
    assert (match["status"], set(match["awaiting"])) == ("lobby", {ann, "b"})

    for player in ann, "b":
        await client.join("lost_cities", match_id, player)
    assert await listed("/v1/matches", "paused") == {}
    (await client.send("lost_cities", match_id, {"type": "pause"})).unwrap()
    assert [(each["status"], each["paused"]) for each in await live()] == [("playing", True)]
    assert await listed("/v1/matches", "paused") == {match_id: True}

    ruling = {"type": "forfeit", "match": match_id, "who": "b", "reason": "Left"}
    (await client.send("tournaments", cup, ruling)).unwrap()
    assert await live() == []
    assert refusal(await http.get("/v1/tournaments/none/live")) == (404, "unknown_match")


async def test_the_example_bodies_work(http, client):
    document = (await http.get("/openapi.json")).json()
    examples = {
        operation["operationId"]: {
            example["summary"]: example["value"]
            for example in operation["requestBody"]["content"]["application/json"][
                "examples"
            ].values()
        }
        for methods in document["paths"].values()
        for operation in methods.values()
        if "requestBody" in operation
    }
    ann, operator = bearer(await issue(client, "ann")), bearer(await issue(client))
    cup, matches = unique("cup"), "/v1/lost_cities/matches"
    for route, bodies in examples.items():
        assert bodies, route
        for summary, body in bodies.items():
            game = summary.partition(":")[0].lower().replace(" ", "_")
            fields = {"game": game} if route == "make_move" else {}
            if route in ("join_match", "decline_match"):
                fields = {"check_in": 60}
            match_id, match = await start(client, "ann", "bob", **fields)
            if route == "ask_for_rematch":
                await client.send("lost_cities", match_id, {"type": "resign"}, player="bob")
            if route == "abort_match":
                lobby = await http.post(matches, json={"seats": 2}, headers=ann)
                match = f"{matches}/{lobby.json()['match_id']}"
            path = {
                "create_match": matches,
                "join_match": f"{match}/join",
                "make_move": f"{match}/moves",
                "send_command": f"{match}/commands",
                "send_tournament_command": f"/v1/tournaments/{cup}/commands",
                "seek_match": "/v1/lost_cities/seeks",
                "ask_for_rematch": f"{match}/rematch",
                "decline_match": f"{match}/decline",
                "abort_match": f"{match}/abort",
                "issue_token": "/v1/tokens",
                "sign_up": "/v1/members",
                "preview_invitation": "/v1/members/preview",
                "sign_in": "/v1/logins",
                "preview_login": "/v1/logins/preview",
            }[route]
            if "invite" in body:
                body["invite"] = (await Club(client.bus).invitations.new()).code
            if "code" in body:
                body["code"] = (await Club(client.bus).logins.new("ann")).code
            token = operator if "operator" in summary or route == "issue_token" else ann
            response = await http.post(path, json=body, headers=token)
            # A move is legal in its own deal, and need only be understood in another.
            allowed = (200, 409, 422) if route == "make_move" else (200, 201)
            assert response.status_code in allowed, (summary, response.text)
            if route == "seek_match":  # Or another test's seeker would meet it.
                await client.send("lost_cities", response.json()["match_id"], {"type": "abort"})
