import asyncio

from tests.services.gateway.support import bearer, issue, listening, play, refusal, start, unique


async def test_a_match_stream_cut_after_every_few_events_misses_and_repeats_nothing(http, client):
    match_id, path = await start(client, "bot:random", "bot:sensible", options={"rounds": 1})
    records, last_id = [], None
    while not records or records[-1]["status"] == "playing":
        async with listening(http, f"{path}/events", last_id=last_id) as events:
            for _ in range(3):
                if event := await events.next():
                    assert event.id == str(event.data["version"])
                    records.append(event.data)
                    last_id = event.id
    stored = await client.records("lost_cities", match_id)
    assert [(r["version"], r["events"]) for r in records] == [(r.version, r.events) for r in stored]
    assert (await http.get(f"{path}/events", headers={"last-event-id": last_id})).status_code == 204


async def test_a_feed_of_several_games_and_partitions_resumes_exactly(http, client):
    async with listening(http, "/v1/feed") as events:
        last_id = await events.bookmark()
    games = ["race", "lost_cities"] * 5
    matches = {(await start(client, "ann", "bob", game=game))[0]: game for game in games}
    playing = asyncio.gather(*(play(client, id, 4, game) for id, game in matches.items()))
    seen = {match_id: [] for match_id in matches}
    while sum(map(len, seen.values())) < 50:
        async with listening(http, "/v1/feed", last_id=last_id) as events:
            for _ in range(2):
                last_id, _, record = await events.next()
                seen.get(record["match_id"], []).append(record["version"])
                if sum(map(len, seen.values())) == 50:
                    break
    await playing
    assert list(seen.values()) == [[1, 2, 3, 4, 5]] * 10


async def test_turns_begin_with_what_is_due_and_resume_exactly_wherever_they_are_cut(http, client):
    ann = unique("ann")
    token = await issue(client, ann)
    due = {(await start(client, ann, "bob"))[0]: "turn" for _ in range(3)}
    due[(await start(client, "bob", ann, check_in=600))[0]] = "check_in"
    waiting, _ = await start(client, "bob", ann)
    told, last_id = [], None

    async def hear_one():
        nonlocal last_id
        async with listening(http, "/v1/turns", token, last_id) as events:
            last_id, name, notice = await events.next()
            told.append((notice["match_id"], name, notice["version"]))

    await hear_one()
    # It falls due while the due ones are still going out.
    await play(client, waiting)
    for _ in due:
        await hear_one()
    assert told == [*((id, due[id], 1) for id in sorted(due)), (waiting, "turn", 2)]

    async with listening(http, "/v1/turns", token, last_id) as events:
        await events.bookmark()
        await play(client, waiting, 2)
        last_id, _, notice = await events.next()
        assert notice == {"type": "turn", "game": "lost_cities", "match_id": waiting, "version": 4}
    await client.send("lost_cities", waiting, {"type": "resign"}, player="bob")
    await hear_one()
    assert told[-1] == (waiting, "ended", 5)


async def test_a_reserved_seat_is_announced_again_if_its_player_leaves(http, client):
    ann = unique("ann")
    async with listening(http, "/v1/turns", await issue(client, ann)) as events:
        await events.bookmark()
        unreserved, _ = await start(client, "bob", game="race", seats=3, check_in=600)
        reserved, _ = await start(client, ann, "bob", game="race", check_in=600)
        for match_id in (unreserved, reserved):
            for kind in ("join", "leave"):
                (await client.send("race", match_id, {"type": kind}, player=ann)).unwrap()
        for version in (1, 3):
            _, name, notice = await events.next()
            assert (name, notice["match_id"], notice["version"]) == ("check_in", reserved, version)


async def test_a_burst_of_turns_is_told_in_full(http, client):
    ann = unique("ann")
    async with listening(http, "/v1/turns", await issue(client, ann)) as events:
        await events.bookmark()
        made = await asyncio.gather(*(start(client, ann, "bob", game="race") for _ in range(200)))
        told = [(await events.next()).data["match_id"] for _ in made]
    assert sorted(told) == sorted(match_id for match_id, _ in made)


async def test_a_gap_in_the_feed_is_signalled_and_turns_are_told_afresh(http, client):
    ann = unique("ann")
    token = await issue(client, ann)
    async with listening(http, "/v1/turns", token) as events:
        last_id = await events.bookmark()
    match_id, _ = await start(client, ann, "bob", game="race")
    await play(client, match_id, 2, "race")
    await client.bus.redis.xtrim((await client.bus.partition("race", match_id)).feed, 1, False)

    async with listening(http, "/v1/turns", token, last_id) as events:
        assert (await events.next()).name == "gap"
        assert (await events.next()).data["version"] == 3
    async with listening(http, "/v1/feed?game=race", last_id=last_id) as events:
        assert (await events.next()).name == "gap"
        assert (await events.next()).data["version"] == 3


async def test_turns_need_the_players_token_or_the_operators(http, client):
    ann, operator = unique("ann"), await issue(client)
    await start(client, ann, "bob")
    assert refusal(await http.get("/v1/turns")) == (401, "unauthorized")
    assert refusal(await http.get("/v1/turns", headers=bearer(operator))) == (400, "malformed")
    forged = {"player": ann, "after": "race:0@a\ndata: 1"}
    assert (await http.get("/v1/turns", headers=bearer(operator), params=forged)).status_code == 400
    async with listening(http, f"/v1/turns?player={ann}", operator) as events:
        assert (await events.next()).name == "turn"
