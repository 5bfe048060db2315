"""A real Redis and real turnlog processes around it, in a folder of their own."""

import asyncio
import inspect
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import redis

from tests.support.workers import WorkerThread
from turnlog import Client
from turnlog.bus import EmbeddedRedis
from turnlog.log import Signer
from turnlog.runtime import Settings

TURNLOG = (sys.executable, "-m", "turnlog_cli")
NO_SYNC = ("--appendfsync", "no")
SHORT_LEASE_MS = 600
"""For tests that wait for a takeover. On a busy machine it brings outages, so not for clocks."""


class Stack:
    """With no URL it runs a Redis of its own (`server`), which a test may kill and start again.

    A `durable` Redis syncs to disk before it answers. Any other still writes its file first, and
    so loses nothing when it is killed; workers warn of it in their logs.

    Other keywords are settings, such as `partitions=4`; they reach every process and client.
    """

    durable = True
    """The default, so that a benchmark pays what users pay. Under pytest it is False."""

    def __init__(self, folder, url=None, *, durable=None, **settings):
        self.folder = folder
        arguments = () if (self.durable if durable is None else durable) else NO_SYNC
        self.server = None if url else EmbeddedRedis(folder / "redis", arguments=arguments)
        self.url = url or self.server.url
        settings = {"redis_url": self.url, "data": folder / "data", **settings}
        self.settings = Settings(**settings)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("TURNLOG_")}
        self.env |= {f"TURNLOG_{name.upper()}": str(value) for name, value in settings.items()}
        self.signer = Signer()
        self.signer.save(self.settings.key_path)
        self.public_key = self.signer.public_key
        self.processes = []
        self._threads = ExitStack()

    def __enter__(self):
        if self.server:
            self.server.start()
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
        for process in self.processes:
            process.wait()
        try:
            self._threads.close()
        finally:
            if self.server:
                self.server.kill()

    def spawn(self, *words, program=TURNLOG, env=None):
        """Starts `turnlog WORDS`. All that it prints goes to the file `process.log`."""
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*program, *map(str, words)],
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        process.log = log
        self.processes.append(process)
        return process

    def worker(self, game):
        """A worker's own process, for a test that signals it or reads its log."""
        return self.spawn("worker", game)

    def serve(self, *games):
        """Workers in a thread of this process, until their `stop()` or the stack's end."""
        workers = WorkerThread(self, games)
        self._threads.callback(workers.stop)
        return workers

    def run(self, *words, input=None, timeout=180):
        """Runs `turnlog WORDS` to its end."""
        command = [*TURNLOG, *map(str, words)]
        return subprocess.run(
            command, env=self.env, input=input, capture_output=True, text=True, timeout=timeout
        )

    def client(self, **options):
        return Client(self.settings, **{"timeout": 90, **options})

    def redis(self):
        """A plain, synchronous Redis client."""
        return redis.Redis.from_url(self.url, protocol=2)


async def eventually(condition, timeout=90):
    """Waits until a function, plain or async, gives something true, and returns that."""
    deadline = time.monotonic() + timeout
    while True:
        result = condition()
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        assert time.monotonic() < deadline, f"still not so after {timeout} s: {condition}"
        await asyncio.sleep(0.02)


def until(condition, timeout=120):
    """`eventually` for a test that blocks. A Redis that does not answer counts as not yet."""
    deadline = time.monotonic() + timeout
    while True:
        with suppress(redis.RedisError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, f"still not so after {timeout} s: {condition}"
        time.sleep(0.02)


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
