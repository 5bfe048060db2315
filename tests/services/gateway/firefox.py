"""Headless Firefox, over WebDriver BiDi. Playwright needs a build of its own."""

import asyncio
import itertools
import json
import subprocess
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from tests.support.shared import need
from tests.support.stack import eventually


class Tab:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.complaints = []

    async def call(self, method, **params):
        id = next(self.ids)
        await self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (message := json.loads(await self.socket.recv())).get("id") != id:
            if message["params"]["level"] == "error":
                self.complaints.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def start(self, viewport):
        await self.call("session.new", capabilities={})
        await self.call("session.subscribe", events=["log.entryAdded"])
        self.context = (await self.call("browsingContext.create", type="tab"))["context"]
        await self.call("browsingContext.setViewport", context=self.context, viewport=viewport)

    async def goto(self, url):
        await self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        answer = await self.call(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await {call} ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    async def wait_for(self, function, argument=None):
        async with asyncio.timeout(90):
            while not (found := await self.evaluate(function, argument)):
                assert not self.complaints
                await asyncio.sleep(0.02)
        return found

    async def click(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._act("pointer", {"type": "pointerMove", "x": x, "y": y}, *press)

    async def press(self, key):
        await self._act("key", *({"type": kind, "value": key} for kind in ("keyDown", "keyUp")))

    async def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        await self.call("input.performActions", context=self.context, actions=[source])


@asynccontextmanager
async def firefox(profile, viewport):
    """Gives a tab, and fails on any error in its console."""
    profile.mkdir()
    program = need("firefox-esr", "firefox")
    flags = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = await asyncio.create_subprocess_exec(program, *flags, **quiet)
    try:
        announced = profile / "WebDriverBiDiServer.json"
        await eventually(lambda: announced.exists() and announced.read_text())
        url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announced.read_text()))
        async with connect(url, proxy=None, open_timeout=90, ping_interval=None) as socket:
            tab = Tab(socket)
            await tab.start(viewport)
            yield tab
            assert tab.complaints == []
    finally:
        process.terminate()
        await process.wait()
