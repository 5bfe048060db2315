"""Draws pictures in child processes, since drawing holds the GIL."""

from collections.abc import Sequence

import msgspec

from turnlog import Game, game_names, load_game
from turnlog.drawing import png_of, svg_of
from turnlog.protocol import AnyView, log_bug
from turnlog.runtime import ProcessPool

WIDTH = 800
_LONGEST_SECONDS = 60


async def draw(pool: ProcessPool, game: Game, view: AnyView, picked: Sequence[str]) -> bytes | None:
    """None if drawing failed: play goes on with the text board."""
    try:
        if game.name in game_names() and game is load_game(game.name):
            sent = msgspec.json.encode(view)
            return await pool.run(_png, sent, picked, timeout=_LONGEST_SECONDS)
        # Another process could not find this game, and its functions need not pickle.
        return await pool.run(png_of, svg_of(game, view, picked), WIDTH)
    except Exception as error:
        log_bug(f"drawing {view.game}/{view.match_id}", error)
        return None


def _png(sent: bytes, picked: Sequence[str]) -> bytes:
    view = msgspec.json.decode(sent, type=AnyView)
    return png_of(svg_of(load_game(view.game), view, picked), WIDTH)
