"""The gateway under many open streams, readers that stall, and PNGs. All on loopback.

python -m benchmarks.gateway [--streams N] [--json]
"""

import argparse
import asyncio
import json
import resource
import socket
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from tests.services.gateway.support import Site, issue, play, start
from tests.support.stack import Stack, eventually

MATCHES = 100
STALLED = 50
FLOOD = 10_000
PNGS = 9


def megabytes(site):
    """The resident memory of the gateway and of the processes that it started."""
    gateway = psutil.Process(site.process.pid)
    return round(sum(p.memory_info().rss for p in (gateway, *gateway.children())) / 1e6)


def redis_connections(site):
    port = urlsplit(site.stack.url).port
    connections = psutil.Process(site.process.pid).net_connections()
    return sum(bool(each.raddr) and each.raddr.port == port for each in connections)


def request(path, token=None):
    header = f"Authorization: Bearer {token}\r\n" if token else ""
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n".encode()


async def open_stream(site, path, token=None):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(request(path, token))
    head = await reader.readuntil(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200"), head
    return reader, writer


async def many_streams(site, client, count):
    """Of every 20 streams, 15 follow a match, 4 a player's turns and 1 the feed."""
    matches = [await start(client, f"ann{n}", f"bob{n}") for n in range(MATCHES)]
    tokens = [(await issue(client, f"bob{n}")).token for n in range(MATCHES)]
    streams = []
    for n in range(count):
        kind, match = n % 20, n // 20 % MATCHES
        path = f"{matches[match][1]}/events?after=1" if kind < 15 else "/v1/feed"
        wish = ("/v1/turns", tokens[match]) if 15 <= kind < 19 else (path,)
        streams.append(await open_stream(site, *wish))
    began = time.perf_counter()
    await asyncio.gather(
        *(play(client, match_id) for match_id, _ in matches),
        *(reader.readuntil(b'"version":2') for reader, _ in streams),
    )
    figures = {
        "streams": count,
        "a_move_in_each_match_reaches_all_ms": round(1000 * (time.perf_counter() - began)),
        "memory_with_streams_mb": megabytes(site),
        "redis_connections": redis_connections(site),
    }
    for _, writer in streams:
        writer.close()
    return figures


async def stalled_readers(site, client):
    """Memory halfway through a flood of records that nobody reads, and at its end."""
    sockets, memory = [socket.socket() for _ in range(STALLED)], []
    for each in sockets:
        each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        each.connect(("127.0.0.1", site.port))
        each.sendall(request("/v1/feed?game=lost_cities"))
    labels = {f"label{n}": "x" * 256 for n in range(4)}
    for _ in range(2):
        for _ in range(FLOOD // 2 // 500):
            await asyncio.gather(*(start(client, labels=labels) for _ in range(500)))
        gateway = psutil.Process(site.process.pid)
        await eventually(lambda gateway=gateway: gateway.cpu_percent(0.3) < 5)
        memory.append(megabytes(site))
    for each in sockets:
        each.close()
    return {
        "stalled_readers": STALLED,
        f"memory_after_{FLOOD // 2}_unread_records_mb": memory[0],
        f"memory_after_{FLOOD}_unread_records_mb": memory[1],
    }


async def pictures(site, client, http):
    """Each PNG is of another width, so none comes from the cache."""
    match_id, path = await start(client, "ann", "bob", game="carcassonne")
    while (await client.public_view("carcassonne", match_id)).status == "playing":
        await play(client, match_id, game="carcassonne")
    await http.get(f"{path}/story")

    async def timed(url):
        began = time.perf_counter()
        (await http.get(url)).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    async def draw():
        return [await timed(f"{path}/picture.png?width={640 + n}") for n in range(PNGS)]

    children = psutil.Process(site.process.pid).children()
    cpu_before = sum(sum(child.cpu_times()[:2]) for child in children)
    drawing, others = asyncio.create_task(draw()), []
    while not drawing.done():
        others.append(await timed(path))
        await asyncio.sleep(0.005)
    first, *rest = drawing.result()
    cpu = sum(sum(child.cpu_times()[:2]) for child in children) - cpu_before
    return {
        "png_cpu_ms": round(1000 * cpu / PNGS),
        "first_png_ms": round(first),
        "png_median_ms": round(statistics.median(rest)),
        "view_meanwhile_median_ms": round(statistics.median(others), 1),
        "view_meanwhile_slowest_ms": round(max(others), 1),
    }


async def measure(stack, streams):
    for game in ("lost_cities", "carcassonne"):
        stack.worker(game)
    site = Site(stack, "--caller-streams", streams, "--streams", streams + STALLED)
    async with stack.client() as client, site.http() as http:
        figures = await pictures(site, client, http)
        figures["memory_without_streams_mb"] = megabytes(site)
        figures |= await many_streams(site, client, streams)
        return figures | await stalled_readers(site, client)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=2000)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, args.streams + 1024), hard))
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        figures = asyncio.run(measure(stack, args.streams))
    lines = (f"{name.replace('_', ' '):45} {value}" for name, value in figures.items())
    print(json.dumps(figures) if args.json else "\n".join(lines))


if __name__ == "__main__":
    main()
