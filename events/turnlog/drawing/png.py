"""SVG to PNG, for chats and files."""

from turnlog.drawing.fonts import main_font
from turnlog.drawing.typesetting import typeset

DEFAULT_WIDTH = 640
WIDTHS = range(16, 4001)


def png_of(svg: str, width: int | None = None) -> bytes:
    """The picture as a PNG, 640 pixels wide unless `width` (16 to 4,000) says otherwise.

    resvg holds the GIL while it draws, so a thread does not keep an event loop moving: a server
    should call this in another process. A character that no font has is drawn as a box.
    """
    import resvg_py

    if width is not None and width not in WIDTHS:
        raise ValueError(f"A picture is {WIDTHS[0]} to {WIDTHS[-1]} pixels wide, not {width}.")
    main = main_font()
    svg, needed = typeset(svg)
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        width=width or DEFAULT_WIDTH,
        font_files=[main.path, *sorted(font.path for font in needed if font and font is not main)],
        # The machine's fonts are slow to load and differ by machine, so they are a last resort.
        skip_system_fonts=None not in needed,
        font_family=main.family,
        serif_family=main.family,
        sans_serif_family=main.family,
        monospace_family=main.family,
        cursive_family=main.family,
        fantasy_family=main.family,
    )
