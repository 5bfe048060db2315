"""Fits the weights of Carcassonne's or Thebes's expert, by letting it play itself.

Such an expert rates a move by a weighted sum of measures, which should be its final lead. So
each rating should equal the same seat's next one, on average, and the last should equal the
result. Least-squares temporal difference learning, LSTD(λ), solves for the weights that make it
so. It learns from every move, where a search for weights that win learns one number a game.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from turnlog import Chance, Event, View, load_game
from turnlog_thebes.messages import SiteExcavated

EXPANSIONS = ("river", "abbot", "inns_and_cathedrals")
TABLES = {
    "carcassonne": [(2, {})] * 5 + [(2, {"expansions": EXPANSIONS})] * 2 + [(3, {})],
    "thebes": [(2, {})] * 4 + [(2, {"early_exhibitions_for_two": True})] * 2 + [(3, {}), (4, {})],
}
"""The seats and options that are played, in turn."""

POINTS = ("score", "points")
"""The measure whose weight stays 1, so that all others are in points."""
TRACE = 0.6
"""λ: how much of a later surprise is put down to an earlier move."""
EXPLORATION = 0.12
"""How often a move is picked with `NOISE` points of error, to see what else would happen."""
NOISE = 2.0
MEMORY = 0.7
"""What a round's evidence counts for in the next."""
CAUTION = 30.0
"""How strongly each weight is held to its last value."""

Measures = dict[tuple[str, str], float]


class Choice(NamedTuple):
    best: Measures
    played: Measures


def lead(points: Sequence[float], seat: int) -> float:
    return points[seat] - (sum(points) - points[seat]) / (len(points) - 1)


def windfall(event: Event, table: Any) -> float:
    """The points by which a dig in Thebes beats its odds. They average 0, and only add noise."""
    if not isinstance(event, SiteExcavated):
        return 0.0
    bag = table.bags[event.site]
    return sum(event.found.artifacts) - sum(bag.artifacts) * event.found.count / bag.count


def measures(expert: Any, view: Any, move: Any, windfalls: float) -> Measures:
    found: Measures = defaultdict(float, {POINTS: -windfalls})
    for group, share, amounts in expert.measure(view, move):
        for name, amount in amounts.items():
            found[group, name] += share * amount
    return found


def play(name: str, expert: Any, weights: Any, number: int, seed: str) -> Iterator[list[Choice]]:
    """One game. For each seat its choices, and then its final lead."""
    game, luck = load_game(name), random.Random(f"{seed}-{number}")
    seats, options = TABLES[name][number % len(TABLES[name])]
    rules, players = game.rules[max(game.rules)], [str(seat) for seat in range(seats)]
    table = rules.set_up(game.options(**options), seats)
    hidden = rules.hide(game.options(**options), seats, Chance(luck.randbytes(16)), None)
    choices: list[list[Choice]] = [[] for _ in players]
    events, seat, windfalls = rules.start(table, hidden), 0, [0.0] * seats
    while True:
        for event in events:
            windfalls[seat] += windfall(event, table)
            rules.follow(hidden, table, event)
            rules.evolve(table, event)
        if (seat := table.to_move) is None:
            break
        view = View(name, "", "playing", 0, players, str(seat), table.scores, [], rules.view(table))
        rated = list(expert.rate(view, rules.legal(table, hidden, seat), weights))
        best = move = max(rated, key=lambda pair: pair[0])[1]
        if luck.random() < EXPLORATION:
            move = max(rated, key=lambda pair: luck.gauss(pair[0], NOISE))[1]
        lucky = lead(windfalls, seat)
        measured = measures(expert, view, best, lucky)
        played = measured if move is best else measures(expert, view, move, lucky)
        choices[seat].append(Choice(measured, played))
        events = rules.decide(table, hidden, seat, move)
    for seat, made in enumerate(choices):
        result = {POINTS: lead(table.scores, seat) - lead(windfalls, seat)}
        yield [*made, Choice(result, result)]


def equations(choices: list[Choice], names: list[tuple[str, str]]) -> np.ndarray:
    """A matrix whose product with the right weights is zero, on average."""
    best, played = (
        np.array([[each.get(name, 0.0) for name in names] for each in side])
        for side in zip(*choices, strict=True)
    )
    traces = played[:-1].copy()
    for turn in range(1, len(traces)):
        # What follows an experiment says nothing of the moves before it.
        if choices[turn].played is choices[turn].best:
            traces[turn] += TRACE * traces[turn - 1]
    return traces.T @ (played[:-1] - best[1:])


def fit(rounds: list[list[list[Choice]]], weights: Any) -> None:
    """Moves the weights to what the rounds so far suggest."""
    seen = (name for seats in rounds for seat in seats for each in seat for name in each.played)
    names = list(dict.fromkeys([POINTS, *seen]))
    evidence = np.zeros((len(names), len(names)))
    for seats in rounds:
        evidence = MEMORY * evidence + sum(equations(choices, names) for choices in seats)
    old = np.array([weights[group][name] for group, name in names])
    steadied = evidence + CAUTION * np.eye(len(names))
    new, free = old.copy(), np.array([name != POINTS for name in names])
    assets = np.array([is_asset(*name) for name in names])
    while True:
        wanted = CAUTION * old - steadied[:, ~free] @ new[~free]
        new[free] = np.linalg.solve(steadied[np.ix_(free, free)], wanted[free])
        if not (negative := assets & (new < 0)).any():
            break
        new[negative], free[negative] = 0.0, False
    for (group, name), weight in zip(names, new, strict=True):
        weights[group][name] = round(float(weight), 3)


def is_asset(group: str, name: str) -> bool:
    """Such a weight may not be negative: the bot would squander the thing, and so prove it bad."""
    return group in ("cards", "supply") or name == "special permission"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--games", type=int, default=96, help="in each round")
    parser.add_argument("--seed", default="tuning")
    parser.add_argument("--out", type=Path, help="default: the expert's own weights.json")
    args = parser.parse_args()
    expert = import_module(f"turnlog_{args.game}.expert")
    out = args.out or Path(expert.__file__).with_name("weights.json")
    # A new measure starts at no weight.
    weights = defaultdict(lambda: defaultdict(float))
    for group, known in expert.WEIGHTS.items():
        weights[group].update(known)
    rounds = []
    for done in range(args.rounds):
        numbers = range(done * args.games, (done + 1) * args.games)
        rounds.append([s for n in numbers for s in play(args.game, expert, weights, n, args.seed)])
        fit(rounds, weights)
        out.write_text(json.dumps(weights, indent=2) + "\n")
        print(f"round {done + 1} of {args.rounds}: {time.process_time():.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
