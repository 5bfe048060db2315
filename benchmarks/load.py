"""A load generator cheap enough to share two cores with what it measures.

Matches are played beforehand in process, under fixed deals. Their commands, each with a UUID
and asking for the mover's view, then go down a bare socket. A match's next move is sent when
the reply to its last has come.
"""

import random
import socket
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import hiredis
import msgspec
import psutil

from turnlog import LocalReferee
from turnlog.bus import Partition

GAME = "lost_cities"
KEYS = Partition(GAME, 0)
DECK = [colour + rank for colour in "YBWGR" for rank in [*"III23456789", "10"]]

Script = list[bytes]


@cache
def played(seed: int, rounds: int) -> list[dict[str, Any]]:
    decks = [random.Random(f"{seed}/{n}").sample(DECK, len(DECK)) for n in range(rounds)]
    create = {
        "type": "create",
        "players": ["ann", "bob"],
        "options": {"rounds": rounds},
        "deal": {"decks": decks},
    }
    referee = LocalReferee(GAME, seed=seed)
    referee.send("m", create).unwrap()
    referee.play_out("m", {"ann": "sensible", "bob": "sensible"})
    log = referee.export("m")
    moves = (log.record(version) for version in range(2, len(log.records) + 1))
    return [{"command": create}] + [
        {"player": r.player, "expect_version": r.version - 1, "command": r.command} for r in moves
    ]


def scripts(prefix: str, matches: int, rounds: int) -> list[Script]:
    return [queued(f"{prefix}{n}", n, played(n % 25, rounds)) for n in range(matches)]


def queued(match_id: str, ref: int, commands: Sequence[dict[str, Any]]) -> Script:
    """Commands as XADDs, ready for the socket."""
    fixed = {"match_id": match_id, "reply_to": "load", "include": ["view"], "ref": ref}
    encoded = (msgspec.json.encode({"id": str(uuid.uuid4())} | fixed | each) for each in commands)
    return [hiredis.pack_command(("XADD", KEYS.commands, "*", "__data__", e)) for e in encoded]


def drive(port: int, matches: Sequence[Any], last: dict[int, bytes] | None = None) -> int:
    """Plays the scripts to their ends. Gives the number of replies, all of which were `ok`.
    `last` gets each match's latest reply, by `ref`, for a script that is written as it goes."""
    remaining = [iter(script) for script in matches]
    total, answered, position = sum(map(len, matches)), 0, b"0-0"
    reader, replies = hiredis.Reader(), KEYS.replies("load")
    due = [hiredis.pack_command(("DEL", replies)), *map(next, remaining)]
    with socket.create_connection(("127.0.0.1", port), timeout=60) as wire:
        wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while answered < total:
            due.append(hiredis.pack_command(("XTRIM", replies, "MINID", "~", position)))
            due.append(hiredis.pack_command(("XREAD", "BLOCK", 0, "STREAMS", replies, position)))
            wire.sendall(b"".join(due))
            for _ in due:
                while (answer := reader.gets()) is False:
                    reader.feed(wire.recv(1 << 20))
            due = []
            for position, (_, reply) in answer[0][1]:  # noqa: B007
                if b'"ok":true' not in reply:
                    raise RuntimeError(f"refused: {reply.decode()}")
                answered += 1
                ref = int(reply[reply.rindex(b":") + 1 : -1])
                if last is not None:
                    last[ref] = reply
                if following := next(remaining[ref], None):
                    due.append(following)
    return answered


@dataclass
class Cost:
    moves: int = 0
    seconds: float = 0
    worker_seconds: float = 0
    redis_seconds: float = 0

    @property
    def cpu_us(self) -> float:
        return 1e6 * (self.worker_seconds + self.redis_seconds) / self.moves

    def figures(self) -> dict[str, Any]:
        return {
            "moves": self.moves,
            "moves a second": round(self.moves / self.seconds),
            "worker CPU for a move, µs": round(1e6 * self.worker_seconds / self.moves, 1),
            "Redis CPU for a move, µs": round(1e6 * self.redis_seconds / self.moves, 1),
        }

    @contextmanager
    def counting(self, worker: int, redis: int) -> Iterator[None]:
        began, before = time.perf_counter(), (cpu_seconds(worker), cpu_seconds(redis))
        yield
        self.seconds += time.perf_counter() - began
        self.worker_seconds += cpu_seconds(worker) - before[0]
        self.redis_seconds += cpu_seconds(redis) - before[1]

    def play(self, stack: Any, worker: Any, matches: Sequence[Script]) -> None:
        """Creates the matches untimed, then counts their moves."""
        drive(stack.server.port, [script[:1] for script in matches])
        moves = [script[1:] for script in matches]
        with self.counting(worker.pid, stack.server.process.pid):
            self.moves += drive(stack.server.port, moves)


def cpu_seconds(pid: int) -> float:
    """User and system time, with that of children, such as a rewrite of the append-only file."""
    return float(sum(psutil.Process(pid).cpu_times()[:4]))


def megabytes(pid: int) -> int:
    return round(psutil.Process(pid).memory_info().rss / 1e6)
