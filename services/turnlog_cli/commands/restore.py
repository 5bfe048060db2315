from argparse import ArgumentParser, Namespace
from pathlib import Path

from turnlog_cli.options import add_examples, add_json, add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="written by `turnlog backup`")
    parser.add_argument("--partitions", metavar="N", help="for every game; default: the backup's")
    add_json(parser)
    add_settings(parser, "redis_url", "data")
    add_examples(
        parser, "turnlog restore friday.backup", "turnlog restore friday.backup --partitions 8"
    )


def run(args: Namespace) -> int:
    from turnlog.upkeep import restore
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import Progress
    from turnlog_cli.upkeeping import contents, handlers, tell

    settings = settings_from(args)
    count = settings.partitions if "partitions" in settings.model_fields_set else None
    job = handlers(), args.file, count
    with Progress() as progress:
        report = with_client(args, lambda client: restore(client.bus, *job, progress.show))
    return tell(args, report, f"Restored {contents(report)}.")
