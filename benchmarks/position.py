"""`Position` beside the bare rules, on the same random play, listing every legal move.

The two take turns, a game at a time. Copies and samples are made halfway through each game, and
are given in turns of `Position`.
"""

import random
from collections import Counter
from time import process_time
from typing import Any

from benchmarks import rules
from benchmarks.report import report
from turnlog import Game, Position, load_game

_REPEATS = 10


def play(game: Game, seats: int, options: Any, seed: int, most: int = -1) -> tuple[int, Position]:
    pick = random.Random(seed).random
    position, turns = Position.start(game, seats, options, seed), 0
    while position.to_move is not None and turns != most:
        moves = position.legal()
        position.play(moves[int(pick() * len(moves))])
        turns += 1
    return turns, position


def measure_case(game: Game, seats: int, options: Any, games: int) -> dict[str, Any]:
    seconds, done = dict.fromkeys(("bare", "position", "copy", "sample"), 0.0), Counter[str]()

    def note(name: str, began: float, count: int) -> None:
        seconds[name] += process_time() - began
        done[name] += count

    for seed in range(games):
        note("bare", process_time(), rules.play(game, seats, game.options(**options), seed))
        note("position", process_time(), turns := play(game, seats, options, seed)[0])
        middle = play(game, seats, options, seed, turns // 2)[1]
        note("copy", process_time(), sum(bool(middle.copy()) for _ in range(_REPEATS)))
        note("sample", process_time(), sum(bool(middle.sample(0, n)) for n in range(_REPEATS)))
    each = {name: seconds[name] / done[name] for name in seconds}
    return {
        "turns for each CPU-second": round(1 / each["position"]),
        "percent of the bare rules' speed": round(100 * each["bare"] / each["position"]),
        "a copy, in turns": round(each["copy"] / each["position"], 1),
        "a sample, in turns": round(each["sample"] / each["position"], 1),
    }


def measure(games: int) -> dict[str, Any]:
    return {
        ", ".join([name, f"{seats} seats", *options]): measure_case(
            load_game(name), seats, options, games
        )
        for name, seats, options in rules.CASES
    }


if __name__ == "__main__":
    report(measure, __doc__, games=200)
