"""The gateway, two history services, and a receiver of their webhooks."""

import asyncio
import json
from contextlib import suppress
from math import inf

import httpx
import msgspec

from tests.chaos.load import PLAYERS
from tests.services.gateway.support import ROOMY, issue
from tests.services.history.webhooks.support import Receiver
from tests.support.stack import eventually
from turnlog import Reply
from turnlog.bus.embedded import free_port
from turnlog.protocol import Error
from turnlog.runtime import RETRY_SECONDS, cancel


class Services:
    def __init__(self, stack, client):
        self.stack, self.client = stack, client
        self.receiver = Receiver()
        self.announced = []
        """The results that webhooks brought, each with a good signature."""
        self.streamed = []
        """Those of `/v1/results/events`, which is resumed whenever it breaks."""
        self.port = free_port()
        self.histories = [self.start_history() for _ in range(2)]
        self.gateway = self.start_gateway()

    async def __aenter__(self):
        await self.receiver.start()
        await self.receiver.register(self.client)
        self.tokens = {each: (await issue(self.client, each)).token for each in (None, *PLAYERS)}
        url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.AsyncClient(base_url=url, timeout=180, trust_env=False, verify=False)
        self.tasks = [*map(asyncio.create_task, (self.follow_results(), self.take_webhooks()))]
        return self

    async def __aexit__(self, *_):
        await cancel(*self.tasks)
        await self.http.aclose()
        await self.receiver.stop()

    def start_gateway(self):
        return self.stack.spawn("gateway", "--http-port", self.port, *ROOMY)

    def start_history(self):
        return self.stack.spawn("history", "run")

    async def send(self, game, match_id, command, *, player=None, encoded, **envelope):
        """As `Client.send`, over HTTP, and again under the same id until the outcome is known."""
        path = f"/v1/{game}/matches/{match_id}/commands"
        body = msgspec.json.encode({"command": command, **envelope})
        headers = {"authorization": f"Bearer {self.tokens[player]}"}
        while True:
            try:
                response = await self.http.post(path, content=body, headers=headers)
                if response.status_code not in (503, 504):
                    reply = msgspec.json.decode(response.content, type=Reply)
                    reply.view = msgspec.json.encode(reply.view) if encoded else reply.view
                    return reply
            except httpx.TransportError:
                pass
            except msgspec.DecodeError:
                error = Error(str(response.status_code), response.text)
                return Reply(envelope["id"], game, match_id, player, False, error=error)
            await asyncio.sleep(RETRY_SECONDS)

    async def follow_results(self):
        headers = {}
        while True:
            with suppress(httpx.TransportError):
                async with self.http.stream("GET", "/v1/results/events", headers=headers) as stream:
                    event = {}
                    async for line in stream.aiter_lines():
                        name, _, value = line.partition(": ")
                        event[name] = value
                        if not line and "data" in event:
                            self.streamed.append(json.loads(event.pop("data")))
                            headers = {"last-event-id": event["id"]}
            await asyncio.sleep(RETRY_SECONDS)

    async def take_webhooks(self):
        """As they come, since a signature is good for only five minutes."""
        while True:
            await eventually(lambda: self.receiver.requests, inf)
            self.announced += [message["data"] for message in self.receiver.taken]
            self.receiver.requests.clear()

    async def settle(self, ended):
        """Waits for so many results. If some never come, the checker says which."""
        self.receiver.status = 200

        def heard():
            told = {result["head"] for result in self.announced}
            return min(len(told), len(self.streamed)) >= ended

        with suppress(AssertionError):
            await eventually(heard, 300)
        for process in (self.gateway, *self.histories):
            process.kill()
            process.wait()
