import asyncio
import re
import signal

import pytest

from tests.services.chat.discord_stand_in import CHANNEL, TOKEN, DiscordStandIn
from tests.services.chat.posts import assert_nothing_leaked
from tests.services.chat.room import GAMES
from tests.services.chat.serving import pick_a_move, serving
from tests.support.stack import eventually
from turnlog import Unreadable
from turnlog_chat.commands.routing import COMMANDS

Discord = pytest.importorskip("turnlog_chat.adapters.discord").Discord


@pytest.fixture
async def discord():
    async with DiscordStandIn() as stand_in:
        yield stand_in


def bot(client, discord, pictures=False):
    adapter = Discord(TOKEN, list(GAMES.values()), discord.url)
    adapter.pictures = pictures
    return serving(client, adapter, discord)


async def started(discord, host, guest, game, **options):
    start = len(discord.posts)
    await discord.command(host, "new", game=game, opponent=guest, **options)
    await discord.press(guest, await discord.next_post(start, CHANNEL), "Check in")
    return await discord.next_post(start, CHANNEL, "to move")


async def test_a_match_is_played_with_components_pictures_and_a_rate_limit(client, discord):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    async with bot(client, discord, pictures=True):
        assert set(discord.commands) == set(COMMANDS) and discord.intents == 0
        table = await started(discord, ann, bob, "lost_cities", text="rounds=1 turn_limit=2")
        assert (await discord.press(bob, table, "My hand")).picture
        assert (await discord.press(bob, table, "Play")).text.startswith("It is not your turn.")
        discord.throttle_next.add(CHANNEL)
        for user in (ann, bob):
            assert table.picture and table.pinged == [user]
            start = len(discord.posts)
            await pick_a_move(discord, user, await discord.press(user, table, "Play"))
            table = await discord.next_post(start, CHANNEL)
        assert list(table.buttons) == ["Rematch"] and discord.throttled == 1


async def test_long_menus_long_texts_and_a_repeated_interaction_keep_within_limits(client, discord):
    ann, bob = discord.person("Ann"), discord.person("Bob")
    async with bot(client, discord) as chat:
        table = await started(discord, ann, bob, "stroll")
        menu = await discord.press(ann, table, "Play")
        assert isinstance(menu.buttons["stride 25"], tuple)
        menu = await discord.press(ann, menu, "More")
        assert (await discord.press(ann, menu, "stride 26")).text == "Played: stride 26"
        assert "out of date" in (await discord.press(ann, menu, "stride 26")).text
        await discord.command(bob, "move", text="stride 1")
        repeated = discord.latest
        await discord.command(ann, "move", text="stride 1")
        await discord.deliver(repeated)
        assert "Bob to move" in (await discord.command(bob, "turn")).text
        for game in GAMES:
            await discord.command(ann, "rules", game=game)
            await chat.idle()
        assert "/standings" in (await discord.command(ann, "help", direct=True)).text
    (match,) = (await client.matches("stroll", player=f"{discord.name}:{ann}")).matches
    assert match.scores == [4, 1]


async def test_an_interaction_is_acknowledged_while_the_referee_is_stuck(world, client, discord):
    worker = next(process for process in world.processes if process.args[-1] == "stroll")
    async with bot(client, discord):
        worker.send_signal(signal.SIGSTOP)
        try:
            asked = asyncio.create_task(
                discord.command(discord.person("Ann"), "new", game="stroll")
            )
            await eventually(lambda: any("public" in i for i in discord.interactions.values()), 10)
            assert discord.posts == []
        finally:
            worker.send_signal(signal.SIGCONT)
        assert "You have a seat" in (await asked).text


async def test_names_ping_nobody_and_change_no_formatting(client, discord):
    names = ["@everyone", "<@123>", "*x* _y_ ||z||", "```\n# big", "</b> [a](b)", "> - :x: 1. q"]
    async with bot(client, discord) as chat:
        for host, guest in zip(names[::2], names[1::2], strict=True):
            host, guest = discord.person(host), discord.person(guest)
            await started(discord, host, guest, "lost_cities")
            await discord.command(guest, "resign", text="yes")
            await chat.idle()
    public = [post for post in discord.posts if post.public]
    assert sum("Rematch" in post.buttons for post in public) == 3
    for post in public:
        assert set(post.pinged) <= set(discord.names)
        content = re.sub(r"\A<@\d+>\n", "", post.raw["content"])
        text, *fenced = content.split("```")
        assert len(fenced) in (0, 2)
        assert not re.search(r"[*_~`|<>\[\]@]|^\s*[#-]|:\w+:", re.sub(r"\\.", "=", text), re.M)


async def test_a_wrong_token_is_named_as_the_cause_and_not_repeated(client, discord):
    adapter = Discord(TOKEN + "x", [], discord.url)
    with pytest.raises(Unreadable, match="does not accept the bot token") as refusal:
        async with serving(client, adapter, discord):
            pass
    assert "secret-part" not in str(refusal.value)


async def test_killed_in_mid_match_the_bot_carries_on_and_loses_no_notice(
    world, client, discord, tmp_path
):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", "utf-8-sig")

    async def launch():
        discord.commands = {}
        flags = "--token-file", tmp_path / "token", "--api-url", discord.url, "--no-pictures"
        process = world.spawn("chat", "discord", *flags)
        await eventually(lambda: discord.commands)
        return process

    ann, bob = discord.person("Ann"), discord.person("Bob")
    first = await launch()
    table = await started(discord, ann, bob, "lost_cities", text="rounds=1 turn_limit=2")
    discord.hanging.add(CHANNEL)
    await pick_a_move(discord, ann, await discord.press(ann, table, "Play"))
    await eventually(lambda: discord.hung)
    first.kill()
    first.wait()
    discord.hanging.clear()

    start, second = len(discord.posts), await launch()
    notice = await discord.next_post(start, CHANNEL)
    assert notice.pinged == [bob] and "Ann draws" in notice.text
    # A button from before the kill still works.
    await pick_a_move(discord, bob, await discord.press(bob, table, "Play"))
    await discord.next_post(start, CHANNEL, "Round 1 ends")
    second.terminate()
    await eventually(lambda: second.poll() is not None)
    printed = first.log.read_text() + second.log.read_text()
    assert second.returncode == 0 and "secret-part" not in printed and "Traceback" not in printed
    await assert_nothing_leaked(client, discord.posts, {f"discord:{ann}": "Ann"})
