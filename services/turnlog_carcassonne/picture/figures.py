"""What stands on the tiles, in the tiles' own scale, each centred on (0, 0)."""

from turnlog.drawing import INK, group, seat_colours, tag, text, use
from turnlog_carcassonne.tiles import SHEDS, Figure

# Highwaymen and water towers change nothing, so they are left out.
ILLUSTRATIONS: dict[str | None, str] = {
    "farmhouse": "farmhouse",
    "garden": "trees",
    **dict.fromkeys(SHEDS, "shed"),
}

_PLASTER, _TILES, _TIMBER = "#fbf5e4", "#c8452f", "#4a3a2a"


def _figure(*layers: tuple[str, str]) -> str:
    paths = (tag("path", d=outline, fill=fill) for fill, outline in layers)
    return tag("g", *paths, stroke=_TIMBER, stroke_width=1.4)


FIGURES = {
    "monastery": _figure(
        ("#c4d68c", "M-27 6a27 18 0 1 0 54 0a27 18 0 1 0-54 0"),
        (_PLASTER, "M-6 0H21V17H-6zM-20-12H-5V17H-20z"),
        (_TILES, "M-5-11H17L24 1H-5zM-23-11-12.5-26-2-11z"),
        (_TIMBER, "M-15 17V10q2.5-5 5 0V17zM2 6h2v5H2zM12 6h2v5H12zM-13.5-6h2v5h-2z"),
        ("none", "M-12.5-26v-8m-3 3h6"),
    ),
    "chapel": '<use href="#cc-monastery" transform="scale(.8)"/>',
    "inn": _figure(
        ("#62b2e4", "M-13 7a13 6 0 1 0 26 0a13 6 0 1 0-26 0"),
        (_PLASTER, "M-8-4H8V7H-8z"),
        ("#7a2fa0", "M-12-3-7-13H7L12-3z"),
        (_TIMBER, "M-2 7V0H2V7z"),
    ),
    "cathedral": _figure(
        ("#efe6cf", "M-33 4a33 31 0 1 0 66 0a33 31 0 1 0-66 0"),
        ("#fff", "M-10-2 0-13 10-2V25H-10zM-22-12H-10V25H-22zM10-12H22V25H10z"),
        ("#7a2fa0", "M-24-12-16-36-8-12zM8-12 16-36 24-12z"),
        (_TIMBER, "M-4 25V15q4-8 8 0V25zM-17-4h2v9h-2zM15-4h2v9h-2z"),
        ("#ffcf1f", "M-4 2a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ),
    "garden": _figure(
        ("#2f6b32", "M-13-12H13V12H-13z"),
        ("#f08ab8", "M-9-8H-1V-1H-9zM1 1H9V8H1z"),
        ("#fff3a8", "M1-8H9V-1H1zM-9 1H-1V8H-9z"),
    ),
    "village": _figure(
        ("#e8dcb8", "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0"),
        (_PLASTER, "M-1-4H9V4H-1zM-9 1H1V9H-9z"),
        ("#77808c", "M-3-4 4-11 11-4zM-11 2-4-5 3 2z"),
    ),
    "pennant": _figure(
        ("#fff", "M-11-12H11V2Q11 10 0 14Q-11 10-11 2z"),
        ("#1d56c4", "M-11-12H0V0H-11zM0 0H11V2Q11 10 0 14z"),
    ),
    "farmhouse": _figure(
        (_PLASTER, "M-11-1H11V12H-11zM5-12H9V-4H5z"),
        (_TILES, "M-15 0 0-14 15 0z"),
        (_TIMBER, "M-7 12V4H-3V12zM3 4H7V7H3z"),
    ),
    "shed": _figure(
        ("#9a6a3a", "M-12-3H12V10H-12z"),
        ("#f0cf62", "M-15-1-11-10H11L15-1z"),
        ("#33261a", "M-5 10V2H5V10z"),
    ),
    "trees": '<path d="M-13 3a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-1-3a6 6 0 1 0 12 0a6 6 0 1 0-12 0'
    'M2 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0" fill="#6a9c40"/>',
    "meeple": '<path d="M0-19C6-19 8-14 7-9C13-7 19-4 19 0C19 3 14 3 10 3C12 8 17 13 17 18H5L0 11'
    '-5 18H-17C-17 13-12 8-10 3C-14 3-19 3-19 0C-19-4-13-7-7-9C-8-14-6-19 0-19z"/>',
    "abbot": '<path d="M0-25C6-20 8-15 7-9C12-7 16-3 16 1C16 4 13 4 11 4L15 18H-15L-11 4'
    'C-13 4-16 4-16 1C-16-3-12-7-7-9C-8-15-6-20 0-25z"/>',
    # Flattened a little, since a meeple merely turned looks much the same.
    "farmer": '<use href="#cc-meeple" transform="scale(1.1 .8)rotate(-90)"/>',
}


def meeple(
    seat: int, x: float, y: float, farmer: bool, scale: float = 1, figure: Figure | None = None
) -> str:
    """A meeple with its seat's number on it. A farmer lies down.

    The abbot has a mitre and a robe. It and the large meeple have a dark rim as well.
    """
    fill, ink = seat_colours(seat)
    shape = "cc-abbot" if figure == "abbot" else "cc-farmer" if farmer else "cc-meeple"
    return group(
        x,
        y,
        use(shape, 0, 0, stroke=INK, stroke_width=9, stroke_linejoin="round") if figure else "",
        use(shape, 0, 0, stroke="#fff", stroke_width=6),
        use(shape, 0, 0, fill=fill, stroke=INK, stroke_width=1.8),
        text(seat + 1, 0, 6.5, 18, bold=True, anchor="middle", fill=ink),
        scale=scale * (1.3 if figure == "large" else 1),
    )
