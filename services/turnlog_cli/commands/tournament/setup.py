"""`turnlog tournament`: creating an event, and moving it along."""

import asyncio
from argparse import Namespace

from msgspec import UNSET

from turnlog import Action, Client, LocalReferee, Unreadable
from turnlog import tournament_messages as messages
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say, warn
from turnlog_cli.commands.tournament.entries import as_members, batches_of, entries_given
from turnlog_cli.commands.tournament.organiser import act, look, send
from turnlog_cli.commands.tournament.settings import settings_given
from turnlog_tournaments import HANDLER
from turnlog_tournaments.text.sheets import status_line


def create(args: Namespace) -> None:
    settings = settings_given(args)
    entries = entries_given(args, settings, set())
    _commands(args, settings, entries)  # A mistake shows even with no Redis.

    async def work(client: Client) -> None:
        entrants = await as_members(client, entries, asked=args.members)
        for command in _commands(args, settings, entrants):
            await send(client, args, command)

    with_client(args, work)
    if settings.open and not (args.start or args.json):
        say(f"Players sign up on the web page, at /tournaments/{args.id}.")


def _commands(
    args: Namespace, settings: messages.Settings, entries: list[messages.Entry]
) -> list[Action]:
    """Tried here first, so that a mistake in a later one leaves no half-made tournament."""
    first, *rest = batches_of(entries)
    commands = [messages.Create(settings, first, dict(args.label)), *map(messages.Enter, rest)]
    commands += [messages.Start()] * args.start
    trial = LocalReferee(HANDLER)
    for command in commands:
        if error := trial.send(args.id, command).error:
            raise Unreadable(error.message)
    return commands


def start(args: Namespace) -> None:
    act(args, lambda _: messages.Start(UNSET if args.entropy is None else args.entropy))


def next_round(args: Namespace) -> None:
    act(args, lambda _: messages.NextRound())


def close(args: Namespace) -> None:
    async def work(client: Client) -> None:
        await look(client, args.id)
        action = messages.Abort(args.reason) if "abort" in args else messages.Close(args.reason)
        reply = await send(client, args, action)
        if (await look(client, args.id)).status != "playing":
            return
        try:
            async with asyncio.timeout(20):
                async for _ in client.follow(messages.TOURNAMENTS, args.id, reply.version or 0):
                    pass
        except TimeoutError:
            warn("It will end once its matches have been called off. Is the game's worker up?")
        if not args.json:
            say(status_line(await look(client, args.id)))

    with_client(args, work)
