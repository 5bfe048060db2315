"""Seeks, rematches, declining and calling off, over HTTP."""

import asyncio
from collections import Counter
from itertools import count

import pytest

from tests.services.chat.room import Room
from tests.services.gateway.support import Site, bearer, issue, refusal, start, unique
from tests.support.stack import Stack, eventually
from turnlog import verify
from turnlog.members import rematches, seeks

SEEKS, MATCHES = "/v1/lost_cities/seeks", "/v1/lost_cities/matches"
_seconds = count(4000)


@pytest.fixture
def terms():
    """Those of no other test."""
    return {"clock": {"seconds": next(_seconds)}}


class Member:
    def __init__(self, http, token):
        self.http, self.id, self.headers = http, token.player, bearer(token)

    async def post(self, path, **body):
        return await self.http.post(path, json=body, headers=self.headers)

    async def ok(self, path, **body):
        response = await self.post(path, **body)
        assert response.is_success, response.text
        return response.json()


async def members(client, http, number):
    return [Member(http, await issue(client, unique("p"))) for _ in range(number)]


def path(view):
    return f"{MATCHES}/{view['match_id']}"


@pytest.fixture(scope="module")
def second(site):
    second = Site(site.stack)
    yield second
    second.process.kill()


@pytest.mark.parametrize("crowd", [41, pytest.param(201, marks=pytest.mark.slow)])
async def test_a_crowd_at_two_gateways_is_paired_off(client, http, second, terms, crowd):
    """Each request is sent to both at once, as by a client that retries too soon."""
    async with second.http() as other:
        tokens = [await issue(client, unique("p")) for _ in range(crowd)]
        asking = [
            Member(gateway, token).ok(SEEKS, id="one", **terms)
            for number, token in enumerate(tokens)
            for gateway in ((http, other) if number % 2 else (other, http))
        ]
        answers = [view["match_id"] for view in await asyncio.gather(*asking)]
    assert answers[::2] == answers[1::2]
    for token, match_id in zip(tokens, answers[::2], strict=True):
        (only,) = (await client.matches("lost_cities", player=token.player)).matches
        assert only.match_id == match_id
    views = [await client.public_view("lost_cities", match_id) for match_id in set(answers)]
    seated = Counter((view.status, len(view.players)) for view in views)
    assert seated == {("playing", 2): crowd // 2, ("lobby", 1): 1}


async def test_seeks_meet_only_on_the_same_terms_however_they_are_spelt(client, http, terms):
    ann, bob = await members(client, http, 2)
    url, mix = "/v1/carcassonne/seeks", {"expansions": ["abbot", "river"]}
    first = await ann.ok(url, options=mix, **terms)
    assert (await ann.ok(url, options=mix, **terms))["match_id"] == first["match_id"]
    for other in ({"options": mix}, terms, {"options": mix, "seats": 3, **terms}):
        assert (await bob.ok(url, **other))["players"] == [bob.id]
    same = {"expansions": ["river", "abbot"], "two_tile_city": 4}
    met = await bob.ok(url, options=same, seats=2, clock=terms["clock"] | {"increment": 0})
    assert (met["match_id"], met["status"]) == (first["match_id"], "playing")


async def test_a_seeker_opens_the_lobby_but_cannot_choose_other_terms(client, http, terms):
    ann, bob, cy = await members(client, http, 3)

    async def open_lobby(seeker, **changes):
        response = await seeker.post(SEEKS, create=False, **terms)
        assert response.status_code == 202
        lobby = response.json()
        await seeker.ok(f"{path(lobby)}/commands", command=lobby["command"] | changes)
        await seeker.ok(f"{path(lobby)}/join")
        return lobby["match_id"]

    rigged, fair = await open_lobby(ann, clock={"seconds": 1}), await open_lobby(bob)
    view = await cy.ok(SEEKS, create=False, **terms)
    assert (view["match_id"], view["players"]) == (fair, [bob.id, cy.id]) and fair != rigged


async def test_a_repeat_finds_its_match_and_a_new_seek_finds_another(client, http, terms):
    ann, bob, cy = await members(client, http, 3)
    first = (await ann.ok(SEEKS, id="a", **terms))["match_id"]
    await bob.ok(SEEKS, **terms)
    second = (await cy.ok(SEEKS, **terms))["match_id"]
    assert (await ann.ok(SEEKS, id="a", **terms))["match_id"] == first
    assert (await ann.ok(SEEKS, id="b", **terms))["match_id"] == second
    assert (await ann.ok(SEEKS, id="c", **terms))["status"] == "lobby"


@pytest.mark.parametrize("end", ["aborted", "expired", "left"])
async def test_nobody_is_seated_with_a_seeker_who_has_gone(client, http, terms, end):
    ann, bob = await members(client, http, 2)
    seek = await ann.ok(SEEKS, expires_in=2 if end == "expired" else 600, **terms)
    assert refusal(await bob.post(f"{path(seek)}/abort"))[0] in (403, 409)
    if end == "left":
        await ann.ok(f"{path(seek)}/commands", command={"type": "leave"})
    else:
        if end == "aborted":
            await ann.ok(f"{path(seek)}/abort")

        async def reason():
            return (await client.public_view("lost_cities", seek["match_id"])).reason

        assert await eventually(reason) == end
    assert (await bob.ok(SEEKS, **terms))["players"] == [bob.id]


async def test_a_seeker_who_never_checks_in_is_passed_over(client, http, terms, monkeypatch):
    (ann,) = await members(client, http, 1)
    await ann.ok(SEEKS, join=False, **terms)
    now = seeks.time.time
    monkeypatch.setattr(seeks.time, "time", lambda: now() + 61)
    async with Room(client) as room:
        await room.say("bob", f"!seek lost_cities clock={terms['clock']['seconds']}s")
        assert (await room.view("bob")).players == [room.player("bob")]


async def test_cancelling_as_another_arrives_either_starts_or_frees_both(client, http):
    async def race(ann, bob):
        terms = {"clock": {"seconds": next(_seconds)}}
        seek = await ann.ok(SEEKS, **terms)
        found, off = await asyncio.gather(bob.ok(SEEKS, **terms), ann.post(f"{path(seek)}/abort"))
        assert found["players"] == ([bob.id] if off.is_success else [ann.id, bob.id])

    people = await members(client, http, 20)
    await asyncio.gather(*map(race, people[::2], people[1::2]))


@pytest.mark.parametrize("first", ["chat", "web"])
async def test_a_chat_user_and_a_web_user_meet(client, http, terms, first):
    (ann,) = await members(client, http, 1)
    typed = f"!seek lost cities clock={terms['clock']['seconds']}s rounds=1"
    async with Room(client) as room:
        if first == "chat":
            await room.say("bob", typed)
        view = await ann.ok(SEEKS, options={"rounds": 1}, **terms)
        if first == "web":
            await room.say("bob", typed)
        await eventually(lambda: any("The match starts" in post.text for post in room.posts))
        assert (await room.view("bob")).match_id == view["match_id"]
        await room.say("bob", "!resign yes")
        again = await ann.ok(f"{path(view)}/rematch")
        await eventually(lambda: "Decline" in room.last("bob").buttons)
        await room.press("bob", room.last("bob"), "Check in")
    assert (await client.public_view("lost_cities", again["match_id"])).status == "playing"
    verdict = verify(await client.export("lost_cities", view["match_id"]))
    # The gateway claims no entropy in a player's name.
    assert (verdict.ok, verdict.ignored, verdict.entropy_from) == (True, [], [room.player("bob")])


async def test_lists_show_options_clock_and_deadline(client, http, terms):
    ann, bob = await members(client, http, 2)

    async def listed():
        return (await http.get(MATCHES, params={"player": ann.id})).json()["matches"][0]

    await ann.ok(SEEKS, options={"rounds": 2}, **terms)
    lobby = await listed()
    assert (lobby["options"]["rounds"], lobby["time_control"]) == (2, terms["clock"])
    assert lobby["deadline"] == lobby["created_at"] + 86_400_000
    started = await bob.ok(SEEKS, options={"rounds": 2}, **terms)
    assert (await listed())["deadline"] == started["clock"]["deadline"]
    await ann.ok(f"{path(started)}/commands", command={"type": "resign"})
    assert "deadline" not in await listed()
    await ann.ok(SEEKS, clock={"seconds": 181})
    quick = await listed()
    assert quick["deadline"] == quick["created_at"] + 900_000


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"options": {"round": 1}}, "round"),
        ({"clock": {"increment": 5}}, "clock"),
        ({"seats": 3}, "2 players"),
        ({"expires_in": 10**7}, "expires_in"),
        ({"players": ["bob"]}, "players"),
    ],
)
async def test_a_bad_seek_is_refused_by_its_cause(client, http, body, cause):
    (ann,) = await members(client, http, 1)
    response = await ann.post(SEEKS, **body)
    assert refusal(response) == (400, "malformed") and cause in response.text
    assert (await client.matches("lost_cities", player=ann.id)).matches == []


