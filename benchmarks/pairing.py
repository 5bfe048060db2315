"""CPU seconds to pair each round of a Swiss tournament with random results.

`pairing` is the conductor's work, which for a large field runs in a process of its own. `worker`
is the longest that one command keeps the tournament's worker busy, which must stay well inside
its lease.
"""

import argparse
import json
import random
import time

from turnlog import Action, LocalReferee
from turnlog import tournament_messages as messages
from turnlog_tournaments import HANDLER
from turnlog_tournaments.domain import pairing

TARGET_SECONDS = 2


def measure(entrants: int, rounds: int, table_size: int) -> list[dict[str, float]]:
    referee, luck = LocalReferee(HANDLER, seed=1), random.Random(1)

    def send(action: Action) -> float:
        started = time.process_time()
        referee.send("big", action).unwrap()
        return time.process_time() - started

    settings = messages.Settings("carcassonne", rounds=rounds, table_size=table_size)
    send(messages.Create(settings, [messages.Entry(f"p{n}") for n in range(entrants)]))
    send(messages.Start())
    measured = []
    for number in range(1, rounds + 1):
        view, started = referee.view("big"), time.process_time()
        field = pairing.field_of(messages.tournament_in(view))
        best = pairing.best(field)
        seconds = time.process_time() - started
        busy = [send(messages.Pair(number, field.by_seed(best)))]
        outcomes = []
        for table in messages.tournament_in(referee.view("big")).rounds[-1].tables:
            scores = [luck.randrange(40) for _ in table.players]
            ranks = [1 + sum(other > own for other in scores) for own in scores]
            if table.live:
                outcomes.append(messages.Outcome(table.match_id, "", "completed", ranks, scores))
        for start in range(0, len(outcomes), 100):
            busy.append(send(messages.Report(outcomes[start : start + 100])))
        repeats = field.cost(best) // field.units.repeat
        measured.append(
            {"round": number, "pairing": seconds, "worker": max(busy), "repeats": repeats}
        )
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--table-size", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    rounds = measure(args.entrants, args.rounds, args.table_size)
    slowest = max(each["pairing"] for each in rounds)
    if args.json:
        facts = {"entrants": args.entrants, "table_size": args.table_size, "rounds": rounds}
        print(json.dumps({**facts, "slowest": slowest, "target": TARGET_SECONDS}))
        return
    print("round  pairing  worker  repeats")
    for each in rounds:
        print("{round:>5}  {pairing:7.2f}  {worker:6.2f}  {repeats:>7}".format(**each))
    print(f"Slowest round of {args.entrants} entrants: {slowest:.2f} s; target: {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
