"""The Carcassonne rules alone, in random play, listing all legal moves each turn."""

import argparse
import json
import random
import statistics
import time

from turnlog.chance import Chance
from turnlog_carcassonne.messages import Options
from turnlog_carcassonne.rules import RULES

TARGET = 8_000


def play(options: Options, seats: int, seed: int) -> tuple[int, int]:
    """One whole game, shuffle and final scoring included: (turns, legal moves listed)."""
    choose = random.Random(seed).choice
    table = RULES.set_up(options, seats)
    hidden = RULES.hide(options, seats, Chance(str(seed).encode()), None)
    events = RULES.start(table, hidden)
    turns = listed = 0
    while True:
        for event in events:
            RULES.follow(hidden, table, event)
            RULES.evolve(table, event)
        if (seat := table.to_move) is None:
            return turns, listed
        legal = RULES.legal(table, hidden, seat)
        events = RULES.decide(table, hidden, seat, choose(legal))
        turns += 1
        listed += len(legal)


def measure(options: Options, seats: int, games: int, runs: int) -> dict[str, float]:
    rates, turns, listed = [], 0, 0
    for run in range(runs):
        began = time.process_time()
        played = [play(options, seats, run * games + game) for game in range(games)]
        seconds = time.process_time() - began
        turns, listed = map(sum, zip(*played, strict=True))
        rates.append(turns / seconds)
    return {
        "turns_per_second": round(statistics.median(rates)),
        "legal_moves_per_turn": round(listed / turns, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, help="games in each run")
    parser.add_argument("--runs", type=int, default=5, help="the median run is reported")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if min(args.games, args.runs) < 1:
        parser.error("--games and --runs must be 1 or more")
    cases = {
        "two_players": measure(Options(), 2, args.games, args.runs),
        "five_players_with_surveyors": measure(Options(surveyors="2"), 5, args.games, args.runs),
    }
    if args.json:
        print(json.dumps({**cases["two_players"], "target": TARGET, "cases": cases}))
        return
    for name, case in cases.items():
        print(
            f"{name.replace('_', ' ')}: {case['turns_per_second']:,} turns for each CPU-second, "
            f"{case['legal_moves_per_turn']} legal moves a turn (target {TARGET:,})"
        )


if __name__ == "__main__":
    main()
