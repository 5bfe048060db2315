import asyncio
from argparse import Namespace

import turnlog_bots
from turnlog import Client, game_names, load_game
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.service import run_service


def run(args: Namespace) -> None:
    settings = settings_from(args)
    games = [load_game(name).name for name in args.games or game_names()]

    async def serve(stop: asyncio.Event) -> None:
        async with Client(settings) as client:
            await turnlog_bots.serve(client, games, stop)

    run_service(serve, "bots", args)
