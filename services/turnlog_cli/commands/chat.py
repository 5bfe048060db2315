import asyncio
import logging
import os
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from turnlog import Game, Unreadable, game_names, load_game
from turnlog.log import read_key_file
from turnlog_chat import Adapter, Chat
from turnlog_cli.adapters.connection import client_for
from turnlog_cli.adapters.links import gateway_url
from turnlog_cli.adapters.settings import player_from, settings_from
from turnlog_cli.service import run_service

_LIBRARIES = {"discord": "hikari", "telegram": "aiogram"}
_THIS_MACHINE = "127.0.0.1", "localhost", "::1", "0.0.0.0"
_LOCAL_LINKS = "Links to %s open only on this machine. Give your players' address as --public-url."


def run(args: Namespace) -> None:
    settings, games = settings_from(args), [load_game(name) for name in game_names()]
    adapter = _adapter(args, games)
    adapter.name = args.name or adapter.name
    adapter.pictures &= not args.no_pictures

    async def serve(stop: asyncio.Event) -> None:
        url = gateway_url(args)
        if args.platform != "console" and not args.url and urlsplit(url).hostname in _THIS_MACHINE:
            logging.getLogger("turnlog.chat").warning(_LOCAL_LINKS, url)
        async with client_for(settings) as client:
            await Chat(client, adapter, games, public_url=url).run(stop)

    run_service(serve, "chat", args)


def _adapter(args: Namespace, games: list[Game]) -> Adapter:
    platform = args.platform
    if platform == "console":
        from turnlog_chat.adapters.console import Console

        return Console(player_from(args))
    if find_spec(_LIBRARIES[platform]) is None:
        raise Unreadable(
            f"The {platform.title()} adapter is an extra, and is not installed. "
            f'In turnlog\'s source folder, run: pip install ".[{platform}]"'
        )
    token = _token(platform, args.token_file)
    if platform == "discord":
        from turnlog_chat.adapters.discord import Discord

        return Discord(token, games, args.api_url)
    from turnlog_chat.adapters.telegram import Telegram

    return Telegram(token, args.api_url)


def _token(platform: str, path: Path | None) -> str:
    """Never from a flag, which other users of the machine could read, and never in a message."""
    variable = f"TURNLOG_{platform.upper()}_TOKEN"
    text = os.environ.get(variable, "")
    if path:
        try:
            text = read_key_file(path)
        except Unreadable as error:
            # Not the path: someone may have given the token in its place.
            cause = getattr(error.__context__, "strerror", "It is larger than 1 MiB")
            raise Unreadable(f"Cannot read the --token-file: {cause}.") from None
    token = text.strip().strip("\"'")
    if not (token or path):
        raise Unreadable(f"Give the bot's token in {variable}, or in a file with --token-file.")
    if len(token.split()) != 1 or not (token.isascii() and token.isprintable()):
        raise Unreadable(f"{'The --token-file' if path else variable} must hold the token alone.")
    return token
