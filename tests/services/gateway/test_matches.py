import asyncio
import io

import pytest
from PIL import Image

from tests.services.gateway.support import bearer, issue, play, refusal, start, unique
from turnlog import Log, verify


async def test_two_players_create_join_move_and_get_a_log_that_verifies(site, http, client):
    ann, bob = [bearer(await issue(client, name)) for name in ("ann", "bob")]
    created = await http.post(
        "/v1/lost_cities/matches", headers=ann, json={"players": ["ann"], "seats": 2}
    )
    assert created.status_code == 201
    path = created.headers["location"]
    commitment = (await http.get(path)).json()["commitment"]
    joining = {"commitment": commitment, "entropy": "bob's own"}
    assert (await http.post(f"{path}/join", headers=bob, json=joining)).json()["version"] == 2

    turn = (await http.get(f"{path}/legal", headers=ann)).json()
    assert (await http.get(f"{path}/legal", headers=bob)).json()["legal"] == []
    move = {"move": turn["legal"][0], "expect_version": turn["version"]}
    assert refusal(await http.post(f"{path}/moves", headers=bob, json=move)) == (
        409,
        "not_your_turn",
    )
    assert (await http.post(f"{path}/moves", headers=ann, json=move)).json()["version"] == 3
    typed = (await http.get(f"{path}/legal", headers=bob)).json()["notation"][0]
    assert (await http.post(f"{path}/moves", headers=bob, json={"move": typed})).json()["ok"]
    assert refusal(await http.post(f"{path}/moves", headers=ann, json=move)) == (
        409,
        "version_conflict",
    )
    resign = {"id": "r", "command": {"type": "resign"}, "include": ["view"], "ref": 7}
    reply = (await http.post(f"{path}/commands", headers=ann, json=resign)).json()
    assert (reply["id"], reply["player"], reply["ref"]) == ("r", "ann", 7)
    assert reply["view"]["winners"] == ["bob"]

    verdict = verify(Log.parse((await http.get(f"{path}/log")).content), [site.stack.public_key])
    assert (verdict.ok, verdict.deal, verdict.entropy_from) == (True, "fair", ["bob"])
    assert (await http.get(f"{path}/verdict")).json()["verdict"]["head"] == reply["head"]
    story = (await http.get(f"{path}/story", params={"after": 4})).json()
    assert [beat["sentences"][0] for beat in story["beats"]] == ["ann resigns."]


async def test_the_gateway_adds_no_entropy_of_its_own(http, client):
    _, path = await start(client, "ann", seats=2)
    reply = await http.post(f"{path}/join", headers=bearer(await issue(client, "bob")))
    assert reply.json()["events"][0] == {"type": "player_joined", "player": "bob", "entropy": None}


async def test_an_idempotency_key_makes_one_match_and_one_move(http, client):
    name = unique("ann")
    ann = bearer(await issue(client, name))
    key, wish = {"idempotency-key": "k"}, {"players": [name], "seats": 2}
    first, again = [await http.post("/v1/race/matches", headers=ann | key, json=wish) for _ in "12"]
    assert again.json() == first.json() | {"duplicate": True}
    assert len((await http.get("/v1/matches", params={"player": name})).json()["matches"]) == 1
    bob = bearer(await issue(client, unique("bob")))
    other = await http.post("/v1/race/matches", headers=bob | key, json={})
    assert other.json()["match_id"] != first.json()["match_id"]

    path, key = first.headers["location"], {"idempotency-key": "k2"}
    await http.post(f"{path}/join", headers=bob)
    for _ in range(2):
        await http.post(f"{path}/moves", headers=ann | key, json={"move": "2"})
    assert (await http.get(path)).json()["scores"] == [2, 0]
    changed = await http.post(f"{path}/moves", headers=ann | key, json={"move": "3"})
    assert refusal(changed) == (409, "id_reused")


async def test_a_list_pages_through_every_match_once(http, client):
    name = unique("ann")
    made = {
        (await start(client, name, "bob", game=game))[0] for game in ["thebes", "lost_cities"] * 3
    }
    seen, query = [], {"player": name, "limit": 4}
    while query.get("after", "") is not None:
        page = (await http.get("/v1/matches", params=query)).json()
        seen += [match["match_id"] for match in page["matches"]]
        query["after"] = page["next"]
    assert sorted(seen) == sorted(made)
    for status, count in ("playing", 3), ("lobby", 0):
        found = await http.get("/v1/thebes/matches", params={"player": name, "status": status})
        assert len(found.json()["matches"]) == count


