"""The commands that run services."""

import os
from argparse import ArgumentParser
from pathlib import Path

from turnlog_cli.parsers.common import (
    USUAL_HTTP_PORT,
    add_examples,
    add_games,
    add_monitoring,
    add_player,
    add_quotas,
    add_repeated,
    add_settings,
    whole,
)
from turnlog_cli.parsers.history import add_archive_after
from turnlog_cli.parsers.members import add_admission, add_url

_CLIENT_SETTINGS = (
    "redis_url",
    "data",
    "database_url",
    "partitions",
    "wait_replicas",
    "max_backlog",
)

GATEWAY_LIMITS = {
    "rate": "requests a second from one player or address; default: 100",
    "burst": "requests that one may send at once; default: 500",
    "streams": "event streams open in all; default: 10000",
    "caller_streams": "event streams open for one player or address; default: 256",
    "read_seconds": "how long to wait for Redis; default: 3",
    "reply_seconds": "how long to wait for a worker; default: 10",
    "sign_ups": "sign-ups an hour from one address; default: 60",
    "guesses": "wrong codes an hour from one address; default: 60",
}


def demo(parser: ArgumentParser) -> None:
    add_games(parser)
    parser.add_argument("--keep", metavar="DIR", help="keep the logs and the public key there")
    add_examples(parser, "turnlog demo", "turnlog demo thebes --keep logs")


def up(parser: ArgumentParser) -> None:
    port = whole(0, 65535)
    parser.add_argument(
        "--redis-port", type=port, metavar="N", help="default: last time's, or any that is free"
    )
    parser.add_argument(
        "--http-port", type=port, metavar="N", help="default: 8000, or any that is free"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="where the gateway listens; default: 127.0.0.1"
    )
    add_repeated(
        parser, "--without", "NAME", "leave out a game, tournaments, bots, history or gateway"
    )
    add_admission(parser)
    add_archive_after(parser)
    add_settings(parser, database=True)
    add_quotas(parser)
    add_examples(parser, "turnlog up", "turnlog up --data ./club --redis-port 6400 --without bots")


def worker(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a game, or `tournaments`")
    add_settings(parser)
    add_quotas(parser)
    add_monitoring(parser)
    add_examples(
        parser, "turnlog worker thebes --redis-url redis://HOST:6379 --key-file signing.key"
    )


def bots(parser: ArgumentParser) -> None:
    add_games(parser)
    add_settings(parser)
    add_monitoring(parser)
    add_examples(parser, "turnlog bots", "turnlog bots lost_cities --redis-url redis://HOST:6379")


def chat(parser: ArgumentParser) -> None:
    parser.add_argument("platform", choices=["discord", "telegram", "console"])
    parser.add_argument(
        "--token-file",
        type=Path,
        metavar="FILE",
        help="holds the bot's token; default: TURNLOG_DISCORD_TOKEN or TURNLOG_TELEGRAM_TOKEN",
    )
    parser.add_argument("--name", help="what players' ids start with; default: the platform")
    parser.add_argument("--no-pictures", action="store_true", help="send text boards instead")
    parser.add_argument("--api-url", metavar="URL", help="another server for the platform's API")
    add_url(parser, "--public-url")
    add_player(parser, "who you are in the console; default: your login name")
    add_settings(parser, *_CLIENT_SETTINGS)
    add_monitoring(parser)
    add_examples(
        parser,
        "turnlog chat console --as ann",
        "turnlog chat discord --token-file discord.token",
        "TURNLOG_TELEGRAM_TOKEN=123456:AbC turnlog chat telegram",
    )


def gateway(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="where to listen; default: 127.0.0.1")
    parser.add_argument(
        "--http-port",
        type=whole(0, 65535),
        default=USUAL_HTTP_PORT,
        metavar="N",
        help="default: 8000",
    )
    add_admission(parser)
    limits = parser.add_argument_group("limits (also as TURNLOG_GATEWAY_RATE and so on)")
    for name, text in GATEWAY_LIMITS.items():
        limits.add_argument(
            f"--{name.replace('_', '-')}",
            type=whole(1, 10**9),
            default=os.environ.get(f"TURNLOG_GATEWAY_{name.upper()}") or None,
            metavar="N",
            help=text,
        )
    add_settings(parser, *_CLIENT_SETTINGS)
    add_monitoring(parser)
    add_examples(parser, "turnlog gateway --http-port 8080")
