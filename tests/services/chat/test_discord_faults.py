"""Each class of Discord's errors, as its documentation describes them."""

import asyncio

import pytest
from aiohttp import web

from tests.services.chat.discord_stand_in import CHANNEL, TOKEN, error
from tests.services.chat.test_discord import Discord, bot, discord, started  # noqa: F401
from tests.support.stack import eventually
from turnlog import Unavailable, Unreadable
from turnlog.protocol import Create
from turnlog_chat import Busy, Chat, Outgoing, Rejected, Unreachable

# ruff: noqa: F811


async def test_each_error_has_its_treatment_and_is_named(client, discord):
    long_wait = {"retry_after": 90, "global": False}
    cases = [
        (error(403, 50001), Unreachable, "50001"),
        (error(404, 10003), Unreachable, "10003"),
        (error(400, 50083), Unreachable, "50083"),
        (error(403, 50013), Rejected, "50013"),
        (error(400, 200000, "Blocked"), Rejected, "code 200000: Blocked"),
        (error(400, 987654, "Never seen"), Rejected, "code 987654: Never seen"),
        (error(413, 40005), Rejected, "HTTP 413"),
        (error(400, 40004), Busy, "40004"),
        (error(401, 0), Busy, "HTTP 401"),
        (error(501, 0), Busy, "HTTP 501"),
        (web.Response(status=429, text="<html>"), Busy, "HTTP 429"),
        (web.json_response(long_wait, status=429), Busy, "RateLimitTooLong"),
    ]
    async with bot(client, discord) as chat:
        for response, kind, name in cases:
            discord.faults[CHANNEL] = lambda _, response=response: response
            with pytest.raises(kind, match=name) as raised:
                await chat._adapter.send(CHANNEL, Outgoing(text="x"))
            assert raised.type is kind and discord.url not in str(raised.value)
    assert raised.value.seconds == 90


@pytest.mark.parametrize("code", [987654, 40004], ids=["unknown", "passing"])
async def test_the_mover_is_told_in_private_while_the_channel_refuses(
    client, discord, caplog, code
):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    async with bot(client, discord):
        await started(discord, ann, bob, "stroll")
        discord.faults[CHANNEL] = lambda _: error(400, code)
        for mover, other in ((ann, bob), (bob, ann)) * 2:
            start = len(discord.posts)
            await discord.command(mover, "move", text="stride 1")
            await discord.next_post(start, other, "Which move?")
    assert sorted(discord.opened) == [ann, bob]
    assert f"code {code}" in caplog.text


async def test_a_menu_waits_when_chats_are_opened_too_fast_and_nobody_is_blamed(client, discord):
    ann = discord.person("Ann")
    discord.faults["opening"] = lambda _: error(400, 40003)
    async with bot(client, discord):
        await discord.command(ann, "help")
        create = Create([f"{discord.name}:{ann}", "someone"])
        (await client.send("stroll", discord.name, create)).unwrap()
        await eventually(lambda: discord.refused >= 2)
        discord.faults.clear()
        await discord.next_post(0, ann, "Which move?")
    assert not [post for post in discord.posts if post.public]


async def test_without_the_right_to_attach_files_a_channel_gets_text(client, discord):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    discord.faults[CHANNEL] = lambda picture: error(403, 50013) if picture else None
    async with bot(client, discord, pictures=True):
        table = await started(discord, ann, bob, "lost_cities")
        assert (table.picture, table.pinged, discord.refused) == (None, [ann], 1)
        assert "Play" in table.buttons


async def test_an_answer_outlives_its_interaction(client, discord):
    ann = discord.person("Ann")
    discord.faults["answers"] = lambda _: error(401, 50027)
    async with bot(client, discord):
        assert "You are in no match" in (await discord.command(ann, "matches")).text
    assert discord.opened == [ann]


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [(4004, Unreadable, "does not accept the bot token"), (4014, Unavailable, "4014")],
)
async def test_a_final_close_code_is_explained(client, discord, at_once, code, kind, words):
    discord.close_code = code if at_once else None
    adapter = Discord(TOKEN, [], discord.url)
    adapter.name = discord.name
    running = asyncio.create_task(Chat(client, adapter, []).run())
    if not at_once:
        await eventually(lambda: discord.commands)
        await discord.socket.close(code=code)
    with pytest.raises(kind, match=words):
        await running
