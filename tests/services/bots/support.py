import asyncio
from contextlib import asynccontextmanager

from tests.support.stack import eventually
from turnlog_bots import serve

GAME = "lost_cities"
SHORT = {"rounds": 1, "turn_limit": 12}


@asynccontextmanager
async def bots(stack, games=(GAME,), **client_options):
    """The service, with a client of its own. It must stop cleanly and leave no task behind."""
    stop = asyncio.Event()
    async with stack.client(**client_options) as client:
        service = asyncio.create_task(serve(client, games, stop))
        try:
            yield
        finally:
            stop.set()
            await asyncio.wait_for(service, 60)


async def create(client, match_id, *players, game=GAME, options=SHORT, **fields):
    command = {"type": "create", "players": players, "options": options, **fields}
    return (await client.send(game, match_id, command)).unwrap()


async def reaches(client, match_id, condition, game=GAME):
    async def reached():
        view = await client.public_view(game, match_id)
        return condition(view) and view

    return await eventually(reached)


async def completes(client, match_id, game=GAME):
    view = await reaches(client, match_id, lambda view: view.reason, game)
    assert view.reason == "completed"
    return view
