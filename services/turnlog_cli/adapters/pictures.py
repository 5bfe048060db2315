"""Writes the picture of a view to a file."""

from pathlib import Path

from turnlog import Unreadable, load_game
from turnlog.drawing import png_of, svg_of
from turnlog.protocol import TOURNAMENTS, AnyView
from turnlog_cli.adapters.terminal import warn, write


def write_picture(view: AnyView, target: str, width: int | None) -> None:
    if view.game == TOURNAMENTS:
        raise Unreadable("A tournament has no picture; its matches do.")
    svg = svg_of(load_game(view.game), view)
    write(target, png_of(svg, width) if Path(target).suffix.lower() == ".png" else svg.encode())
    warn(f"Wrote {target}.")
