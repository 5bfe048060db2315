"""Text in a picture. Whatever a player typed stays text, and stays in its place."""

import re
from html import escape

from turnlog.drawing.fonts import advance, joins_on
from turnlog.drawing.markup import Value, number, tag

SIZE = 12
"""The size of text that does not give one."""

# What XML forbids, and what would break the line or reorder the words around it.
_UNFIT = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]"
)
_MOST_MARKS = 4


def legible(words: str) -> str:
    """The words, with U+FFFD for each character that a picture cannot hold."""
    kept, marks = [], 0
    for character in _UNFIT.sub("\ufffd", words):
        marks = marks + 1 if joins_on(character) else 0
        if marks <= _MOST_MARKS:  # a tower of accents hides its own letter
            kept.append(character)
    return "".join(kept)


def measure(words: str, size: float = SIZE, bold: bool = False) -> float:
    return size * sum(advance(character, bold) for character in words)


def shorten(words: str, width: float, size: float = SIZE, bold: bool = False) -> str:
    """The words, or as many as fit before an ellipsis."""
    if measure(words, size, bold) <= width:
        return words
    room = width - measure("…", size, bold)
    for end, character in enumerate(words):
        room -= size * advance(character, bold)
        if room < 0:
            return words[: max(end, 1)].rstrip(" \u200d") + "…"
    return words


def text(
    words: object,
    x: float,
    y: float,
    /,
    size: float = SIZE,
    *,
    bold: bool = False,
    anchor: str | None = None,
    **attributes: Value,
) -> str:
    """A line of text with its baseline at y. `anchor` may be "middle" or "end"."""
    return tag(
        "text",
        escape(legible(str(words)), quote=False),
        x=x or None,
        y=y or None,
        font_size=None if size == SIZE else size,
        font_weight=700 if bold else None,
        text_anchor=anchor,
        **attributes,
    )


def label(
    words: str,
    x: float,
    y: float,
    width: float,
    /,
    size: float = SIZE,
    *,
    bold: bool = False,
    fill: str | None = None,
) -> str:
    """Text of any length, such as a name, kept between x and x + width.

    It is shortened to fit our font, and clipped as well, since a browser may use a wider one.
    """
    if words and all(character.isspace() or joins_on(character) for character in words):
        words = "\ufffd"  # there would be nothing to see
    shown = shorten(legible(words), width * 0.96, size, bold)
    if shown.isascii() and measure(shown, size, bold) < width * 0.7:
        return text(shown, x, y, size, bold=bold, fill=fill)
    # The id spells out the rectangle, so pictures on one page agree on what it means.
    name = "clip_" + "_".join(number(value) for value in (x, y, width, size))
    area = tag("rect", x=x - 1, y=y - size * 1.1, width=width + 1, height=size * 1.5)
    line = text(shown, x, y, size, bold=bold, fill=fill, clip_path=f"url(#{name})")
    return tag("clipPath", area, id=name) + line
