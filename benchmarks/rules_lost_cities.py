"""Turns a second of the Lost Cities rules alone, listing every legal move on each turn.

Moves are picked at random, and shuffling and dealing are counted. Time is the process's CPU time.
"""

import argparse
import json
import random
import statistics
import time

from turnlog.chance import Chance
from turnlog_lost_cities import GAME, Options


def play(seed: int) -> int:
    """Plays one three-round match, and gives the number of its turns."""
    rules, options = GAME.rules[max(GAME.rules)], Options()
    legal, decide, follow, evolve = rules.legal, rules.decide, rules.follow, rules.evolve
    pick = random.Random(seed).random
    table = rules.set_up(options, 2)
    hidden = rules.hide(options, 2, Chance(str(seed).encode()), None)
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


def measure(matches: int, runs: int) -> dict[str, int]:
    rates = []
    for _ in range(runs):
        began = time.process_time()
        turns = sum(play(seed) for seed in range(matches))
        rates.append(turns / (time.process_time() - began))
    return {
        "matches": matches,
        "turns": turns,
        "runs": runs,
        "turns_per_second": round(statistics.median(rates)),
        "slowest_run": round(min(rates)),
        "fastest_run": round(max(rates)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="matches in each run")
    parser.add_argument("--runs", type=int, default=5, help="runs, of which the median counts")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if min(args.matches, args.runs) < 1:
        parser.error("--matches and --runs must be at least 1")
    result = measure(args.matches, args.runs)
    line = (
        "Lost Cities rules: {turns_per_second:,} turns a second "
        "({slowest_run:,} to {fastest_run:,} over {runs} runs of {turns:,} turns)"
    )
    print(json.dumps(result) if args.json else line.format(**result))


if __name__ == "__main__":
    main()
