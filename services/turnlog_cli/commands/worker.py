import asyncio
from argparse import Namespace

from turnlog.bus import Bus
from turnlog.log import KeyFile
from turnlog.protocol import TOURNAMENTS
from turnlog.runtime import cancel
from turnlog.worker import Worker
from turnlog_cli.adapters.redis_check import log_cautions
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.naming import handler_for
from turnlog_cli.service import run_service


def run(args: Namespace) -> None:
    settings = settings_from(args)
    handler, signer = handler_for(args.game), KeyFile(settings.key_path)
    if args.game == TOURNAMENTS:
        from turnlog_tournaments.conductor.service import conduct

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
