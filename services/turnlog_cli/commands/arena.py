import asyncio
import os
import secrets
from argparse import Namespace
from collections import Counter
from pathlib import Path

from turnlog import Malformed, Position, Unreadable, counted, load_game, plain
from turnlog.arena import Contest, Estimate, Outcome, Standing, Standings, play_all
from turnlog.rules import read_options
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import make_folder, say, say_json, say_table, warn, write

_FAULTS_SHOWN = 5


def run(args: Namespace) -> None:
    contest = _contest(args)
    standings, faults = Standings(contest), Counter[int]()
    if args.logs is not None:
        make_folder(Path(args.logs))
    progress = Progress("Playing", "games")

    def played(outcome: Outcome) -> None:
        standings.add(outcome)
        deal, seating, round = outcome.fixture
        if outcome.log:
            write(os.path.join(args.logs, f"deal-{deal}-game-{round}.jsonl"), outcome.log)
        for seat, fault in outcome.faults.items():
            faults[seating[seat]] += 1
            if faults[seating[seat]] <= _FAULTS_SHOWN:
                name = contest.names[seating[seat]]
                with progress.hidden():
                    warn(f"turnlog: {name} loses game {round} of deal {deal}: it {fault}.")
        progress.count(standings.games, contest.games)

    with progress:
        progress.count(0, contest.games)
        asyncio.run(play_all(contest, min(args.jobs or _cores(), contest.games), played))
    if args.json:
        keys = ("game", "seats", "options", "pairs", "seed")
        facts = {key: getattr(contest, key) for key in keys}
        counts = {"games": standings.games, "unfinished": standings.unfinished}
        say_json(facts | counts | {"bots": standings.table()})
    else:
        _show(contest, standings)


def _contest(args: Namespace) -> Contest:
    game = load_game(args.game)
    if len(args.bots) < 2:
        raise Unreadable("Name two bots or more. One may be named twice.")
    seats = args.seats or max(2, game.seats[0])
    try:
        options = read_options(game, (each.partition("=")[::2] for each in args.option))
        Position.start(game, seats, options)
    except Malformed as refusal:
        raise Unreadable(refusal.message) from None
    return Contest(
        game=game.name,
        bots=tuple(args.bots),
        seats=seats,
        options=options,
        pairs=args.pairs,
        seed=secrets.token_hex(8) if args.seed is None else plain(args.seed),
        move_seconds=args.move_time,
        keeps_logs=args.logs is not None,
    )


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _show(contest: Contest, standings: Standings) -> None:
    rows = standings.table()
    deals = f"{counted(contest.pairs, 'deal')}, {standings.games} games"
    say(f"{contest.game}, {contest.seats} seats: {deals}, seed {contest.seed}\n")
    heads = ["Bot", "Wins (95%)", "Margin (95%)", "CPU a move", "Longest", "Forfeits"]
    say_table([heads, *map(_row, rows)])
    if len(rows) > 2:
        say()
        names = [row.bot for row in rows]
        crossed = ([row.bot, *(_rate(row.against.get(name)) for name in names)] for row in rows)
        say_table([["Ranks above", *names], *crossed])
    if standings.unfinished:
        say(f"\nStopped as endless, and counted as drawn: {counted(standings.unfinished, 'game')}.")


def _row(row: Standing) -> list[str]:
    times = (f"{ms:.2f} ms" for ms in (row.cpu_ms, row.longest_cpu_ms))
    return [row.bot, _rate(row.win_rate), _shown(row.margin, "+.1f"), *times, str(row.forfeits)]


def _rate(rate: Estimate | None) -> str:
    return _shown(rate, ".1%")


def _shown(estimate: Estimate | None, form: str) -> str:
    if estimate is None:
        return "-"
    span = "" if estimate.low is None else f" ({estimate.low:{form}} to {estimate.high:{form}})"
    return f"{estimate.mean:{form}}{span}"
