"""One supervised process, started again with back-off when it dies."""

import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from turnlog.protocol import Unavailable
from turnlog.runtime import write_fault
from turnlog_cli.supervisor.pid_files import tied

_FIRST_DELAY, _LONGEST_DELAY = 0.25, 30.0
_STEADY_SECONDS = 30.0
_STOP_SECONDS = 20.0

Process = subprocess.Popen[bytes]


class Child:
    """`trouble` may tell why it stopped."""

    def __init__(
        self,
        name: str,
        folder: Path,
        launch: Callable[[dict[str, Any]], Process],
        trouble: Callable[[], str | None] = lambda: None,
    ) -> None:
        self.name = name
        self.process: Process | None = None
        self._pid_file = folder / f"{name.replace(' ', '-')}.pid"
        self._launch = launch
        self._trouble = trouble
        self._started = 0.0
        self._delay = 0.0
        self._due = 0.0

    def start(self) -> None:
        self._started = time.monotonic()
        try:
            with tied(self._pid_file) as options:
                self.process = self._launch(options)
        except (OSError, subprocess.SubprocessError) as error:
            raise Unavailable(write_fault(self._pid_file.parent) or str(error)) from error

    def ending(self) -> str | None:
        """How the process ended, if it has."""
        code = self.process.poll() if self.process else None
        if code is None:
            return None
        return f"exit code {code}" if code >= 0 else f"signal {-code}: {signal.strsignal(-code)}"

    def cause(self) -> str:
        """To follow a sentence on its ending."""
        return f" {trouble}" if (trouble := self._trouble()) else ""

    def tend(self) -> str | None:
        """Starts it again when that is due. Gives news for the operator."""
        if ending := self.ending():
            return self._back_off(f"{self.name} stopped ({ending}).{self.cause()}")
        if self.process is None and time.monotonic() >= self._due:
            try:
                self.start()
            except Unavailable as error:
                return self._back_off(f"{self.name} did not start. {error}")
        return None

    def _back_off(self, news: str) -> str:
        now, self.process = time.monotonic(), None
        steady = now - self._started > _STEADY_SECONDS
        self._delay = min(max(_FIRST_DELAY, 0 if steady else 2 * self._delay), _LONGEST_DELAY)
        self._due = now + self._delay
        return f"{news} Starting it again in {self._delay:g} s."


def stop_all(children: Sequence[Child]) -> None:
    """Asks all at once, and kills those that have not stopped in time."""
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        process.kill()
        process.wait()
