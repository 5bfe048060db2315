import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from turnlog_cli.options import (
    USUAL_HTTP_PORT,
    add_examples,
    add_monitoring,
    add_settings,
    settings_from,
    whole,
)

if TYPE_CHECKING:
    from turnlog.runtime import Settings


_LIMITS = {
    "rate": "requests a second from one player or address; default: 100",
    "burst": "requests that one may send at once; default: 500",
    "streams": "event streams open in all; default: 10000",
    "caller_streams": "event streams open for one player or address; default: 256",
    "read_seconds": "how long to wait for Redis; default: 3",
    "reply_seconds": "how long to wait for a worker; default: 10",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="where to listen; default: 127.0.0.1")
    parser.add_argument(
        "--http-port",
        type=whole(0, 65535),
        default=USUAL_HTTP_PORT,
        metavar="N",
        help="default: 8000",
    )
    limits = parser.add_argument_group("limits (also as TURNLOG_GATEWAY_RATE and so on)")
    for name, text in _LIMITS.items():
        limits.add_argument(
            f"--{name.replace('_', '-')}",
            type=whole(1, 10**9),
            default=os.environ.get(f"TURNLOG_GATEWAY_{name.upper()}") or None,
            metavar="N",
            help=text,
        )
    add_settings(parser, "redis_url", "data", "partitions", "wait_replicas", "max_backlog")
    add_monitoring(parser)
    add_examples(parser, "turnlog gateway --http-port 8080")


def run(args: Namespace) -> None:
    from turnlog_cli.service import run_service
    from turnlog_gateway.access.limits import Limits
    from turnlog_gateway.gateway import Gateway
    from turnlog_gateway.web.server import serve

    settings = settings_from(args)
    limits = Limits(**{name: value for name in _LIMITS if (value := getattr(args, name))})
    run_service(
        lambda stop: serve(Gateway(settings, limits, _bundle), args.host, args.http_port, stop),
        "gateway",
        args,
    )


def _bundle(settings: "Settings", tournament: str) -> bytes:
    import asyncio

    from turnlog.bus import Client
    from turnlog_tournaments.conductor.export import export

    async def gather() -> bytes:
        async with Client(settings) as client:
            return (await export(client, tournament)).dump()

    return asyncio.run(gather())
