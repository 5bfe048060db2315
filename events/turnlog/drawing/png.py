"""SVG to PNG, for chats and files."""

import re
from html import escape

from turnlog.drawing.fonts import Font, font_for, joins_on, main_font

DEFAULT_WIDTH = 1000
WIDTHS = range(16, 4001)

_WORDS = re.compile(r"(<(?:text|tspan)\b[^>]*(?<!/)>)([^<]+)")


def png_of(svg: str, width: int | None = None) -> bytes:
    """The picture as a PNG, 1,000 pixels wide unless `width` (16 to 4,000) says otherwise.

    resvg holds the GIL while it draws, so a thread does not keep an event loop moving: a server
    should call this in another process. A character that no font has is drawn as a box.
    """
    import resvg_py

    if width is not None and width not in WIDTHS:
        raise ValueError(f"A picture is {WIDTHS[0]} to {WIDTHS[-1]} pixels wide, not {width}.")
    main = main_font()
    needed: set[Font | None] = set()

    def name_fonts(found: re.Match[str]) -> str:
        # resvg's own fallback gives up on a line that needs two other fonts, or has ligatures.
        marked = found[1]
        for font, run in _runs(found[2]):
            needed.add(font)
            if font is None or font is main:
                marked += run
            else:
                marked += f'<tspan font-family="{escape(font.family)}">{run}</tspan>'
        return marked

    svg = _WORDS.sub(name_fonts, svg)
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


def _runs(words: str) -> list[tuple[Font | None, str]]:
    """The words, cut wherever the font changes."""
    runs: list[tuple[Font | None, str]] = []
    for character in words:
        font = font_for(character)
        if runs and (font is runs[-1][0] or joins_on(character)):
            runs[-1] = (runs[-1][0], runs[-1][1] + character)
        else:
            runs.append((font, character))
    return runs
