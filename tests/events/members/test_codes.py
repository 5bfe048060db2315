import asyncio

import pytest

from tests.support.stack import eventually
from turnlog import Refusal
from turnlog.members import Invitation


async def test_an_invitation_has_exactly_its_uses(club, bus):
    new = await club.invitations.new(3, friends=True)
    code = await club.invitations.look(new.code)
    assert (code.uses, code.terms.friends) == (3, True)
    assert sum(await asyncio.gather(*(club.invitations.spend(code) for _ in range(20)))) == 3
    assert await club.invitations.look(new.code) is None
    assert await bus.redis.keys() == []


async def test_redis_holds_no_code_and_nothing_that_stays(club, bus):
    codes = [(await club.invitations.new()).code, (await club.logins.new("ann")).code]
    for key in await bus.redis.keys():
        held = await bus.redis.hgetall(key) if b":code:" in key else b""
        assert not any(code in f"{key} {held}" for code in codes)
        assert await bus.redis.ttl(key) > 0


async def test_a_code_is_good_only_for_its_kind_and_its_time(club):
    login, brief = await club.logins.new("ann"), await club.invitations.new(1, 0.05)
    for wrong in (login.code, login.id, "", "é" * 40, "0" * 40):
        assert await club.invitations.look(wrong) is None

    async def expired():
        return await club.invitations.look(brief.code) is None

    await eventually(expired)
    assert await club.invitations.pending() == []


async def test_codes_are_listed_and_revoked(club):
    first, second = await club.invitations.new(5, 60), await club.invitations.new(label="flyer")
    assert [code.id for code in await club.invitations.pending()] == [first.id, second.id]
    assert (await club.invitations.revoke(first.id)).uses == 5
    assert (await club.invitations.revoke(second.code)).terms.label == "flyer"
    assert await club.invitations.revoke(first.id) is None
    assert await club.invitations.pending() == []


async def test_a_lobby_has_a_link_for_each_open_seat(club):
    seat = Invitation(host="ann", game="thebes", match_id="m")
    tries = (club.invitations.for_seat(seat, 2) for _ in range(9))
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert sum(not isinstance(each, Refusal) for each in outcomes) == 2
    kept = await club.invitations.new()
    assert await club.invitations.void("ann") == 2
    assert [code.id for code in await club.invitations.pending()] == [kept.id]


async def test_a_player_has_a_few_login_codes_at_a_time(club):
    anns, bobs = [await club.logins.new("ann") for _ in range(10)], await club.logins.new("bob")
    with pytest.raises(Refusal, match="10 unused links"):
        await club.logins.new("ann")
    assert await club.logins.void("ann") == 10
    assert await club.logins.look(anns[0].code) is None
    assert (await club.logins.look(bobs.code)).terms.player == "bob"
