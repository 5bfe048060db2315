"""Puts turnlog in an IRC channel, to show how little a new platform needs.

    turnlog up &
    python examples/irc_adapter.py 127.0.0.1 6667 '#games'

Then say `!help` in the channel. A player is known by their nick, and whoever holds the nick sees
the hand: use a network that protects nicks, and that lets the bot send a board without throttling.
"""

import argparse
import asyncio
import uuid

from turnlog import Client
from turnlog_chat import Adapter, Chat, Incoming, Outgoing, Person, Unreachable

WELCOME, NO_SUCH_NICK, NICK_IN_USE = "001", "401", "433"


class Irc(Adapter):
    name = "irc"
    prefix = "!"
    logins = False  # Anyone may take a free nick, and would keep its player for good.
    max_text = 380  # A line has 512 bytes, with the sender and the target.
    reach_hint = "Come back under the same nick."

    def __init__(self, host: str, port: int, channel: str, nick: str) -> None:
        self.address, self.channel, self.nick = (host, port), channel, nick
        self.writer: asyncio.StreamWriter | None = None
        self.one_at_a_time = asyncio.Lock()
        self.outcome: asyncio.Queue[str] = asyncio.Queue()

    def measure(self, text: str) -> int:
        return len(text.encode())

    async def connect(self) -> None:
        self.reader, self.writer = await asyncio.open_connection(*self.address)
        self.write(f"NICK {self.nick}", f"USER {self.nick} 0 * :turnlog")
        while (verb := (await self.read())[1]) != WELCOME:
            if verb == NICK_IN_USE:
                raise SystemExit(f"The nick {self.nick} is taken.")
        self.write(f"JOIN {self.channel}")

    async def close(self) -> None:
        if self.writer:
            self.writer.close()

    async def listen(self, chat: Chat) -> None:
        while True:
            nick, verb, words = await self.read()
            if verb in ("PONG", NO_SUCH_NICK):
                self.outcome.put_nowait(verb)
            elif verb == "PRIVMSG" and not words[-1].startswith("\x01"):
                incoming = Incoming(
                    id=uuid.uuid4().hex,  # IRC has no message ids, and never delivers twice.
                    sender=Person(nick.lower(), nick, handle=nick),
                    channel=None if words[0].lower() == self.nick.lower() else words[0].lower(),
                    text=words[-1],
                )
                await chat.receive(incoming)

    async def send(self, channel: str, message: Outgoing) -> None:
        # The text names whoever is pinged, which is all that a ping is on IRC. A NOTICE would be
        # the polite verb for a bot, but a server reports no failure of one.
        lines = [*message.text.splitlines(), *message.board.splitlines()]
        async with self.one_at_a_time:
            self.write(*(f"PRIVMSG {channel} :{line}" for line in lines if line.strip()))
            # The server answers in order, so its PONG says that it has taken every line.
            self.write("PING :sent")
            heard = [await self.outcome.get()]
            while heard[-1] != "PONG":
                heard.append(await self.outcome.get())
        if NO_SUCH_NICK in heard:
            raise Unreachable(f"{channel} is not on this network.")

    async def send_private(self, user: str, message: Outgoing) -> None:
        if not user[:1] or user[0] in "#&+!$:" or set(user) & set(" ,"):
            raise Unreachable("That is no nick.")
        await self.send(user, message)

    def write(self, *lines: str) -> None:
        assert self.writer is not None
        self.writer.write("".join(f"{line}\r\n" for line in lines).encode())

    async def read(self) -> tuple[str, str, list[str]]:
        """The next line's sender, verb and arguments."""
        line = (await self.reader.readline()).decode(errors="replace")
        if not line:
            raise ConnectionError("The IRC server closed the connection.")
        source, _, rest = line[1:].partition(" ") if line.startswith(":") else ("", "", line)
        head, colon, tail = rest.rstrip("\r\n").partition(" :")
        verb, *words = [*head.split(), *([tail] if colon else [])] or [""]
        if verb == "PING":
            self.write(f"PONG :{words[-1]}")
        return source.partition("!")[0], verb, words


async def main() -> None:
    parser = argparse.ArgumentParser(description="Play turnlog's games on IRC.")
    parser.add_argument("host")
    parser.add_argument("port", type=int)
    parser.add_argument("channel")
    parser.add_argument("--nick", default="turnlog")
    args = parser.parse_args()
    async with Client() as client:
        await Chat(client, Irc(args.host, args.port, args.channel, args.nick)).run()


if __name__ == "__main__":
    asyncio.run(main())
