import asyncio

from tests.services.carcassonne.matches import NAMES
from tests.services.carcassonne.records import (
    check_outcome,
    check_turn,
    command,
    creation,
    recorded_games,
)


async def play(client, game):
    async def send(command, player=None, include=()):
        match_id = f"recorded-{game['id']}"
        reply = await client.send(
            "carcassonne", match_id, command, player=player, include=include, timeout=120
        )
        return reply.unwrap()

    await send(creation(game))
    for number, move in enumerate(game["moves"]):
        player = NAMES[move["seat"]]
        try:
            check_turn(move, await send({"type": "view"}, player, ["legal"]))
            check_outcome(game, number, await send(command(move), player, ["view"]))
        except Exception as error:
            error.add_note(f"in game {game['id']}, move {number + 1}")
            raise


async def test_every_recorded_game_plays_and_scores_as_other_programs_found(client):
    games = recorded_games()
    assert games
    await asyncio.gather(*(play(client, game) for game in games))
