from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_json, add_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: all, and tournaments")
    add_json(parser)
    add_settings(parser, "redis_url", "data")
    add_examples(parser, "turnlog rebuild", "turnlog rebuild lost_cities --json")


def run(args: Namespace) -> int:
    from turnlog.match import counted
    from turnlog.upkeep import rebuild
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import Progress
    from turnlog_cli.upkeeping import handlers, tell

    chosen = handlers(args.games)
    with Progress() as progress:
        report = with_client(args, lambda client: rebuild(client.bus, chosen, progress.show))
    mended = [
        counted(count, *names)
        for count, *names in (
            (report.views, "view", ""),
            (report.list_entries, "list entry", "list entries"),
            (report.deadlines, "deadline", ""),
            (report.results, "result", ""),
        )
        if count
    ]
    read = counted(report.matches, "log")
    return tell(args, report, f"Read {read}; put right {', '.join(mended) or 'nothing'}.")
