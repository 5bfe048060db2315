"""Signing up, signing in on a second device, friends' links, and one's own tokens."""

import asyncio
import re
import time

import pytest

from tests.services.gateway.support import (
    Site,
    bearer,
    issue,
    join_club,
    refusal,
    start,
    unique,
)
from turnlog.members import Club
from turnlog_gateway.access.tokens import KEY, Tokens, in_seconds

FORBIDDEN, TAKEN = (403, "forbidden"), (409, "name_taken")


@pytest.fixture
def club(client):
    return Club(client.bus)


def sign_up(http, name, invite=None):
    return http.post("/v1/members", json={"name": name, "invite": invite})


async def link_of(http, member):
    return (await http.post("/v1/me/links", headers=bearer(member))).json()["code"]


def log_in(http, code):
    return http.post("/v1/logins", json={"code": code})


async def test_an_invitation_and_a_name_make_a_player(http, club):
    name, code = unique("Zoë"), (await club.invitations.new()).code
    for wrong in (None, "", "0" * 40, code.upper()):
        assert refusal(await sign_up(http, name, wrong)) == FORBIDDEN
    assert refusal(await sign_up(http, "a\nb", code)) == (400, "malformed")
    assert refusal(await sign_up(http, "Operator", code)) == TAKEN
    assert (await http.post("/v1/members/preview", json={"invite": code})).json() == {}

    answer = await sign_up(http, f" {name} ", code)
    member = answer.json()
    assert (answer.status_code, member["name"]) == (201, name)
    assert re.fullmatch("web:[a-z]{12}", member["player"])
    me = await http.get("/v1/me", headers={"authorization": f"Bearer {member['token']}"})
    assert me.json().items() >= {"player": member["player"], "name": name}.items()
    assert refusal(await sign_up(http, unique("late"), code)) == FORBIDDEN


async def test_a_race_for_an_invitation_admits_its_uses_and_keeps_no_other_name(http, club):
    code, names = (await club.invitations.new(2)).code, [unique("racer") for _ in range(12)]
    answers = await asyncio.gather(*(sign_up(http, name, code) for name in names))
    assert sorted(answer.status_code for answer in answers) == [201] * 2 + [403] * 10
    assert sum([await club.directory.find(name) is not None for name in names]) == 2


async def test_a_name_cannot_pass_for_an_id_however_that_came_to_be(http, client, club):
    code = (await club.invitations.new()).code
    holder, seated, opener, latecomer = (unique(stem) for stem in ("tok", "bus", "op", "late"))
    await issue(client, holder)
    await start(client, seated, unique("other"))
    lobby, _ = await start(client, opener, seats=2)
    for name in (holder, seated, opener, "Greedy Bot", "botrandom"):
        assert refusal(await sign_up(http, name.upper(), code)) == TAKEN, name
    (await client.send("lost_cities", lobby, {"type": "join"}, player=latecomer)).unwrap()
    assert refusal(await sign_up(http, latecomer.replace("-", " "), code)) == TAKEN


async def test_a_link_signs_in_once_and_no_longer_than_its_maker(http, site, client, club):
    player, until = unique("ann"), in_seconds(3600)
    maker = await Tokens(client.bus).issue(player, operator=False, expires_at=until)
    link = (await http.post("/v1/me/links", headers=bearer(maker))).json()
    assert link["url"] == f"{site.url}/#login={link['code']}"
    assert 590 < link["expires_at"] / 1000 - time.time() <= 600
    asked = await http.post("/v1/logins/preview", json={"code": link["code"]})
    assert asked.json() == {"player": player, "name": player}

    answers = await asyncio.gather(*(log_in(http, link["code"]) for _ in range(8)))
    assert sorted(answer.status_code for answer in answers) == [201] + [403] * 7
    own = (await http.get("/v1/me/tokens", headers=bearer(maker))).json()
    assert [(each["player"], each["expires_at"]) for each in own] == [(player, until)] * 2
    assert (
        refusal(await http.post("/v1/me/links", headers=bearer(await issue(client)))) == FORBIDDEN
    )
    assert refusal(await log_in(http, (await club.invitations.new()).code)) == FORBIDDEN


async def test_the_oldest_devices_give_way(http, client, club):
    first = await issue(client, player := unique("ann"))
    tokens = [(await log_in(http, await link_of(http, first))).json()["token"] for _ in range(22)]
    kept = await Tokens(client.bus).grants_of([first.token, *tokens])
    assert kept[0].player == player and kept[-1] and sum(map(bool, kept)) == 21


async def test_a_player_revokes_only_their_own_tokens_and_with_them_their_links(http, client):
    ann, bob = await issue(client, unique("ann")), await issue(client, unique("bob"))
    phone = await issue(client, ann.player)
    code = await link_of(http, phone)
    path = f"/v1/me/tokens/{phone.id}"
    assert refusal(await http.delete(path, headers=bearer(bob))) == (404, "unknown_token")
    assert (await http.delete(path, headers=bearer(ann))).json()["id"] == phone.id
    assert (await http.get("/v1/me", headers=bearer(phone))).status_code == 401
    assert refusal(await log_in(http, code)) == FORBIDDEN
    own = await http.get("/v1/me/tokens", headers=bearer(ann))
    assert [each["id"] for each in own.json()] == [ann.id]


