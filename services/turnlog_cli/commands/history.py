import asyncio
from argparse import Namespace
from pathlib import Path

import turnlog_history
from turnlog import Client, counted
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.commands.upkeep import say_report
from turnlog_cli.naming import handlers
from turnlog_cli.service import run_service


def run(args: Namespace) -> None:
    settings, archiving = settings_from(args), None
    if args.archive_after is not None:
        archiving = turnlog_history.Archiving(handlers(), _usual_archive(args), args.archive_after)

    async def serve(stop: asyncio.Event) -> None:
        async with Client(settings) as client:
            await turnlog_history.serve(client.bus, stop, archiving)

    run_service(serve, "history", args)


def rebuild(args: Namespace) -> int:
    usual = _usual_archive(args)
    archive = args.archive or (usual if usual.is_dir() else None)
    with Progress("Rebuilding", "results") as bar:
        report = with_client(
            args, lambda client: turnlog_history.rebuild(client.bus, archive, bar.count)
        )
    summary = f"History has {counted(report.results, 'result')}."
    if archive:
        summary += f" Read {counted(report.from_archive, 'log')} from {archive}."
    return say_report(args, report, summary)


def _usual_archive(args: Namespace) -> Path:
    return settings_from(args).data / "archive"
