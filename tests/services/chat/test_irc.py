import asyncio
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.services.chat.posts import Post, assert_nothing_leaked
from tests.support.shared import ROOT, need
from tests.support.stack import eventually
from turnlog.bus.embedded import free_port

EXAMPLE = ROOT / "examples" / "irc_adapter.py"
CONFIG = """\
[Global]
Name = irc.test
Info = test
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = hello
[Limits]
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
IncludeDir = {folder}/none
"""


@pytest.fixture
async def port(world):
    ngircd, port = need("ngircd"), free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "ngircd.conf"
        config.write_text(CONFIG.format(port=port, folder=folder))
        server = world.spawn("--nodaemon", "--config", config, program=[ngircd])

        def listens():
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        await eventually(listens)
        yield port
        server.kill()


class User:
    def __init__(self, nick):
        self.nick, self.posts = nick, []

    async def join(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.send(f"NICK {self.nick}\r\nUSER u 0 * :u")
        await self.hear(" 001 ")
        self.send("JOIN #games")
        await self.hear(" 366 ")

    def send(self, line):
        self.writer.write(f"{line}\r\n".encode())

    async def hear(self, words):
        while True:
            line = await asyncio.wait_for(self.reader.readline(), 60)
            assert 0 < len(line) <= 512
            head, _, text = line.decode().strip().partition(" :")
            if "PRIVMSG" in head:
                self.posts.append(Post(head.split()[-1], "#games" in head, text))
            if words in line.decode():
                return text


async def test_the_irc_example_plays_a_match_on_a_real_server(world, client, port):
    ann, bob = User("Ann"), User("Bob")
    for user in (ann, bob):
        await user.join(port)
    bot = world.spawn("127.0.0.1", port, "#games", program=[sys.executable, EXAMPLE])
    await ann.hear("turnlog!")
    ann.send("PRIVMSG #games :!new lost_cities rounds=1 turn_limit=4")
    await bob.hear("To take your seat")
    bob.send("PRIVMSG #games :!join")
    for user, to in ((ann, "#games"), (bob, "turnlog")) * 2:
        move = (await user.hear("Type a move, such as: ")).partition("such as: ")[2]
        user.send(f"PRIVMSG {to} :{move}")
    await ann.hear("Round 1 ends")
    (match,) = (await client.matches("lost_cities", player="irc:ann")).matches
    assert (match.status, match.players) == ("finished", ["irc:ann", "irc:bob"])
    assert any("Your hand" in post.text for post in ann.posts)
    await assert_nothing_leaked(client, ann.posts, {"irc:ann": "Ann"})
    bot.kill()
    for user in (ann, bob):
        user.writer.close()
