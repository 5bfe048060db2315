"""`turnlog tournament`: creating an event, and moving it along."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from turnlog import tournament_messages as messages
from turnlog.protocol import Unreadable
from turnlog_cli.commands.tournament_common import act, add_action, look, send
from turnlog_cli.commands.tournament_entries import add_entry_flags, batches_of, entries_given
from turnlog_cli.commands.tournament_settings import add_settings_flags, settings_given
from turnlog_cli.options import add_examples

if TYPE_CHECKING:
    from turnlog import Client


def add_actions(actions: Any) -> None:
    parser = add_action(actions, "create", "open a tournament", _create)
    add_settings_flags(parser)
    add_entry_flags(parser)
    parser.add_argument("--start", action="store_true", help="and start it at once")
    add_examples(
        parser,
        "turnlog tournament create cup --game lost_cities --roster players.csv --cut 4",
        "turnlog tournament create worlds --preset world_championship --roster players.csv",
        "turnlog tournament create dig --game thebes --table-size 4 --bots 8 --start",
    )
    for name, summary, action in (
        ("start", "draw lots and pair the first round", messages.Start()),
        ("next", "call the next round", messages.NextRound()),
    ):
        add_action(actions, name, summary, _sender(action))
    parser = add_action(actions, "close", "make the standings final and seal the log", _close)
    parser.add_argument("--reason", help="needed if games are left to play")
    parser = add_action(actions, "abort", "call the tournament off, with no winner", _close)
    parser.add_argument("--reason", required=True)
    parser.set_defaults(abort=True)


def _create(args: Namespace) -> None:
    from turnlog import LocalReferee
    from turnlog_cli.connect import with_client
    from turnlog_tournaments import HANDLER

    settings = settings_given(args)
    first, *rest = batches_of(entries_given(args, settings.game, set()))
    commands = [messages.Create(settings, first, dict(args.label)), *map(messages.Enter, rest)]
    commands += [messages.Start()] * args.start
    # Tried here first, so that a mistake in a later command leaves no half-made tournament.
    trial = LocalReferee(HANDLER)
    for command in commands:
        if error := trial.send(args.id, command).error:
            raise Unreadable(error.message)

    async def work(client: "Client") -> None:
        for command in commands:
            await send(client, args, command)

    with_client(args, work)


def _sender(action: messages.Start | messages.NextRound) -> Any:
    return lambda args: act(args, lambda _: action)


def _close(args: Namespace) -> None:
    import asyncio

    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import say, warn
    from turnlog_tournaments.text.sheets import status_line

    async def work(client: "Client") -> None:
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
