"""Typed lines, without holding up the event loop."""

import asyncio
import sys
import threading
from contextlib import suppress

_LONGEST_LINE = 4096


class Keyboard:
    def __init__(self) -> None:
        self.live = sys.stdin.isatty()
        """False for a script on a pipe, whose lines must wait for the player's turn."""
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._room = threading.Semaphore(16)
        # A thread, since a loop cannot watch a plain file; a daemon, since no read can be undone.
        threading.Thread(target=self._read, args=[asyncio.get_running_loop()], daemon=True).start()

    async def line(self) -> str | None:
        """None at the end of the input."""
        line = await self._lines.get()
        self._room.release()
        return line

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # Unbuffered: Python aborts at exit if a daemon thread holds a buffer's lock.
        with suppress(RuntimeError):
            with suppress(OSError), open(sys.stdin.fileno(), "rb", 0, closefd=False) as keys:
                while self._room.acquire() and (raw := keys.readline(_LONGEST_LINE)):
                    line = raw.decode(sys.stdin.encoding, "replace").lstrip("\ufeff").strip()
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, None)
