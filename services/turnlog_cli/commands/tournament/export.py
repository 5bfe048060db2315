"""`turnlog tournament export`, and what is in the same bundle for the gateway."""

import asyncio
from argparse import Namespace

import msgspec

from turnlog.runtime import Settings
from turnlog_cli.adapters.connection import client_for, with_client
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import warn, write
from turnlog_tournaments.conductor.export import contents, export


def run(args: Namespace) -> None:
    with Progress("Exporting") as bar:
        bundle = with_client(args, lambda client: export(client, args.id, args.archive, bar.count))
    write(args.output, bundle.dump())
    if not bundle.tournament.record(-1).ended:
        warn(f"{args.id} is not closed: its bundle can be shown, but not yet verified.")


def bundle_contents(settings: Settings, tournament: str) -> bytes:
    async def gather() -> bytes:
        async with client_for(settings) as client:
            return msgspec.json.encode(await contents(client, tournament))

    return asyncio.run(gather())
