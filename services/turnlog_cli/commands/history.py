import asyncio
from argparse import Namespace

import turnlog_history
from turnlog import Client, counted
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.commands.upkeep import say_report
from turnlog_cli.service import run_service


def run(args: Namespace) -> None:
    settings = settings_from(args)

    async def serve(stop: asyncio.Event) -> None:
        async with Client(settings) as client:
            await turnlog_history.serve(client.bus, stop)

    run_service(serve, "history", args)


def rebuild(args: Namespace) -> int:
    usual = settings_from(args).data / "archive"
    archive = args.archive or (usual if usual.is_dir() else None)
    with Progress("Rebuilding", "results") as bar:
        report = with_client(
            args, lambda client: turnlog_history.rebuild(client.bus, archive, bar.count)
        )
    summary = f"History has {counted(report.results, 'result')}."
    if archive:
        summary += f" Read {counted(report.from_archive, 'log')} from {archive}."
    return say_report(args, report, summary)