async def test_only_a_player_seeks_and_only_for_themselves(client, http, terms):
    (ann,), operator = await members(client, http, 1), Member(http, await issue(client))
    assert refusal(await http.post(SEEKS)) == (401, "unauthorized")
    assert refusal(await ann.post(SEEKS, player="bob")) == (403, "forbidden")
    assert refusal(await operator.post(SEEKS)) == (403, "not_a_player")
    assert (await operator.ok(SEEKS, player=ann.id, **terms))["players"] == [ann.id]


async def ended(client, ann, bob, **fields):
    match_id, url = await start(client, ann.id, bob.id, **fields)
    await ann.ok(f"{url}/commands", command={"type": "resign"})
    return match_id, f"{url}/rematch"


async def test_two_who_ask_for_a_rematch_at_once_get_one_on_the_same_terms(client, http, terms):
    ann, bob, eve = await members(client, http, 3)
    old, url = await ended(client, ann, bob, options={"rounds": 2}, labels={"rated": "no"}, **terms)
    assert refusal(await eve.post(url)) == (403, "not_a_player")
    await asyncio.gather(ann.ok(url), bob.ok(url))
    view = await ann.ok(url)
    assert (view["status"], view["players"]) == ("playing", [bob.id, ann.id])
    assert (view["options"]["rounds"], view["time_control"]) == (2, terms["clock"])
    assert view["labels"] == {"rated": "no", "rematch_of": old}
    assert len((await client.matches("lost_cities", player=ann.id)).matches) == 2
    assert refusal(await ann.post(f"{path(view)}/rematch")) == (409, "not_over")


