"""The example, installed as its own package, under an unchanged `turnlog up`."""

import json
import re

import httpx
import pytest

from tests.outside_game.support import turnlog
from tests.services.chat.room import Room
from tests.support.stack import eventually
from turnlog import Client


@pytest.fixture
async def client(up):
    async with Client(up.addresses["redis_url"], timeout=90) as client:
        yield client


async def ended(client, game, match_id):
    async for record in client.follow(game, match_id):
        last = record
    return last.event("match_ended")


async def test_bots_play_it_and_the_export_replays_and_verifies(up, client, tmp_path):
    players = ["bot:sensible", "bot:random", "ann", "bot:random:2"]
    (await client.send("scoop", "four", {"type": "create", "players": players})).unwrap()
    (await client.send("scoop", "four", {"type": "resign"}, player="ann")).unwrap()
    end = await ended(client, "scoop", "four")
    assert (end["reason"], end["ranks"][2]) == ("completed", 4)

    export = tmp_path / "four.jsonl"
    export.write_bytes((await client.export("scoop", "four")).dump())
    key = re.search(r"Public key +(\w+)", up.log.read_text())[1]
    assert "Sealed by the trusted key" in turnlog(up, "verify", export, "--key", key).stdout
    first = json.loads(turnlog(up, "replay", export, "--at", 1, "--as", "ann", "--json").stdout)
    assert len(first["hand"]) == 5
    assert first["hand"] == (await client.view("scoop", "four", "ann", version=1)).hand


async def test_it_has_a_tournament_whose_bundle_verifies(up, client, tmp_path):
    flags = ["--game", "scoop", "--option", "hand_size=3", "--table-size", 3, "--rounds", 2]
    turnlog(up, "tournament", "create", "cup", *flags, "--bots", 6, "--auto-close", "--start")
    assert (await ended(client, "tournaments", "cup"))["winners"]
    bundle = httpx.get(f"{up.addresses['http_url']}/v1/tournaments/cup/bundle", timeout=90)
    (tmp_path / "cup.jsonl").write_bytes(bundle.raise_for_status().content)
    audit = json.loads(turnlog(up, "tournament", "verify", tmp_path / "cup.jsonl", "--json").stdout)
    assert (audit["ok"], audit["matches"]) == (True, 4)


async def test_the_gateway_shows_it_draws_it_and_takes_a_move(up, client):
    deal = {"deck": [5, 1, 3, 2, *[1, 2, 3, 5] * 3, *[4, 6] * 4]}
    create = {"type": "create", "players": ["ann", "bob"], "options": {"hand_size": 2}}
    (await client.send("scoop", "web", create | {"deal": deal})).unwrap()
    ann = {"authorization": f"Bearer {turnlog(up, 'token', 'new', 'ann').stdout.strip()}"}
    with httpx.Client(base_url=up.addresses["http_url"], timeout=90) as http:
        games = [game["name"] for game in http.get("/v1/games").json()]
        assert "scoop" in games and "wreck" not in games
        assert "ScoopPlay" in http.get("/openapi.json").json()["components"]["schemas"]
        match = "/v1/scoop/matches/web"
        assert "hand" not in http.get(match).json()
        assert http.get(match, headers=ann).json()["hand"] == [3, 5]
        assert "hand:\xa03\xa05" in http.get(f"{match}/picture.svg", headers=ann).text
        assert "hand:" not in http.get(f"{match}/picture.svg").raise_for_status().text
        assert http.get(f"{match}/picture.png").content.startswith(b"\x89PNG")
        assert http.post(f"{match}/moves", json={"move": "6"}, headers=ann).status_code == 422
        assert http.post(f"{match}/moves", json={"move": "5"}, headers=ann).json()["ok"]
        assert http.get(match).json()["scores"] == [1, 0]
        assert http.get(f"{match}/story").text.count("ann scoops the pile for 1.") == 1


async def test_chat_finds_it_and_takes_typed_moves(up, client):
    deal = {"deck": [2, 3, *[2, 3] * 3, *[1, 4, 5, 6] * 4]}
    create = {"type": "create", "players": ["console:ann", "console:bob"], "deal": deal}
    (await client.send("scoop", "typed", create | {"options": {"hand_size": 1}})).unwrap()
    lines = ["rules scoop", "move 4", "move 2", "as bob", "move 3"]
    said = turnlog(up, "chat", "console", "--as", "ann", input="\n".join(lines)).stdout
    assert "multiple of 5" in said and "You hold no 4." in said
    # Another test may have given the id `ann` a token, which makes this one a namesake.
    assert "bob wins (ann 0, bob 2)" in said.replace(" (console)", "")


async def test_a_whole_match_is_played_in_chat_by_buttons(client, scoop, monkeypatch):
    monkeypatch.setattr("tests.services.chat.room.GAMES", {"scoop": scoop})
    room = Room(client)
    await room.start()
    try:
        await room.say("ann", "!new scoop bot hand_size=3")
        for cards in (3, 2, 1):
            await eventually(lambda: is_to_move(room, "ann"))
            hand = (await room.view()).hand
            menu = next(post for post in await room.say("ann", "!play") if post.buttons)
            assert not menu.public and len(hand) == cards
            assert {label for label in menu.buttons if label.isdigit()} == set(map(str, hand))
            await room.press("ann", menu, str(hand[0]))
        end = await ended(client, "scoop", (await room.view()).match_id)
        assert end["reason"] == "completed"
    finally:
        await room.stop()


async def is_to_move(room, user):
    return (await room.view(user)).to_move == room.player(user)


async def test_a_broken_game_is_named_and_stops_no_other(up, client):
    cause = "The game 'wreck' of the package wreck cannot be used: loading wreck:GAME raised "
    assert cause + "ModuleNotFoundError" in up.log.read_text()
    assert cause in turnlog(up, "worker", "wreck", code=2).stderr
    create = {"type": "create", "players": ["ann", "bob"]}
    assert (await client.send("lost_cities", "beside", create)).ok
