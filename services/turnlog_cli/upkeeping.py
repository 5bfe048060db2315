"""What the upkeep commands share: the handlers, and the telling of a report."""

from argparse import Namespace
from collections.abc import Iterable

from turnlog.log import Handler
from turnlog.match import counted, game_names
from turnlog.protocol import TOURNAMENTS
from turnlog.upkeep import Copied, Report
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
