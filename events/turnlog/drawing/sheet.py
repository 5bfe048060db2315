"""A whole SVG document: no script, style or outside reference, so any page can inline it."""

import re
from collections.abc import Mapping

from turnlog.drawing.lettering import SIZE, legible
from turnlog.drawing.markup import box, number, tag
from turnlog.drawing.palette import INK, PAPER

WIDTH = 400
"""About a phone's width in pixels, so text of size 11 or more can be read on one."""
MARGIN = 8

_FONTS = "Noto Sans,Helvetica,Arial,sans-serif"
_USED = re.compile(r'<use href="#([^"]+)"')


def _definitions(body: str, shapes: Mapping[str, str]) -> str:
    found: dict[str, str] = {}
    wanted = _USED.findall(body)
    while wanted:
        name = wanted.pop()
        if name not in found:
            found[name] = tag("g", shapes[name], id=name)
            wanted += _USED.findall(shapes[name])
    return tag("defs", *(found[name] for name in sorted(found))) if found else ""


def sheet(title: str, height: float, *parts: str, shapes: Mapping[str, str] | None = None) -> str:
    """A picture `WIDTH` wide. `title` is read out by screen readers.

    `shapes` maps ids to markup, and only those in `use` are kept. Several pictures may share a
    page, so an id must always stand for the same shape: start yours with your game's initials.
    """
    body = "".join(parts)
    return tag(
        "svg",
        _definitions(body, shapes or {}),
        box(0, 0, WIDTH, height, rx=None, fill=PAPER),
        body,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {number(height)}",
        role="img",
        aria_label=legible(title),
        direction="ltr",
        font_family=_FONTS,
        font_size=SIZE,
        fill=INK,
        stroke_linejoin="round",
    )
