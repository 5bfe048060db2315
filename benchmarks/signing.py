"""What a signed move costs the worker and Redis, beside an unsigned one and one bare signature
check. Waves of one-round matches of Lost Cities take turns, and medians are given."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import msgspec
from nacl.signing import SigningKey

from benchmarks.load import GAME, Cost, drive, played, queued
from benchmarks.report import report
from tests.support.stack import Stack
from turnlog import Signer

KEYS = {"ann": Signer(), "bob": Signer()}


@dataclass
class Moves:
    """A script that signs each move after the reply to the last. Unsigned ones are signed too,
    and sent without, so that both kinds reach the worker at one pace."""

    match_id: str
    ref: int
    moves: list[dict[str, Any]]
    last: dict[int, bytes]
    signs: bool

    def __len__(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[bytes]:
        for move in self.moves:
            player, head = move["player"], msgspec.json.decode(self.last[self.ref])["head"]
            signed = KEYS[player].sign(GAME, self.match_id, player, head, move["command"])
            yield from queued(
                self.match_id, self.ref, [move | {"signed": signed} if self.signs else move]
            )


def wave_cost(stack: Stack, worker: Any, prefix: str, matches: int, *, signs: bool) -> Cost:
    keys = {"keys": [key.public_key for key in KEYS.values()]} if signs else {}
    last: dict[int, bytes] = {}
    creates, scripts, cost = [], [], Cost()
    for ref in range(matches):
        create, *moves = played(ref % 25, 1)
        creates.append(queued(f"{prefix}{ref}", ref, [{"command": create["command"] | keys}]))
        scripts.append(Moves(f"{prefix}{ref}", ref, moves, last, signs))
    drive(stack.server.port, creates, last)
    with cost.counting(worker.pid, stack.server.process.pid):
        cost.moves = drive(stack.server.port, scripts, last)
    return cost


def check_us(times: int = 2000) -> float:
    key = SigningKey.generate()
    signed, began = key.sign(bytes(200)), time.process_time()
    for _ in range(times):
        key.verify_key.verify(signed)
    return 1e6 * (time.process_time() - began) / times


def measure(matches: int, waves: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        worker = stack.worker(GAME)
        runs = [
            (
                wave_cost(stack, worker, f"u{wave}-", matches, signs=False),
                wave_cost(stack, worker, f"s{wave}-", matches, signs=True),
                check_us(),
            )
            for wave in range(waves)
        ]
    unsigned, signed, checks = zip(*runs, strict=True)
    extra = median((after.cpu_us - check) / before.cpu_us - 1 for before, after, check in runs)
    return {
        "an unsigned move": _medians(unsigned),
        "a signed move": _medians(signed),
        "one signature check, µs": round(median(checks)),
        "what else signing adds, % of an unsigned move": round(100 * extra),
    }


def _medians(costs: Sequence[Cost]) -> dict[str, int]:
    return {
        "worker CPU, µs": round(median(1e6 * each.worker_seconds / each.moves for each in costs)),
        "Redis CPU, µs": round(median(1e6 * each.redis_seconds / each.moves for each in costs)),
    }


if __name__ == "__main__":
    report(measure, __doc__, matches=200, waves=15)
