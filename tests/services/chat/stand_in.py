"""What the stand-ins for Discord and Telegram share: a server on loopback that keeps the rules."""

import secrets
import time

from aiohttp import web

from tests.support.stack import eventually


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Broken(Exception):
    """A request that the platform would refuse for breaking one of its limits."""


def require(holds, rule):
    if not holds:
        raise Broken(rule)


class StandIn:
    """Leaving it fails the test if the bot broke any rule."""

    def __init__(self):
        self.name = f"p{secrets.token_hex(4)}"
        """For the bot, so that it inherits no other test's matches."""
        self.posts, self.broken = [], []
        self.closed_to = set()
        self.throttle_next, self.throttled = set(), 0
        self._not_before = {}
        self.faults, self.refused = {}, 0
        """By place: a function of the request's picture that gives an error, or None."""

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20)
        app.router.add_route("*", "/{path:.*}", self.handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        assert self.broken == []

    def is_throttled(self, place, seconds):
        """Whether to answer 429. Coming back before the time that it named breaks a rule."""
        require(time.monotonic() >= self._not_before.get(place, 0) - 0.01, "retried too early")
        if place not in self.throttle_next:
            return False
        self.throttle_next.remove(place)
        self._not_before[place] = time.monotonic() + seconds
        self.throttled += 1
        return True

    def fault(self, place, picture=None):
        response = self.faults[place](picture) if place in self.faults else None
        self.refused += response is not None
        return response

    async def next_post(self, start, to, words=""):
        """The first post from index `start` on, to that place, with those words."""

        def found():
            assert self.broken == []
            return next((p for p in self.posts[start:] if p.to == to and words in p.text), None)

        return await eventually(found, 40)
