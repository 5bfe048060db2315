from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_monitoring, add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: every installed game")
    add_settings(parser)
    add_monitoring(parser)
    add_examples(parser, "turnlog bots", "turnlog bots lost_cities --redis-url redis://HOST:6379")


def run(args: Namespace) -> None:
    import asyncio

    import turnlog_bots
    from turnlog import Client, game_names, load_game
    from turnlog_cli.service import run_service

    settings = settings_from(args)
    games = [load_game(name).name for name in args.games or game_names()]

    async def serve(stop: asyncio.Event) -> None:
        async with Client(settings) as client:
            await turnlog_bots.serve(client, games, stop)

    run_service(serve, "bots", args)