async def test_the_operator_revokes_a_token_with_those_that_came_of_it(http, client):
    tokens, first = Tokens(client.bus), await issue(client, unique("ann"))
    apart, line = await issue(client, first.player), [first.token]
    for _ in range(4):
        link = await http.post("/v1/me/links", headers={"authorization": f"Bearer {line[-1]}"})
        line.append((await log_in(http, link.json()["code"])).json()["token"])

    async def alive():
        return [bool(each) for each in await tokens.grants_of(line)]

    await tokens.revoke(line[1], owner=first.player)
    assert await alive() == [True, False, True, True, True]
    await tokens.revoke(line[3])
    assert await alive() == [True, False, True, False, False]
    await tokens.revoke(first.token)
    assert [each.id for each in await tokens.grants(first.player)] == [apart.id]


async def test_a_member_enters_a_tournament_under_no_name_that_passes_for_another(http, client):
    member, taken = await join_club(http, client), await issue(client, unique("tok"))
    path = f"/v1/tournaments/{unique('cup')}/commands"
    for name in (taken.player.upper(), "The Operator", "bot:random", "Ann (discord)"):
        body = {"id": unique("c"), "command": {"type": "sign_up", "name": name}}
        assert refusal(await http.post(path, json=body, headers=bearer(member))) == TAKEN, name


async def test_a_code_from_chat_signs_in_unless_its_player_is_banned(http, club):
    player = unique("discord:1")
    name = await club.directory.follow(player, unique("Ann"))
    first, second = await club.logins.new(player), await club.logins.new(player)
    assert (await log_in(http, first.code)).json()["name"] == name
    await club.banned.add(player)
    assert refusal(await log_in(http, second.code)) == FORBIDDEN


async def test_an_expired_token_is_refused_and_its_stream_ends(http, client):
    wish = {"player": unique("ann"), "expires_in": 2}
    made = (await http.post("/v1/tokens", json=wish, headers=bearer(await issue(client)))).json()
    [brief] = await Tokens(client.bus).grants_of([made["token"]])
    assert 1000 < brief.expires_at - brief.created_at <= 2000
    headers = {"authorization": f"Bearer {made['token']}"}
    async with http.stream("GET", "/v1/turns", headers=headers) as stream:
        assert stream.status_code == 200
        await stream.aread()
    assert refusal(await http.get("/v1/me", headers=headers)) == (401, "unauthorized")
    assert await Tokens(client.bus).grants(wish["player"]) == []
    assert not await client.bus.redis.hexists(KEY, brief.id)


async def test_a_host_has_one_link_for_each_open_seat(http, client, club):
    host, plain = await join_club(http, client, friends=True), await join_club(http, client)
    match_id, path = await start(client, host.player, plain.player, game="thebes", seats=4)
    path += "/invitations"
    assert refusal(await http.post(path, headers=bearer(plain))) == FORBIDDEN
    stranger = await join_club(http, client, friends=True)
    assert refusal(await http.post(path, headers=bearer(stranger))) == (403, "not_a_player")

    first, second, third = [await http.post(path, headers=bearer(host)) for _ in range(3)]
    assert refusal(third) == (409, "no_open_seat")
    first, second = first.json()["code"], second.json()["code"]
    welcome = await http.post("/v1/members/preview", json={"invite": first})
    assert welcome.json() == {"host": host.name, "game": "thebes", "match_id": match_id}
    friend = (await sign_up(http, unique("Friend"), first)).json()
    assert not await club.hosts.has(friend["player"])
    assert (await http.delete(path, headers=bearer(host))).json() == {"withdrawn": 1}
    assert refusal(await sign_up(http, unique("Friend"), second)) == FORBIDDEN

    fresh = (await http.post(path, headers=bearer(host))).json()["code"]
    await Tokens(client.bus).revoke(host.token)
    assert await club.invitations.look(fresh) is None


async def test_open_sign_up_and_guesses_are_limited_by_address(stack):
    async with stack.client() as client:
        old = await issue(client, "carol")
        await client.bus.redis.delete("turnlog:members:{names}:ids")  # As 0.1.0 left a token.
        open_site = Site(stack, "--sign-up", "open", "--sign-ups", 3, "--guesses", 4)
        async with open_site.http() as http:
            assert refusal(await sign_up(http, "Carol")) == TAKEN
            answers = await asyncio.gather(*(sign_up(http, unique("x")) for _ in range(6)))
            assert sorted(each.status_code for each in answers) == [201] * 3 + [429] * 3
            body = {"name": "Dave"}
            with_token = await http.post("/v1/members", json=body, headers=bearer(old))
            assert 1100 < int(with_token.headers["retry-after"]) <= 1200

            for _ in range(6):
                assert (await log_in(http, await link_of(http, old))).status_code == 201
            guesses = [(await log_in(http, "0" * 40)).status_code for _ in range(6)]
            assert guesses == [403] * 4 + [429] * 2
        async with Site(stack, "--sign-up", "off").http() as http:
            code = (await Club(client.bus).invitations.new()).code
            assert refusal(await sign_up(http, "Dave", code)) == FORBIDDEN
            assert (await log_in(http, await link_of(http, old))).status_code == 201
