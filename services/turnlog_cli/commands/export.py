from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="GAME/ID")
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )
    add_settings(parser)
    add_examples(parser, "turnlog export lost_cities/m1 > m1.jsonl")


def run(args: Namespace) -> None:
    from turnlog_cli.connect import with_client
    from turnlog_cli.naming import match_name
    from turnlog_cli.terminal import warn, write

    name = match_name(args.match)
    log = with_client(args, lambda client: client.export(*name))
    write(args.output, log.dump())
    if not log.record(-1).ended:
        warn(f"{name} has not ended: its log can be replayed, but not yet verified.")
