"""The chat layer on a platform that only writes down what it is given."""

import asyncio
import random
import secrets
from itertools import count

from tests.services.chat.outside import STROLL
from tests.services.chat.posts import Post, assert_nothing_leaked
from tests.support.stack import eventually
from turnlog import load_game
from turnlog_chat import Adapter, Chat, Incoming, Person, Unreachable

GAMES = {name: load_game(name) for name in ("lost_cities", "carcassonne", "thebes")}
GAMES["stroll"] = STROLL
CONTROLS = {"Back", "Previous", "More", "Resign"}


class Room(Adapter):
    """On leaving, it checks that nothing in public gave a card away."""

    max_choices = 10

    def __init__(self, client):
        self.client = client
        self.name = f"p{secrets.token_hex(4)}"
        self.posts, self.names = [], {}
        self.closed_to, self.failing = set(), set()
        self.failures = 0
        self._ids = count()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, failure, *_):
        await self.stop()
        if not failure:
            await assert_nothing_leaked(self.client, self.posts, self.names)

    async def start(self):
        self.chat = Chat(self.client, self, GAMES.values())
        self._listening, self._stop = asyncio.Event(), asyncio.Event()
        self.running = asyncio.create_task(self.chat.run(self._stop))
        await eventually(lambda: self._listening.is_set() or self.running.done())

    async def stop(self):
        self._stop.set()
        await self.running

    async def listen(self, chat):
        self._listening.set()
        await asyncio.Event().wait()

    async def send(self, channel, message):
        self._take(channel, True, message)

    async def send_private(self, user, message):
        self._take(user, False, message)

    def _take(self, to, public, message):
        if to in self.closed_to:
            raise Unreachable("closed")
        if to in self.failing:
            self.failures += 1
            raise ConnectionError
        text = "\n".join(filter(None, [message.text, message.board]))
        buttons = {each.label: each.data for each in (*message.choices, *message.buttons)}
        pinged = [person.id for person in message.pings]
        self.posts.append(Post(to, public, text, buttons, message.picture, pinged, message))

    def player(self, user):
        return f"{self.name}:{user}"

    def message(self, user, text="", *, channel="#main", name=None, **more):
        self.names[self.player(user)] = name = name or self.names.get(
            self.player(user), user.title()
        )
        sender = Person(user, name, user)
        return Incoming(id=str(next(self._ids)), sender=sender, channel=channel, text=text, **more)

    async def deliver(self, *messages):
        """What the bot posts because of these messages."""
        before = len(self.posts)
        await asyncio.gather(*map(self.chat.receive, messages))
        await asyncio.wait_for(self.chat.idle(), 90)
        return self.posts[before:]

    async def say(self, user, text, **where):
        return await self.deliver(self.message(user, text, **where))

    async def hear(self, user, text, **where):
        return "\n".join(post.text for post in await self.say(user, text, **where))

    async def press(self, user, post, label):
        channel = post.to if post.public else None
        return await self.deliver(self.message(user, button=post.buttons[label], channel=channel))

    def last(self, to):
        return [post for post in self.posts if post.to == to][-1]

    async def matches(self, user="ann"):
        return (await self.client.matches(GAMES, player=self.player(user))).matches

    async def view(self, user="ann"):
        """The user's own view of their newest match."""
        match = (await self.matches(user))[0]
        return await self.client.view(match.game, match.match_id, self.player(user))

    async def begin(self, game="lost_cities", channel="#main", second="bob"):
        await self.say("ann", f"!new {game}", channel=channel)
        await self.say(second, "!join", channel=channel)
        return await self.view()

    async def legal(self, user, **where):
        text = (await self.say(user, "!moves", **where))[0].text
        return text.partition(": ")[2].partition("\n")[0].split("; ")

    async def pick_a_move(self, user, menu, dice=None):
        """Presses on through a menu until a move is made."""
        dice = dice or random.Random(1)
        while not menu.text.startswith("Played"):
            labels = [label for label in menu.buttons if label not in CONTROLS - {"More"}]
            label = next((each for each in labels if each.startswith("Deck")), dice.choice(labels))
            answers = [post for post in await self.press(user, menu, label) if post.to == user]
            menu = next(post for post in answers if post.buttons or post.text.startswith("Played"))
