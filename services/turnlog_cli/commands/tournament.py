import asyncio
import secrets
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from turnlog_cli.commands import (
    tournament_entries,
    tournament_reports,
    tournament_rulings,
    tournament_setup,
)
from turnlog_cli.options import add_examples

if TYPE_CHECKING:
    from turnlog import Client

_DEMO_PLAYERS = ("Ada", "Brook", "Cyan", "Dune", "Echo", "Fern")
_DEMO_SECONDS = 120


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for module in (tournament_setup, tournament_entries, tournament_rulings, tournament_reports):
        module.add_actions(actions)
    add_examples(
        parser,
        "turnlog tournament create cup --game lost_cities --roster players.csv --cut 4 --start",
        "turnlog tournament show cup",
        "turnlog tournament close cup",
        "turnlog tournament export cup -o cup.jsonl",
        "turnlog tournament verify cup.jsonl",
    )


def run(args: Namespace) -> int:
    return int(args.act(args) or 0)


async def demo_event(client: "Client", game: str = "lost_cities") -> bytes:
    """Plays a small Swiss event with a final, and gives its bundle. It needs the game's worker,
    the tournaments' worker and the bots."""
    from turnlog import Unavailable, load_game
    from turnlog.tournament_messages import TOURNAMENTS, Create, Entry, Settings, Start
    from turnlog_tournaments.conductor.export import export

    id, bots = f"demo-{secrets.token_hex(2)}", list(load_game(game).bots)
    options = {"rounds": 1} if game == "lost_cities" else {}
    settings = Settings(game, "Demo Cup", rounds=2, cut=2, options=options, auto_close=True)
    entrants = [
        Entry(name, f"bot:{bots[number % len(bots)]}:{name.lower()}")
        for number, name in enumerate(_DEMO_PLAYERS)
    ]
    for action in (Create(settings, entrants), Start()):
        (await client.send(TOURNAMENTS, id, action)).unwrap()
    try:
        async with asyncio.timeout(_DEMO_SECONDS):
            async for _ in client.follow(TOURNAMENTS, id):
                pass
    except TimeoutError:
        raise Unavailable(f"The tournament did not end in {_DEMO_SECONDS} s.") from None
    return (await export(client, id)).dump()
