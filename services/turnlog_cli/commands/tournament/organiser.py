"""Reads a tournament from the bus, and sends it the organiser's commands."""

from argparse import Namespace
from collections.abc import Callable

from turnlog import Action, Client, Reply
from turnlog.protocol import AnyView, Refusal
from turnlog.tournament_messages import TOURNAMENTS, Tournament, tournament_in
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say_json, say_lines
from turnlog_tournaments.domain.state import name_key

_SENTENCES_SHOWN = 40


async def look(client: Client, id: str) -> AnyView:
    """The view, with its table typed."""
    try:
        view = await client.public_view(TOURNAMENTS, id)
    except Refusal as refusal:
        if refusal.code == "unknown_match":
            raise Refusal(refusal.code, f"There is no tournament {id}.") from None
        if refusal.code == "archived":
            hint = f"`turnlog tournament show DIR/{TOURNAMENTS}/{id}.jsonl` reads its file."
            raise Refusal(refusal.code, f"{refusal} {hint}") from None
        raise
    view.table = tournament_in(view)
    return view


async def send(client: Client, args: Namespace, action: Action) -> Reply:
    """Sends a command as the organiser, and prints what came of it."""
    reply = await client.send(TOURNAMENTS, args.id, action, include=[] if args.json else ["text"])
    if args.json:
        say_json(reply)
    elif reply.ok and reply.text:
        said = reply.text.sentences
        more = len(said) - _SENTENCES_SHOWN
        say_lines(said[:_SENTENCES_SHOWN] + [f"And {more} more."] * (more > 0))
    return reply.unwrap()


def act(args: Namespace, action_for: Callable[[Tournament], Action]) -> None:
    async def work(client: Client) -> None:
        await send(client, args, action_for((await look(client, args.id)).table))

    with_client(args, work)


def player_called(tournament: Tournament, text: str) -> str:
    """The id of the entrant with this id, or else this name."""
    if text in tournament.names:
        return text
    for entrant in tournament.entrants:
        if name_key(entrant.name) == name_key(text):
            return entrant.player
    raise Refusal("not_a_player", f"No entrant is called {text[:128]}.")
