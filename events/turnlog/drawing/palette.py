"""The colours that all games share, and each seat's mark: a colour, a shape and a number."""

from turnlog.drawing.markup import group, tag

PAPER = "#f6f1e5"
PANEL = "#fffdf8"
LINE = "#d3c9b2"
INK = "#26221c"
FAINT = "#6b6353"
LAST = "#d6157e"
"""Outlines the last move."""
PICKED = "#0a6fe0"
"""Outlines what has been picked towards the next move."""

# No green, which is lost on a field. They differ in lightness as well as in hue.
_COLOURS = (
    ("#d5322a", "#fff"),
    ("#1d56c4", "#fff"),
    ("#ffcf1f", INK),
    ("#26262e", "#fff"),
    ("#fff", INK),
    ("#8b3fb5", "#fff"),
)
_OUTLINES = (
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0z",
    "M-8-8h16v16h-16z",
    "M0-10.5 10.5 0 0 10.5-10.5 0z",
    "M-5-8.5h10l5 8.5-5 8.5h-10l-5-8.5z",
    "M0-10 10-2.5 6 9H-6L-10-2.5z",
    "M-8-8h16V3L0 10-8 3z",
)


def seat_colours(seat: int) -> tuple[str, str]:
    """A seat's colour, and an ink that can be read on it."""
    return _COLOURS[seat % len(_COLOURS)]


def badge(seat: int, x: float, y: float, scale: float = 1) -> str:
    """A seat's mark, 20 across, centred on (x, y). People count seats from 1."""
    fill, ink = seat_colours(seat)
    outline = tag("path", d=_OUTLINES[seat % len(_OUTLINES)], fill=fill, stroke=INK)
    digit = tag("text", str(seat + 1), y=4.3, fill=ink, font_weight=700, text_anchor="middle")
    return group(x, y, outline, digit, scale=scale)
