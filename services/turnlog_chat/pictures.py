"""Draws off the event loop. The rasteriser holds the GIL, so it gets a process of its own."""

import asyncio
from collections.abc import Sequence

from turnlog import Game
from turnlog.drawing import png_of, svg_of
from turnlog.protocol import AnyView, log_bug
from turnlog.runtime import ProcessPool

WIDTH = 800


class Painter:
    def __init__(self) -> None:
        self._process = ProcessPool()

    async def png(self, game: Game, view: AnyView, picked: Sequence[str] = ()) -> bytes | None:
        """None if drawing failed: play goes on with the text board."""
        try:
            svg = await asyncio.to_thread(svg_of, game, view, picked)
            return await self._process.run(png_of, svg, WIDTH)
        except Exception as error:
            log_bug(f"drawing {view.game}/{view.match_id}", error)
            return None

    def close(self) -> None:
        self._process.close()
