"""Draws off the event loop. The rasteriser holds the GIL, so it gets a process of its own."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from threading import Thread

from turnlog import Game
from turnlog.drawing import png_of, svg_of
from turnlog.messages import AnyView
from turnlog.referee import log_bug

WIDTH = 800


class Painter:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def png(self, game: Game, view: AnyView, picked: Sequence[str] = ()) -> bytes | None:
        """None if drawing failed: play goes on with the text board."""
        try:
            svg = await asyncio.to_thread(svg_of, game, view, picked)
            if self._pool is None:
                spawn = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(1, spawn, _end_with_parent)
            return await asyncio.get_running_loop().run_in_executor(self._pool, png_of, svg, WIDTH)
        except Exception as error:
            log_bug(f"drawing {view.game}/{view.match_id}", error)
            if isinstance(error, BrokenExecutor):
                self.close()
            return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
