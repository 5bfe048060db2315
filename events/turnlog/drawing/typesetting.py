"""Prepares text in other scripts for resvg, which loses letters from a line that mixes fonts.

Each run of one font is given that font and its own x, so that resvg shapes it alone. python-bidi
puts the runs in order.
"""

import re
from html import escape, unescape
from typing import NamedTuple

from turnlog.drawing.fonts import Font, advance, font_for, joins_on, main_font, shaped_width
from turnlog.drawing.lettering import SIZE
from turnlog.drawing.markup import tag

_TEXT = re.compile(r"(<text\b[^>]*(?<!/)>)([^<]+)")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_BEFORE_X: dict[str | None, float] = {"middle": 0.5, "end": 1}
# Variation selectors: each takes the direction of the character before it.
_MARKS = "".join(map(chr, range(0xE0100, 0xE01F0)))
_NO_MARKS = str.maketrans("", "", _MARKS)


class _Run(NamedTuple):
    font: Font | None
    words: str

    def width(self, bold: bool) -> float:
        if self.font is None:
            return sum(advance(character, bold) for character in self.words)
        return shaped_width(self.font, self.words, bold)


def typeset(svg: str) -> tuple[str, set[Font | None]]:
    """The SVG for resvg, and the fonts that it needs. None stands for one that we lack."""
    needed: set[Font | None] = set()

    def line(found: re.Match[str]) -> str:
        if found[2].isascii():
            return found[0]
        runs = _runs(re.sub(" +", " ", unescape(found[2])).strip(" "))
        needed.update(run.font for run in runs)
        if all(run.font is main_font() for run in runs):
            return found[0]
        return found[1] + _spans(runs, dict(_ATTRIBUTE.findall(found[1])))

    return _TEXT.sub(line, svg), needed


def _runs(words: str) -> list[_Run]:
    runs: list[_Run] = []
    for character in words:
        font = font_for(character)
        # A space stands alone, since the words beside it may change sides.
        goes_on = runs and font is runs[-1].font and " " not in (character, runs[-1].words[-1])
        if goes_on or (runs and joins_on(character)):
            runs[-1] = _Run(runs[-1].font, runs[-1].words + character)
        else:
            runs.append(_Run(font, character))
    return runs


def _left_to_right(runs: list[_Run]) -> list[_Run]:
    """The runs as they are seen. Each is followed through the reordering by a mark of its own."""
    from bidi import get_display  # type: ignore[import-untyped]

    if not runs:
        return []
    pairs = zip(runs, _MARKS, strict=False)
    line = "".join(run.words.translate(_NO_MARKS) + mark for run, mark in pairs)
    seen = [runs[_MARKS.index(c)] for c in get_display(line, base_dir="L") if c in _MARKS]
    return seen + _left_to_right(runs[len(_MARKS) :])


def _span(run: _Run, x: float | None = None) -> str:
    family, anchor = run.font.family if run.font else None, None if x is None else "start"
    words = escape(run.words.replace(" ", "\xa0"), quote=False)
    return tag("tspan", words, x=x, font_family=family, text_anchor=anchor)


def _spans(runs: list[_Run], attributes: dict[str, str]) -> str:
    try:
        x, size = float(attributes.get("x", 0)), float(attributes.get("font-size", SIZE))
    except ValueError:  # an x for each character, which sets them apart already
        return "".join(map(_span, runs))
    runs, bold = _left_to_right(runs), attributes.get("font-weight") in ("700", "bold")
    widths = [run.width(bold) * size for run in runs]
    x -= sum(widths) * _BEFORE_X.get(attributes.get("text-anchor"), 0)
    return "".join(_span(run, x + sum(widths[:index])) for index, run in enumerate(runs))