async def test_the_public_reads_any_version_without_a_command(site, http, client):
    match_id, path = await start(client, "ann", "bob")
    await play(client, match_id, 3)
    expected = await client.view("lost_cities", match_id, version=2)
    commands = (await client.bus.partition("lost_cities", match_id)).commands
    before = site.stack.redis().xinfo_stream(commands)["entries-added"]

    assert (await http.get(path, params={"version": 2})).json()["table"] == expected.table
    pictures = [await http.get(f"{path}/picture.svg", params={"version": n}) for n in (2, 4)]
    assert pictures[0].text != pictures[1].text == (await http.get(f"{path}/scene")).json()["svg"]
    png = await http.get(f"{path}/picture.png", params={"width": 200})
    assert Image.open(io.BytesIO(png.content)).width == 200
    assert site.stack.redis().xinfo_stream(commands)["entries-added"] == before


@pytest.mark.parametrize(
    ("url", "status", "words"),
    [
        ("/v1/chess/matches/m", 404, "No game is called 'chess'"),
        ("/v1/feed?game=chess", 404, "No game is called 'chess'"),
        ("/v1/thebes/matches/nowhere/events", 404, "There is no match thebes/nowhere"),
        ("/v1/thebes/matches/a{b}", 400, "`match_id` must be"),
        ("MATCH?version=0", 400, "`version`"),
        ("MATCH?version=9", 404, "only at version 1"),
        ("MATCH/events?after=9", 404, "only at version 1"),
        ("MATCH/events?after=-1", 400, "must be a version"),
        ("MATCH/picture.png?width=9000", 400, "`width`"),
        ("MATCH/picture.svg?picked=" + "x" * 17, 400, "`picked`"),
        ("/v1/matches?after=x", 400, "`after`"),
        ("/v1/matches?status=over", 400, "`status"),
        ("/v1/feed?after=x", 400, "an id from this stream"),
        ("/static/..%2fapp.py", 404, "There is no such"),
    ],
)
async def test_a_bad_request_is_told_its_fault(http, client, url, status, words):
    _, path = await start(client, "ann", "bob")
    response = await http.get(url.replace("MATCH", path))
    assert response.status_code == status
    assert words in response.json()["error"]["message"]
    assert not await client.bus.redis.hexists("turnlog:partitions", "chess")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "not JSON"),
        (b'{"command": {"type": "say", "text": "\xff"}}', 400, "UTF-8"),
        (b'{"command": {"type": "resign"}, "expect": 1}', 400, "`expect`"),
        (b'{"command": {"type": "resign"}, "match_id": "other"}', 400, "`match_id` differs"),
        (b'{"command": {"type": "resign"}, "id": ""}', 400, "`id` is empty"),
        (b'{"command": {"a":' + b"[" * 30_000 + b"]" * 30_000 + b"}}", 400, "nested too deeply"),
        (b" " * 65_537, 413, "at most 65536 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_body_is_told_its_fault(http, client, body, status, words):
    async def in_chunks():
        yield body

    _, path = await start(client, "ann", "bob")
    ann = bearer(await issue(client, "ann"))
    for content in (body, in_chunks()):
        response = await http.post(f"{path}/commands", headers=ann, content=content)
        assert response.status_code == status
        assert words in response.json()["error"]["message"]
    assert (await http.get(path)).json()["version"] == 1


async def test_one_callers_run_on_pictures_does_not_keep_another_waiting(http, client):
    _, path = await start(client, "ann", "bob")
    urls = [f"{path}/picture.png?width={width}" for width in range(300, 311)]
    run = [asyncio.create_task(http.get(url)) for url in urls[1:]]
    eve = bearer(await issue(client, "eve"))
    await asyncio.wait(run, return_when=asyncio.FIRST_COMPLETED)
    assert (await http.get(urls[0], headers=eve)).status_code == 200
    assert not all(each.done() for each in run)
    assert {each.status_code for each in await asyncio.gather(*run)} == {200}


async def test_metrics_count_routes_and_not_matches(http, client):
    match_id, path = await start(client, "ann", "bob")
    await http.get(path)
    metrics = (await http.get("/metrics")).text
    assert 'requests_total{route="/v1/{game}/matches/{match_id}",status="200"}' in metrics
    assert match_id not in metrics
    assert (await http.head("/healthz")).status_code == 200
