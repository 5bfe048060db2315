from argparse import ArgumentParser, Namespace
from pathlib import Path

from turnlog_cli.options import add_examples, add_json, add_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="keep it private: it holds secrets")
    add_json(parser)
    add_settings(parser, "redis_url", "data")
    add_examples(parser, "turnlog backup friday.backup")


def run(args: Namespace) -> int:
    from turnlog.protocol import Unreadable
    from turnlog.upkeep import backup
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import Progress
    from turnlog_cli.upkeeping import contents, tell

    if str(args.file) == "-":
        raise Unreadable("A backup goes to a file, not to standard output. Name one.")
    with Progress() as progress:
        report = with_client(args, lambda client: backup(client.bus, args.file, progress.show))
    return tell(
        args, report, f"Wrote {args.file}: {contents(report)}. The signing key is not in it."
    )
