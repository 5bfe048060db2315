import asyncio
from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    add_settings(parser)


def run(args: Namespace) -> None:
    from turnlog.bus.connection import Bus
    from turnlog.match import match_handler
    from turnlog.signing import Signer
    from turnlog.worker import Worker
    from turnlog_cli.service import run_service

    settings = settings_from(args)
    handler, signer = match_handler(args.game), Signer.load(settings.key_path)

    async def serve(stop: asyncio.Event) -> None:
        bus = Bus(settings)
        try:
            await Worker(handler, bus, signer).run(stop)
        finally:
            await bus.close()

    run_service(serve)
