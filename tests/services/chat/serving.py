import asyncio
from contextlib import asynccontextmanager

from tests.services.chat.posts import assert_nothing_leaked
from tests.services.chat.room import CONTROLS, GAMES
from tests.support.stack import eventually
from turnlog.members import Directory
from turnlog_chat import Chat


@asynccontextmanager
async def serving(client, adapter, platform):
    """Runs the bot against a stand-in, and then checks that it leaked nothing."""
    adapter.name = platform.name
    stop, chat = asyncio.Event(), Chat(client, adapter, GAMES.values())
    running = asyncio.create_task(chat.run(stop))
    try:
        await eventually(lambda: platform.commands or running.done())
        yield chat
    finally:
        stop.set()
        await running
    players = [f"{adapter.name}:{id}" for id in platform.names]
    names = {player: await Directory(client.bus).name(player) for player in players}
    await assert_nothing_leaked(client, platform.posts, names)


async def pick_a_move(platform, user, menu):
    while not menu.text.startswith("Played"):
        menu = await platform.press(user, menu, next(b for b in menu.buttons if b not in CONTROLS))
