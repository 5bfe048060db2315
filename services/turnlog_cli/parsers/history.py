"""The history service, and the questions that its database answers."""

import os
from argparse import ArgumentParser
from pathlib import Path

from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import (
    add_actions,
    add_examples,
    add_json,
    add_monitoring,
    add_repeated,
    add_settings,
    whole,
)

_WHERE = ("redis_url", "data", "database_url")


def history(parser: ArgumentParser) -> None:
    actions = add_actions(parser)
    run = actions.add_parser("run", help="follow Redis into the database; `up` does this for you")
    add_archive_after(run)
    add_settings(run, *_WHERE, "wait_replicas")
    add_monitoring(run)
    add_examples(run, "turnlog history run --database-url postgresql://USER@HOST/NAME")
    rebuild = actions.add_parser("rebuild", help="make the database again, and then return")
    rebuild.set_defaults(run="history:rebuild")
    rebuild.add_argument(
        "--archive",
        type=Path,
        metavar="DIR",
        help="what `turnlog archive` wrote; default: archive in the data folder, if any",
    )
    add_json(rebuild)
    add_settings(rebuild, *_WHERE)
    add_examples(rebuild, "turnlog history rebuild --archive ./archive")
    add_examples(parser, "turnlog history run", "turnlog history rebuild --archive ./archive")


def results(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", nargs="?", help="default: all")
    parser.add_argument("--game", dest="game_flag", metavar="GAME", help="the same")
    parser.add_argument("--player", metavar="PLAYER", help="an id or a display name")
    parser.add_argument("--opponent", metavar="PLAYER", help="only where --player met them")
    parser.add_argument("--tournament", metavar="ID")
    add_repeated(parser, "--label", "NAME:VALUE", "a label that the match must have")
    parser.add_argument("--since", metavar="TIME", help="2026-03-01 or 2026-03-01T19:30, in UTC")
    parser.add_argument("--until", metavar="TIME", help="before that time, or through that day")
    _add_pages(parser)
    _add_question(parser, "results")
    add_examples(
        parser,
        "turnlog results --player ann --opponent bob",
        "turnlog results thebes --since 2026-01-01 --csv > season.csv",
    )


def leaderboard(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    _add_pages(parser)
    _add_question(parser, "leaderboard")
    add_examples(parser, "turnlog leaderboard carcassonne --limit 10")


def player(parser: ArgumentParser) -> None:
    parser.add_argument("player", metavar="PLAYER", help="an id or a display name")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--versus", metavar="PLAYER", help="count only their meetings")
    which.add_argument("--ratings", metavar="GAME", help="their rating after each match instead")
    _add_pages(parser)
    _add_question(parser, "player")
    add_examples(
        parser, "turnlog player ann --versus bob", "turnlog player ann --ratings thebes --csv"
    )


def ratings(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="PATH", nargs="+", help="exports, bundles, or folders")
    add_repeated(parser, "--key", "KEY", "a public key that you trust, or a file of them")
    _add_forms(parser)
    add_examples(parser, "turnlog ratings ./archive --key club.pub")


def add_archive_after(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--archive-after",
        type=times.milliseconds,
        default=os.environ.get("TURNLOG_ARCHIVE_AFTER") or None,
        metavar="AGE",
        help="move matches that ended so long ago, such as 30d, from Redis to archive in the data "
        "folder; they can still be read; default: TURNLOG_ARCHIVE_AFTER, or never",
    )


def _add_pages(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=whole(1, 1000), metavar="N", help="default: 50, but all with --csv"
    )
    parser.add_argument("--after", metavar="NEXT", help="go on from an earlier page")


def _add_question(parser: ArgumentParser, name: str) -> None:
    parser.set_defaults(run=f"questions:{name}")
    _add_forms(parser)
    add_settings(parser, *_WHERE)


def _add_forms(parser: ArgumentParser) -> None:
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print JSON")
    forms.add_argument("--csv", action="store_true", help="print CSV, safe for a spreadsheet")
