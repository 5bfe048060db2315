"""A relay on loopback between a browser and the gateway, which can stall without closing."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Network:
    def __init__(self, port):
        self.port = port
        self.streams = set()
        """The connections that carry a stream now."""
        self._stalls = lambda request: False
        self._links = {}

    def stall(self, only=b""):
        """Swallows requests that start so, for good. With none named, open streams too."""
        self._stalls = lambda request: request.startswith(only)
        if not only:
            self._links.update(dict.fromkeys(self.streams, False))

    def mend(self):
        self._stalls = lambda request: False

    async def relay(self, reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", self.port)
        self._links[writer] = True

        async def pipe(source, sink):
            with suppress(ConnectionError):
                while chunk := await source.read(65536):
                    if source is reader and self._stalls(chunk):
                        self._links[writer] = False
                    if source is reader and chunk.startswith(b"GET /v1/feed/versions"):
                        self.streams.add(writer)
                    if self._links[writer]:
                        sink.write(chunk)
            if self._links[writer] or source is reader:
                self.streams.discard(writer)
                sink.close()

        await asyncio.gather(pipe(reader, requests), pipe(answers, writer))
        writer.close()


@asynccontextmanager
async def poor_network(site):
    network = Network(site.port)
    async with await asyncio.start_server(network.relay, "127.0.0.1", 0) as server:
        network.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield network
