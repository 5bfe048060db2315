"""What the actions of `turnlog tournament` share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from turnlog.protocol import Refusal, is_slug
from turnlog.tournament_messages import MAX_ID
from turnlog_cli.options import add_json, add_settings

if TYPE_CHECKING:
    from turnlog import Action, Client, Reply
    from turnlog.protocol import AnyView
    from turnlog.tournament_messages import Tournament

_SENTENCES_SHOWN = 40


def add_action(
    actions: Any, name: str, summary: str, act: Callable[[Namespace], object]
) -> ArgumentParser:
    parser: ArgumentParser = actions.add_parser(name, help=summary, description=summary)
    parser.add_argument("id", metavar="ID", type=_id_or_file if name == "show" else _id)
    parser.set_defaults(act=act)
    if name != "export":
        add_json(parser)
    add_settings(parser, "redis_url", "data", "partitions", "wait_replicas")
    return parser


def _id(text: str) -> str:
    if not is_slug(id := text.removeprefix("tournaments/")) or len(id) > MAX_ID:
        raise ArgumentTypeError(
            f"an id is 1 to {MAX_ID} letters, digits, dots, dashes or underscores, "
            "and starts with a letter or digit"
        )
    return id


def _id_or_file(text: str) -> str:
    return text if names_a_file(text) else _id(text)


def names_a_file(text: str) -> bool:
    return text == "-" or "/" in text.removeprefix("tournaments/") or text.endswith(".jsonl")


async def look(client: "Client", id: str) -> "AnyView":
    """The view, with its table typed."""
    from turnlog.tournament_messages import TOURNAMENTS, tournament_in

    try:
        view = await client.public_view(TOURNAMENTS, id)
    except Refusal as refusal:
        if refusal.code == "unknown_match":
            raise Refusal(refusal.code, f"There is no tournament {id}.") from None
        if refusal.code == "archived":
            hint = f"`turnlog tournament show DIR/{TOURNAMENTS}/{id}.jsonl` reads it there."
            raise Refusal(refusal.code, f"{refusal} {hint}") from None
        raise
    view.table = tournament_in(view)
    return view


async def send(client: "Client", args: Namespace, action: "Action") -> "Reply":
    """Sends a command as the organiser, and prints what came of it."""
    from turnlog.tournament_messages import TOURNAMENTS
    from turnlog_cli.terminal import say_json, say_lines

    reply = await client.send(TOURNAMENTS, args.id, action, include=[] if args.json else ["text"])
    if args.json:
        say_json(reply)
    elif reply.ok and reply.text:
        said = reply.text.sentences
        more = len(said) - _SENTENCES_SHOWN
        say_lines(said[:_SENTENCES_SHOWN] + [f"And {more} more."] * (more > 0))
    return reply.unwrap()


def act(args: Namespace, action_for: Callable[["Tournament"], "Action"]) -> None:
    from turnlog_cli.connect import with_client

    async def work(client: "Client") -> None:
        await send(client, args, action_for((await look(client, args.id)).table))

    with_client(args, work)


def player_called(tournament: "Tournament", text: str) -> str:
    """The id of the entrant with this id, or else this name."""
    from turnlog_tournaments.domain.entries import name_key

    if text in tournament.names:
        return text
    for entrant in tournament.entrants:
        if name_key(entrant.name) == name_key(text):
            return entrant.player
    raise Refusal("not_a_player", f"No entrant is called {text[:128]}.")
