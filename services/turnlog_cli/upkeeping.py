"""What the upkeep commands share: the handlers, and the telling of a report."""

from argparse import Namespace
from collections.abc import Iterable

from turnlog.bus.keys import TOURNAMENTS
from turnlog.games import game_names
from turnlog.handler import Handler
from turnlog.upkeep.backing_up import Copied
from turnlog.upkeep.report import Report
from turnlog.words import counted
from turnlog_cli.naming import game_name, handler_for
from turnlog_cli.terminal import say, say_json, warn


def handlers(games: Iterable[str] = ()) -> list[Handler]:
    """Those of the games as typed, or of all that are installed."""
    names = dict.fromkeys(map(game_name, games)) or [*game_names(), TOURNAMENTS]
    return [handler_for(name) for name in names]


def tell(args: Namespace, report: Report, summary: str) -> int:
    """Gives the exit code."""
    if args.json:
        say_json(report)
    else:
        say("\n".join([summary, *report.notes]))
        for problem in report.problems:
            warn(f"turnlog: {problem}")
    return 1 if report.problems else 0


def contents(report: Copied) -> str:
    return (
        f"{counted(report.matches, 'match', 'matches')} ({report.unfinished:,} unfinished), "
        f"{counted(report.results, 'result')}, {counted(report.archived_ids, 'archived id')} "
        f"and {counted(report.service_keys, 'service key')}"
    )
