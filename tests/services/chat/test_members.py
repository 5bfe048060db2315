"""One directory of names, logins, bans, and links to the web page."""

import asyncio
import re

import pytest

from tests.services.chat.discord_stand_in import CHANNEL
from tests.services.chat.room import Room
from tests.services.chat.test_discord import bot, discord, started  # noqa: F401
from tests.support.stack import eventually
from turnlog.members import Club
from turnlog.protocol import Create
from turnlog.tournament_messages import TOURNAMENTS, Settings, SignUp, Start
from turnlog.tournament_messages import Create as Open
from turnlog_chat import Person
from turnlog_chat.store import Store

SITE = "https://club.example/our_games"


@pytest.fixture(autouse=True)
def site(monkeypatch):
    monkeypatch.setenv("TURNLOG_PUBLIC_URL", SITE + "/")


@pytest.fixture
def club(client):
    return Club(client.bus)


@pytest.fixture
def member(world):
    async def run(*words):
        done = await asyncio.to_thread(world.run, "member", *words)
        assert done.returncode == 0, done.stderr

    return run


async def test_login_gives_a_code_for_one_use_in_private(room, club):
    (post,) = await room.say("ann", "!login")
    code = await club.logins.look(post.text.partition(f"{SITE}/#login=")[2])
    assert (post.to, code.terms.player, code.uses) == ("ann", room.player("ann"), 1)
    room.closed_to.add("ann")
    assert await room.hear("ann", "!login") == "I cannot write to Ann in private."
    room.logins = False
    assert "cannot prove who you are" in await room.hear("bob", "!login")


async def test_without_an_address_there_are_no_links(client, monkeypatch):
    monkeypatch.delenv("TURNLOG_PUBLIC_URL")
    async with Room(client) as room:
        assert "TURNLOG_PUBLIC_URL" in await room.hear("ann", "!login")
        await room.begin("stroll")
        ended = await room.hear("ann", "!resign yes")
        assert "Bob wins" in ended and "Replay" not in ended


async def test_a_played_match_ends_with_a_link_for_each_audience(room):
    await room.say("ann", "!new stroll")
    assert "Replay" not in await room.hear("ann", "!leave")
    await room.say("ann", "!new stroll")
    id = (await room.view()).match_id
    await room.say("bob", f"!join #{id}", channel=None)
    told = await room.say("ann", "!resign yes")
    assert [post.to for post in told if f"{SITE}/matches/stroll/{id}" in post.text] == [
        "#main",
        "bob",
    ]


async def test_discord_gets_links_unescaped_and_without_a_preview(client, discord):  # noqa: F811
    ann, bob = discord.person("Ann"), discord.person("Bob")
    async with bot(client, discord):
        post = await discord.command(ann, "login")
        assert re.search(f"<{SITE}/#login=[0-9a-f]+>$", post.raw["content"]) and not post.public
        await started(discord, ann, bob, "lost_cities")
        await discord.command(bob, "resign", text="yes")
        ended = await discord.next_post(0, CHANNEL, "Replay")
        assert re.search(rf"<{SITE}/matches/lost_cities/\w+>", ended.raw["content"])


async def test_chat_and_the_web_share_names_and_a_namesake_shows_the_platform(room, club):
    await club.directory.choose("web:a", "Ann")
    await room.say("ann", "!help", name="Аnn")  # Cyrillic
    create = Create(["web:a", room.player("ann")])
    (await room.client.send("stroll", room.name, create)).unwrap()
    assert f": Ann (to move), Аnn ({room.name})" in await room.hear("ann", "!matches")
    assert await club.directory.name(room.player("ann")) == f"Аnn ({room.name})"


async def test_a_tournaments_match_shows_the_rosters_names(room):
    send = room.client.send
    (await send(TOURNAMENTS, room.name, Open(Settings(game="stroll")))).unwrap()
    for player, name in ((room.player("ann"), "Ann Ames"), ("p7", "Bob Best")):
        (await send(TOURNAMENTS, room.name, SignUp(name, "00" * 16), player=player)).unwrap()
    (await send(TOURNAMENTS, room.name, Start())).unwrap()
    notice = (await eventually(lambda: room.posts))[0]
    assert "Ann Ames" in notice.text and "Bob Best" in notice.text
    (await send(TOURNAMENTS, room.name, {"type": "abort", "reason": "done"})).unwrap()


async def test_the_operators_name_holds_whatever_the_platform_says(room, member):
    await room.begin("stroll")
    await member("rename", room.player("ann"), "Annabel")
    assert "Annabel to move" in await room.hear("ann", "!turn", name="Rude")


async def test_a_forgotten_name_is_gone_until_its_owner_speaks(room, club, member):
    await room.begin("stroll")
    await member("forget", room.player("ann"))
    assert "have not met" in await room.hear("bob", "!new stroll @ann")
    assert "Ann" not in await room.hear("bob", "!turn", mentioned=(Person("ann", "Ann"),))
    assert await club.directory.names([room.player("ann")]) == {}
    assert "Ann to move" in await room.hear("ann", "!turn")


async def test_names_that_the_first_release_kept_are_adopted_unless_forgotten(room, club, member):
    store = Store(room.client.bus, room.name)
    for user, name in (("cy", "Cyril"), ("dee", "Deirdre")):
        await room.client.bus.redis.hset(store._key("user", user), "name", name)
    await member("forget", room.player("dee"))
    create = Create([room.player("cy"), room.player("dee")])
    (await room.client.send("stroll", room.name, create)).unwrap()
    shown = await room.hear("eve", f"!history #{room.name}")
    assert "Cyril" in shown and "Deirdre" not in shown
    assert await club.directory.name(room.player("cy")) == "Cyril"
    assert await store.old_names(["cy", "dee"]) == {}


async def test_a_banned_player_can_do_nothing_and_is_sent_nothing(room, club):
    await room.begin("stroll")
    await club.banned.add(room.player("bob"))
    assert [post.to for post in await room.say("ann", "!stride 1")] == ["#main"]
    answers = await room.press("bob", room.last("#main"), "Play")
    for text in ("!stride 1", "!login", "!new stroll"):
        answers += await room.say("bob", text, name="Rude")
    assert [(p.to, p.text) for p in answers] == [("bob", "You are banned from playing here.")] * 4
    assert "cannot play here" in await room.hear("ann", "!new stroll @bob")
    assert await club.directory.name(room.player("bob")) == "Bob"
    await club.banned.remove(room.player("bob"))
    await room.say("bob", "!stride 2", name="Bob")
    assert (await room.view()).scores == [1, 2]
