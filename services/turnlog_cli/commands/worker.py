import asyncio
from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_monitoring, add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a game, or `tournaments`")
    add_settings(parser)
    add_monitoring(parser)
    add_examples(
        parser, "turnlog worker thebes --redis-url redis://HOST:6379 --key-file signing.key"
    )


def run(args: Namespace) -> None:
    from turnlog.bus import Bus
    from turnlog.log import Handler, KeyFile
    from turnlog.match import match_handler
    from turnlog.protocol import TOURNAMENTS
    from turnlog.runtime import cancel
    from turnlog.worker import Worker
    from turnlog_cli.redis_check import log_cautions
    from turnlog_cli.service import run_service

    settings = settings_from(args)
    handler: Handler
    if args.game == TOURNAMENTS:
        from turnlog_tournaments import HANDLER
        from turnlog_tournaments.conductor.service import conduct

        handler = HANDLER
    else:
        handler = match_handler(args.game)
    signer = KeyFile(settings.key_path)
    workers: list[Worker] = []

    async def serve(stop: asyncio.Event) -> None:
        bus = Bus(settings)
        worker = Worker(handler, bus, signer)
        workers.append(worker)
        cautions = asyncio.create_task(log_cautions(bus))
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(worker.run(stop))
                if args.game == TOURNAMENTS:
                    group.create_task(conduct(settings, stop))
        finally:
            await cancel(cautions)
            await bus.close()

    run_service(serve, f"worker:{handler.name}", args, workers)
