from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_json, add_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="an export, a bundle, another program's log, a folder of exports, or - for stdin",
    )
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        help="take only what this public key, or one in this file, has sealed; may be repeated",
    )
    parser.add_argument("--id", help="for another program's log; default: from its content")
    add_json(parser, "a line of JSON for each match")
    add_settings(parser, "redis_url", "data", "partitions")
    add_examples(parser, "turnlog import m1.jsonl", "turnlog import archive/ --key server.pub")


def run(args: Namespace) -> int:
    from turnlog.protocol import Unreadable, is_slug
    from turnlog_cli.connect import with_client
    from turnlog_cli.files import logs_under, read_keys
    from turnlog_cli.loading import Loader

    names, keys = logs_under(args.files), read_keys(args.key)
    if args.id is not None and not (is_slug(args.id) and len(names) == 1):
        raise Unreadable("--id takes one match id, and goes with one file.")
    return with_client(args, lambda client: Loader(client, keys, args.id, args.json).load(names))
