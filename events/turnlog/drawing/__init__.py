"""Pictures of matches: `svg_of` and `png_of` to get one, and the kit that games draw with."""

from turnlog.drawing.cards import svg_of
from turnlog.drawing.header import header
from turnlog.drawing.lettering import label, measure, text
from turnlog.drawing.markup import box, group, pickable, ring, tag, use
from turnlog.drawing.palette import FAINT, INK, LAST, LINE, PANEL, PICKED, badge, seat_colours
from turnlog.drawing.png import png_of
from turnlog.drawing.sheet import MARGIN, WIDTH, sheet

__all__ = [
    "FAINT",
    "INK",
    "LAST",
    "LINE",
    "MARGIN",
    "PANEL",
    "PICKED",
    "WIDTH",
    "badge",
    "box",
    "group",
    "header",
    "label",
    "measure",
    "pickable",
    "png_of",
    "ring",
    "seat_colours",
    "sheet",
    "svg_of",
    "tag",
    "text",
    "use",
]
