import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from turnlog_cli.options import add_examples, add_json, add_settings

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="gets DIR/GAME/ID.jsonl")
    parser.add_argument(
        "--older-than",
        type=_milliseconds,
        default=0,
        metavar="AGE",
        help="only what ended so long ago, such as 90m, 12h or 30d; default: all that has ended",
    )
    parser.add_argument("--game", action="append", default=[], help="default: all; may be repeated")
    add_json(parser)
    add_settings(parser, "redis_url", "data")
    add_examples(parser, "turnlog archive ./archive --older-than 30d")


def _milliseconds(text: str) -> int:
    if text == "0":
        return 0
    if not (parts := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([smhdw])", text.strip())):
        raise ArgumentTypeError(f"{text[:40]!r} is not a number with s, m, h, d or w, such as 30d")
    return int(float(parts[1]) * _SECONDS[parts[2]] * 1000)


def run(args: Namespace) -> int:
    from turnlog.match import counted
    from turnlog.upkeep import archive
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import Progress
    from turnlog_cli.upkeeping import handlers, tell

    job = handlers(args.game), args.folder, args.older_than
    with Progress() as progress:
        report = with_client(args, lambda client: archive(client.bus, *job, progress.show))
    summary = f"Moved {counted(report.matches, 'match', 'matches')} to {args.folder}."
    if report.in_open_tournaments:
        summary += f" Left {report.in_open_tournaments:,} of tournaments that are not closed."
    return tell(args, report, summary)
