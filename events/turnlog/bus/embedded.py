"""A Redis with no set-up: the one on PATH, or else conda-forge's, fetched once."""

import asyncio
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from turnlog.protocol import Unavailable
from turnlog.runtime import write_fault

_HOW_TO_INSTALL = (
    "Install Redis 7 or later (`apt install redis-server`, `brew install redis`; on Windows use "
    "WSL or Docker Compose), or set TURNLOG_REDIS_URL."
)
_STAMP = re.compile(r"^\d+:\w .*? [\d:.]{12} # ")
_NOTICE = re.compile(r"\d+:\w .*? [\d:.]{12} [-.*] ")


@cache
def redis_program() -> Path:
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _major_version(found) >= 7:
            return Path(found)
    return fetched("redis-server")


def fetched(package: str) -> Path:
    """The program in conda-forge's package of the same name, from the user's cache."""
    prefix = platformdirs.user_cache_path("turnlog") / package
    program, complete = prefix / "bin" / package, prefix / "complete"
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not (complete.exists() and program.exists()):
                print(f"Fetching {package} from conda-forge (25 MB, once)...", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                # In a thread, since the caller may be running an event loop of its own.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _install(package, prefix)).result()
                complete.touch()
    except Exception as error:
        raise Unavailable(f"Could not fetch {package}: {error}\n{_HOW_TO_INSTALL}") from error
    return program


async def _install(package: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(
        ["conda-forge"], [f"{package}>=7"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=sys.stderr.isatty())


def _major_version(program: str) -> int:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=10).stdout
    except (OSError, subprocess.SubprocessError):
        return 0
    found = re.search(rb"v=(\d+)", said)
    return int(found[1]) if found else 0


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class EmbeddedRedis:
    """A Redis on loopback that keeps its data in a folder, and syncs before it answers."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        *,
        arguments: Sequence[str] = (),
        program: Path | None = None,
    ) -> None:
        self.folder = folder.absolute()
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None
        self.arguments = arguments
        self._program = program
        self._log = self.folder / "redis.log"

    def __enter__(self) -> "EmbeddedRedis":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self, **options: Any) -> None:
        """Returns once it has loaded its data. `options` are for `subprocess.Popen`."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [
                    self._program or redis_program(),
                    *("--bind", "127.0.0.1", "--port", str(self.port), "--dir", self.folder),
                    *("--appendonly", "yes", "--appendfsync", "always", "--save", ""),
                    *("--auto-aof-rewrite-min-size", "256mb"),  # As in deploy/redis.conf.
                    *("--maxmemory-policy", "noeviction", *self.arguments),
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Its own session, so that Ctrl-C reaches it only after the services have stopped.
                start_new_session=True,
                **options,
            )
        # Its own word, since a PING could be answered by another server on that port.
        for waited in count(1):
            if b"eady to accept connections" in self._log.read_bytes():
                return
            # On a full disk it may well run, but cannot say so.
            mute = waited % 100 == 0 and write_fault(self.folder, 4096)
            if mute or self.process.poll() is not None:
                self.kill()
                raise Unavailable(f"Redis did not start on port {self.port}: {self.trouble()}")
            time.sleep(0.01)

    def trouble(self) -> str:
        """Why it stopped, as far as its disk and its log tell."""
        if fault := write_fault(self.folder):
            return fault
        try:
            with self._log.open("rb") as log:
                log.seek(max(0, self._log.stat().st_size - 4096))
                lines = log.read().decode(errors="replace").strip().splitlines()
        except OSError:
            return ""
        # Of its timed lines only the warnings, which are marked #.
        said = [_STAMP.sub("", line) for line in lines[-3:] if not _NOTICE.match(line)]
        return f"{' '.join(said)} (from {self._log})" if said else ""

    def stop(self) -> None:
        if self.process is not None:
            self.process.terminate()
            try:
                self.process.wait(20)
            except subprocess.TimeoutExpired:
                self.kill()

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
