"""What the upkeep commands share: the handlers, and the telling of a report."""

from argparse import Namespace
from collections.abc import Iterable

from turnlog.bus.keys import TOURNAMENTS
from turnlog.games import game_names
from turnlog.handler import Handler
from turnlog.match import match_handler
from turnlog.upkeep.report import Report
from turnlog_cli.naming import game_name
from turnlog_cli.terminal import say, say_json, warn


def handlers(games: Iterable[str] = ()) -> list[Handler]:
    """Those of the games as typed, or of all that are installed."""
    names = dict.fromkeys(map(game_name, games)) or [*game_names(), TOURNAMENTS]
    return [handler_of(name) for name in names]


def handler_of(game: str) -> Handler:
    if game != TOURNAMENTS:
        return match_handler(game)
    from turnlog_tournaments import HANDLER

    return HANDLER


def tell(args: Namespace, report: Report, summary: str) -> int:
    """Gives the exit code."""
    if args.json:
        say_json(report)
    else:
        say("\n".join([summary, *report.notes]))
        for problem in report.problems:
            warn(f"turnlog: {problem}")
    return 1 if report.problems else 0


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
