"""Turns for each CPU-second of the rules alone, in random play, listing every legal move.

Setting up, shuffling and final scoring are counted. The median run is reported.
"""

import random
import statistics
import time
from typing import Any

from benchmarks.report import report
from turnlog import Chance, Game, load_game

CASES = [
    ("lost_cities", 2, {}),
    ("carcassonne", 2, {}),
    ("carcassonne", 5, {"surveyors": "2"}),
    ("carcassonne", 2, {"expansions": ("river", "abbot", "inns_and_cathedrals")}),
    ("thebes", 2, {}),
    ("thebes", 4, {}),
]


def play(game: Game, seats: int, options: Any, seed: int) -> int:
    rules = game.rules[max(game.rules)]
    legal, decide, follow, evolve = rules.legal, rules.decide, rules.follow, rules.evolve
    pick = random.Random(seed).random
    table = rules.set_up(options, seats)
    hidden = rules.hide(options, seats, Chance(str(seed).encode()), None)
    events, turns = rules.start(table, hidden), 0
    while True:
        for event in events:
            follow(hidden, table, event)
            evolve(table, event)
        if (seat := table.to_move) is None:
            return turns
        moves = legal(table, hidden, seat)
        events = decide(table, hidden, seat, moves[int(pick() * len(moves))])
        turns += 1


def measure(games: int, runs: int) -> dict[str, Any]:
    figures = {}
    for name, seats, options in CASES:
        game, rates = load_game(name), []
        for run in range(runs):
            seeds, began = range(run * games, (run + 1) * games), time.process_time()
            turns = sum(play(game, seats, game.options(**options), seed) for seed in seeds)
            rates.append(turns / (time.process_time() - began))
        case = ", ".join([name, f"{seats} seats", *options])
        figures[case] = round(statistics.median(rates))
    return {"turns for each CPU-second": figures}


if __name__ == "__main__":
    report(measure, __doc__, games=100, runs=5)
