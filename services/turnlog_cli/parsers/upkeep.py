"""The commands that look after what Redis holds."""

from argparse import ArgumentParser
from pathlib import Path

from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import add_examples, add_games, add_json, add_repeated, add_settings


def status(parser: ArgumentParser) -> None:
    add_games(parser, "all that Redis knows")
    _add_shared(parser, "status:run")
    add_examples(parser, "turnlog status", "turnlog status lost_cities --json")


def archive(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="gets DIR/GAME/ID.jsonl")
    parser.add_argument(
        "--older-than",
        type=times.milliseconds,
        default=0,
        metavar="AGE",
        help="only what ended so long ago, such as 90m, 12h or 30d; default: all that has ended",
    )
    add_repeated(parser, "--game", "GAME", "default: all")
    _add_shared(parser, "upkeep:archive")
    add_examples(parser, "turnlog archive ./archive --older-than 30d")


def backup(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="keep it private: it holds secrets")
    _add_shared(parser, "upkeep:backup")
    add_examples(parser, "turnlog backup friday.backup")


def restore(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="written by `turnlog backup`")
    parser.add_argument("--partitions", metavar="N", help="for every game; default: the backup's")
    _add_shared(parser, "upkeep:restore", "lease_ms")
    add_examples(
        parser, "turnlog restore friday.backup", "turnlog restore friday.backup --partitions 8"
    )


def rebuild(parser: ArgumentParser) -> None:
    add_games(parser, "all, and tournaments")
    _add_shared(parser, "upkeep:rebuild")
    add_examples(parser, "turnlog rebuild", "turnlog rebuild lost_cities --json")


def _add_shared(parser: ArgumentParser, run: str, *settings: str) -> None:
    parser.set_defaults(run=run)
    add_json(parser)
    add_settings(parser, "redis_url", "data", *settings)
