"""Turns for each CPU-second of the Thebes rules alone, in random play, listing all legal moves.

Setting up, shuffling and the final scoring are counted. `with_view` also builds and encodes the
view after each turn, as a worker does.
"""

import argparse
import json
import random
import statistics
import time

import msgspec

from turnlog.chance import Chance
from turnlog_thebes import Options
from turnlog_thebes.rules import RULES

TARGET = 10_000


def play(seats: int, seed: int, with_view: bool) -> int:
    """Plays a whole game, and gives the number of its turns."""
    pick, turns = random.Random(seed).choice, 0
    table = RULES.set_up(Options(), seats)
    piles = RULES.hide(Options(), seats, Chance(str(seed).encode()), None)
    events = RULES.start(table, piles)
    while True:
        for event in events:
            RULES.follow(piles, table, event)
            RULES.evolve(table, event)
        if with_view:
            msgspec.json.encode(RULES.view(table))
        if table.to_move is None:
            return turns
        turns += 1
        move = pick(RULES.legal(table, piles, table.to_move))
        events = RULES.decide(table, piles, table.to_move, move)


def turns_per_second(seats: int, seeds: range, with_view: bool) -> float:
    began = time.process_time()
    turns = sum(play(seats, seed, with_view) for seed in seeds)
    return turns / (time.process_time() - began)


def measure(seats: int, games: int, runs: int) -> dict[str, int]:
    # Each run has its own seeds, so that no run finds the last one's odds in the view's cache.
    batches = [range(run * games, (run + 1) * games) for run in range(runs)]
    return {
        name: round(statistics.median(turns_per_second(seats, seeds, view) for seeds in batches))
        for name, view in (("turns_per_second", False), ("with_view", True))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="games in each run")
    parser.add_argument("--runs", type=int, default=5, help="runs, of which the median counts")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.games < 1 or args.runs < 1:
        parser.error("--games and --runs must be at least 1")
    cases = {f"{seats}_players": measure(seats, args.games, args.runs) for seats in (2, 3, 4)}
    if args.json:
        print(json.dumps({**cases["2_players"], "target": TARGET, "cases": cases}))
    else:
        for name, rates in cases.items():
            print(
                f"Thebes, {name.replace('_', ' ')}: {rates['turns_per_second']:,} turns a second "
                f"(target {TARGET:,}), {rates['with_view']:,} with the view"
            )


if __name__ == "__main__":
    main()
