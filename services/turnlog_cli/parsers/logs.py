"""The commands that read logs from files."""

from argparse import ArgumentParser

from turnlog_cli.parsers import common


def replay(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="FILE-or-GAME/ID",
        help="an export or another program's log (- is standard input), or a match on the bus",
    )
    common.add_position(parser)
    parser.add_argument("--match", metavar="ID", help="one match of a tournament's bundle")
    parser.add_argument(
        "--html",
        nargs="?",
        const="-",
        metavar="FILE",
        help="write a replay page that needs no server; default: to standard output",
    )
    common.add_settings(parser, "redis_url", "data", "database_url")
    common.add_examples(
        parser,
        "turnlog replay m1.jsonl",
        "turnlog replay m1.jsonl --at 20 --as ann",
        "turnlog replay thebes/final --html final.html",
    )


def verify(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="an export, a folder of them, or - for stdin"
    )
    common.add_evidence(parser)
    common.add_json(parser, "a line of JSON for each file")
    common.add_examples(
        parser,
        "turnlog verify m1.jsonl",
        "turnlog verify logs/ --key server.pub",
        "turnlog verify m1.jsonl --player ann=ann.pub --player bob=bob.pub",
    )


def import_(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="an export, a bundle, another program's log, a folder of exports, or - for stdin",
    )
    common.add_repeated(
        parser, "--key", "KEY", "take only what this public key, or one in this file, has sealed"
    )
    parser.add_argument("--id", help="for another program's log; default: from its content")
    common.add_json(parser, "a line of JSON for each match")
    common.add_settings(parser, "redis_url", "data", "partitions")
    common.add_examples(
        parser, "turnlog import m1.jsonl", "turnlog import archive/ --key server.pub"
    )
