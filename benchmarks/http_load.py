"""The load of `load.py`, over HTTP: each player has a token and a connection of their own."""

import asyncio
import selectors
import socket
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import httptools
import msgspec

from benchmarks.load import GAME, played
from turnlog_gateway.access.tokens import Tokens

SEATS = ("ann", "bob")


class Player:
    """A connection that stays open, and has one request under way at a time."""

    def __init__(self, port: int, token: str) -> None:
        self.wire = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._token = token
        self._parser = httptools.HttpResponseParser(self)
        self._body, self._complete = b"", False

    def request(self, path: str, fields: dict[str, Any]) -> bytes:
        body = msgspec.json.encode(fields)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self._token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        return head.encode() + body

    def answered(self) -> bool:
        """Reads what has come. A whole reply must be `ok`, and hold the player's hand."""
        if not (data := self.wire.recv(1 << 16)):
            raise RuntimeError("the gateway closed a connection")
        self._parser.feed_data(data)
        if not self._complete:
            return False
        if b'"ok":true' not in self._body or b'"hand":' not in self._body:
            raise RuntimeError(f"refused: {self._body.decode()}")
        self._body, self._complete = b"", False
        return True

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        self._complete = True


Table = dict[str, Player]
Script = list[tuple[Player, bytes]]


def seat(stack: Any, port: int, matches: int, closing: ExitStack) -> list[Table]:
    async def issue() -> list[dict[str, str]]:
        async with stack.client() as client:
            issue = Tokens(client.bus).issue
            return [
                {name: (await issue(f"{name}{n}", operator=False)).token for name in SEATS}
                for n in range(matches)
            ]

    tables = [{name: Player(port, each[name]) for name in SEATS} for each in asyncio.run(issue())]
    for table in tables:
        for player in table.values():
            closing.enter_context(player.wire)
    return tables


def create(stack: Any, prefix: str, tables: Sequence[Table]) -> list[Script]:
    """Creates a match of one round for each table, and gives its moves, ready for the socket."""

    async def script(client: Any, n: int, table: Table) -> Script:
        first, *moves = played(n % 25, 1)
        players = [f"{name}{n}" for name in SEATS]
        (await client.send(GAME, f"{prefix}{n}", first["command"] | {"players": players})).unwrap()
        path, script = f"/v1/{GAME}/matches/{prefix}{n}/moves", []
        for move in moves:
            player = table[move["player"]]
            fields = {"id": str(uuid.uuid4()), "move": move["command"], "include": ["view"]}
            fields["expect_version"] = move["expect_version"]
            script.append((player, player.request(path, fields)))
        return script

    async def create_all() -> list[Script]:
        async with stack.client() as client:
            return await asyncio.gather(*(script(client, *each) for each in enumerate(tables)))

    return asyncio.run(create_all())


def drive(matches: Sequence[Script]) -> int:
    """Plays the scripts to their ends. Gives the number of moves."""
    total, answered = sum(map(len, matches)), 0
    with selectors.DefaultSelector() as selector:
        for script in matches:
            remaining = iter(script)
            for player in {player for player, _ in script}:
                selector.register(player.wire, selectors.EVENT_READ, (player, remaining))
            player, request = next(remaining)
            player.wire.sendall(request)
        while answered < total:
            if not (ready := selector.select(60)):
                raise RuntimeError("the gateway does not answer")
            for key, _ in ready:
                player, remaining = key.data
                if player.answered():
                    answered += 1
                    if following := next(remaining, None):
                        following[0].wire.sendall(following[1])
    return total