async def test_a_declined_rematch_can_be_offered_again_but_not_for_ever(client, http):
    ann, bob = await members(client, http, 2)
    _, url = await ended(client, ann, bob)
    for number in range(rematches.MOST_REMATCHES):
        offer = await ann.ok(url, id=str(number))
        assert offer["awaiting"] == [bob.id]
        declined = await bob.ok(f"{path(offer)}/decline", include=["view"])
        assert declined["view"]["reason"] == "declined"
    assert (await ann.ok(url, id="3"))["reason"] == "declined"
    assert refusal(await ann.post(url)) == (409, "too_many_rematches")


async def test_a_match_made_under_a_rematchs_id_is_not_taken_for_it(client, http):
    ann, bob = await members(client, http, 2)
    old, url = await ended(client, ann, bob)
    taken = rematches._id(await client.public_view("lost_cities", old), 0)
    await bob.ok(
        MATCHES, match_id=taken, players=[bob.id, ann.id], check_in=60, clock={"seconds": 1}
    )
    view = await ann.ok(url)
    assert view["match_id"] != taken and "time_control" not in view


async def test_quotas_hold_and_an_outage_says_that_the_outcome_is_unknown(tmp_path):
    with Stack(tmp_path, max_open_matches=1) as stack:
        workers, site = stack.serve("lost_cities"), Site(stack, "--reply-seconds", 3)
        async with stack.client() as client, site.http() as http:
            ann, bob = await members(client, http, 2)
            _, rematch = await ended(client, ann, bob)
            await ann.ok(SEEKS)
            slow = {"clock": {"move_seconds": 86400}}
            assert refusal(await ann.post(SEEKS, **slow)) == (429, "rate_limited")
            assert refusal(await ann.post(rematch)) == (429, "rate_limited")
            workers.stop()
            assert refusal(await bob.post(SEEKS, id="b", **slow)) == (504, "unknown_outcome")
            stack.serve("lost_cities")
            await eventually(lambda: client.send("lost_cities", "any", {"type": "help"}))
            assert (await bob.ok(SEEKS, id="b", **slow))["players"] == [bob.id]
            # A seat in another's match is not counted.
            assert (await ann.ok(SEEKS, **slow))["status"] == "playing"
