import asyncio
import secrets

from turnlog import Client, Unavailable, load_game
from turnlog.tournament_messages import TOURNAMENTS, Create, Entry, Settings, Start
from turnlog_tournaments.conductor.export import export

_PLAYERS = ("Ada", "Brook", "Cyan", "Dune", "Echo", "Fern")
_SECONDS = 120


async def demo_event(client: Client, game: str = "lost_cities") -> bytes:
    """Plays a small Swiss event with a final, and gives its bundle. It needs the game's worker,
    the tournaments' worker and the bots."""
    id, bots = f"demo-{secrets.token_hex(2)}", list(load_game(game).bots)
    options = {"rounds": 1} if game == "lost_cities" else {}
    settings = Settings(game, "Demo Cup", rounds=2, cut=2, options=options, auto_close=True)
    entrants = [
        Entry(name, f"bot:{bots[number % len(bots)]}:{name.lower()}")
        for number, name in enumerate(_PLAYERS)
    ]
    for action in (Create(settings, entrants), Start()):
        (await client.send(TOURNAMENTS, id, action)).unwrap()
    try:
        async with asyncio.timeout(_SECONDS):
            async for _ in client.follow(TOURNAMENTS, id):
                pass
    except TimeoutError:
        raise Unavailable(f"The tournament did not end in {_SECONDS} s.") from None
    return (await export(client, id)).dump()
