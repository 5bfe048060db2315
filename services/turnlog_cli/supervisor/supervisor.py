"""Starts Redis and the services in order, keeps them running, and stops them in order."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing, suppress
from typing import IO, Any, Self

from turnlog.bus import Bus, EmbeddedRedis, workers_key
from turnlog.log import Signer
from turnlog.match import game_names, registered_names
from turnlog.protocol import TOURNAMENTS, Unavailable, Unreadable
from turnlog.runtime import Settings, now_ms, whole_file, write_fault, write_file
from turnlog.upkeep import check_signer
from turnlog_cli.adapters import key_check, redis_check
from turnlog_cli.adapters.terminal import make_folder
from turnlog_cli.parsers.common import USUAL_HTTP_PORT
from turnlog_cli.supervisor import pid_files, ports
from turnlog_cli.supervisor.child import Child, Process, stop_all

_START_SECONDS = 180


class Supervisor:
    """Use it in a `with`, and from the main thread: children are tied to the starting thread.

    `without` names games or services to leave out. `output` takes what the services print.
    """

    def __init__(
        self,
        settings: Settings,
        report: Callable[[str], None],
        *,
        without: Collection[str] = (),
        output: IO[bytes] | None = None,
    ) -> None:
        known = [*game_names(), TOURNAMENTS, "bots", "history", "gateway"]
        if unknown := [name for name in without if name not in (*known, *registered_names())]:
            raise Unreadable(f"No service is called {unknown[0]!r}. There are: {', '.join(known)}.")
        self.settings = settings.model_copy(update={"data": settings.data.absolute()})
        self.public_key = ""
        self.key_warning: str | None = None
        self.http_url: str | None = None
        self.services: list[Child] = []
        self.redis: list[Child] = []
        """Empty with an outside Redis."""
        self._wanted = [name for name in known if name not in without]
        self._report = report
        self._output = output
        self._pids = self.settings.data / "run"
        self._workers: dict[str, Child] = {}
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def start(
        self, host: str = "127.0.0.1", http_port: int | None = None, redis_port: int | None = None
    ) -> None:
        """Returns once all serve, and only then tells other commands where."""
        try:
            self._start(host, http_port, redis_port)
        except OSError as error:
            if fault := write_fault(self.settings.data):
                raise Unavailable(fault) from error
            raise

    def _start(self, host: str, http_port: int | None, redis_port: int | None) -> None:
        self._claim_folder()
        self.public_key = self._key().public_key
        gateway = None
        if "gateway" in self._wanted:
            gateway = host, ports.choose_port(host, http_port, USUAL_HTTP_PORT, "--http-port")
            if http_port is None and gateway[1] != USUAL_HTTP_PORT:
                self._report(f"Port {USUAL_HTTP_PORT} is in use; the gateway takes {gateway[1]}.")
        self._undo.callback(stop_all, self.redis)
        if self.settings.redis_url:
            for caution in asyncio.run(self._cautions()):
                self._report(f"Warning: {caution}")
        else:
            self._start_redis(redis_port)
        self.key_warning = asyncio.run(self._check_key())
        self._undo.callback(stop_all, self.services)
        self._start_services(gateway)
        asyncio.run(self._until_ready(gateway))
        self._publish()

    def tend(self) -> None:
        for child in (*self.redis, *self.services):
            if news := child.tend():
                self._report(news)

    def _claim_folder(self) -> None:
        data = self.settings.data
        make_folder(data, 0o700)
        self._pids.mkdir(exist_ok=True)
        mine = data / "up.lock"
        if (held := pid_files.lock(mine)) is None:
            raise Unavailable(
                f"`turnlog up` is running already for the data folder {data} "
                f"(process {mine.read_text().strip()}). For a second one, give another --data."
            )
        pid_files.sign(self._undo.enter_context(held))
        self.settings.up_path.unlink(missing_ok=True)
        for last in (False, True):
            paths = [path for path in self._pids.glob("*.pid") if (path.stem == "redis") == last]
            pid_files.stop_orphans(paths)

    def _key(self) -> Signer:
        path = self.settings.key_path
        # A key that was asked for by name and is not there is a mistake, not a first start.
        if self.settings.key_file is None and not path.exists():
            Signer().save(path)
        return Signer.load(path)

    async def _cautions(self) -> list[str]:
        bus = Bus(self.settings)
        try:
            return await redis_check.cautions(bus)
        finally:
            await bus.close()

    async def _check_key(self) -> str | None:
        bus = Bus(self.settings)
        try:
            with bus.errors():
                now = now_ms()
                return await check_signer(bus, self.settings.key_path, since=now)
        finally:
            await bus.close()

    def _start_redis(self, asked: int | None) -> None:
        # The last port again if it is free, so that clients which outlive a restart reconnect.
        remembered, usual = self._pids / "redis.port", 0
        with suppress(OSError, ValueError):
            usual = int(remembered.read_text()) % 65536
        port = ports.choose_port("127.0.0.1", asked, usual, "--redis-port")
        server = EmbeddedRedis(self.settings.data / "redis", port)

        def launch(options: dict[str, Any]) -> Process:
            try:
                server.start(**options)
            except BaseException:
                server.stop()
                raise
            assert server.process is not None
            return server.process

        self.redis.append(Child("redis", self._pids, launch, server.trouble))
        self.redis[0].start()
        write_file(remembered, b"%d\n" % port)
        self.settings.redis_url = server.url

    def _start_services(self, gateway: tuple[str, int] | None) -> None:
        games = [name for name in game_names() if name in self._wanted]
        for name in (*games, TOURNAMENTS):
            if name in self._wanted:
                self._workers[name] = self._spawn(f"worker {name}", "worker", name)
        if games and "bots" in self._wanted:
            self._spawn("bots", "bots", *games)
        if "history" in self._wanted:
            self._prepare_history()
            self._spawn("history", "history", "run")
        if gateway:
            host, port = gateway
            self._spawn("gateway", "gateway", "--host", host, "--http-port", str(port))
            host = ports.own_address(host)
            self.http_url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def _prepare_history(self) -> None:
        """Now, so that it answers as soon as `up` is ready. Play does not depend on it."""
        from turnlog.history import Database  # Slow to load.

        try:
            with closing(Database(self.settings)) as database:
                database.prepare()
        except Unavailable as error:
            self._report(f"Warning: {error}")

    def _spawn(self, name: str, *words: str) -> Child:
        # By environment, since any user of the machine can read a password in the arguments.
        given = self.settings.model_dump(exclude_unset=True, exclude_none=True)
        env = os.environ | {f"TURNLOG_{key.upper()}": str(value) for key, value in given.items()}
        env[redis_check.SKIP] = "1"
        env[key_check.WARNED] = "1" if self.key_warning else ""
        env.pop("TURNLOG_HEALTH_PORT", None)  # They could not all listen on it.

        def launch(options: dict[str, Any]) -> Process:
            return subprocess.Popen(
                # -P: a file such as redis.py in the current folder must not stand in for a library.
                [sys.executable, "-P", "-m", "turnlog_cli", *words],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                # Its own session, so that Ctrl-C reaches the supervisor alone.
                start_new_session=True,
                **options,
            )

        child = Child(name, self._pids, launch)
        self.services.append(child)
        child.start()
        return child

    async def _until_ready(self, gateway: tuple[str, int] | None) -> None:
        deadline, bus = time.monotonic() + _START_SECONDS, Bus(self.settings)
        try:
            while late := await self._late(bus, gateway):
                for child in (*self.redis, *self.services):
                    if ending := child.ending():
                        news = f"{child.name} stopped as it started ({ending})."
                        raise Unavailable(news + child.cause())
                if time.monotonic() > deadline:
                    raise Unavailable(f"{late} was not ready after {_START_SECONDS} s.")
                await asyncio.sleep(0.05)
        finally:
            await bus.close()

    async def _late(self, bus: Bus, gateway: tuple[str, int] | None) -> str | None:
        for game, child in self._workers.items():
            with bus.errors():
                roll = await bus.redis.zrange(workers_key(game), 0, -1)
            if not (child.process and any(b":%d:" % child.process.pid in id for id in roll)):
                return child.name
        return "gateway" if gateway and not ports.accepts(*gateway) else None

    def _publish(self) -> None:
        path = self.settings.up_path
        self._undo.callback(path.unlink, missing_ok=True)
        addresses = {"redis_url": self.settings.redis_url, "http_url": self.http_url}
        with whole_file(path, 0o600, replace=True) as file:
            file.write(json.dumps(addresses).encode())
