"""How the cards look. Each colour also has its own emblem and its initial."""

from turnlog.drawing import INK, box, group, tag, text, use
from turnlog_lost_cities.cards import COLOUR, VALUE, Card, Colour

# A card's face, the ink on it, and the tint of its column.
PAINT: dict[Colour, tuple[str, str, str]] = {
    "yellow": ("#f7c730", INK, "#f6e8b8"),
    "blue": ("#2069c3", "#fff", "#d5e1ec"),
    "white": ("#fff", INK, "#e7e5df"),
    "green": ("#237f3f", "#fff", "#d5e5c9"),
    "red": ("#c9342b", "#fff", "#f2d6ca"),
    "purple": ("#7a45ab", "#fff", "#e2d5e6"),
}
# Pyramids, waves, a snowflake, a leaf, a volcano and a gem, each about 20 across.
_EMBLEMS: dict[Colour, str] = {
    "yellow": '<path d="M-11 8-3-7 5 8zM2.5 0 5-4 11 8H7z"/><circle cx="6" cy="-8" r="2"/>',
    "blue": '<path d="M-10-6q2.5-4 5 0t5 0 5 0 5 0M-10 0q2.5-4 5 0t5 0 5 0 5 0'
    'M-10 6q2.5-4 5 0t5 0 5 0 5 0" fill="none" stroke-width="2.2"/>',
    "white": '<path d="M0-10V10M-8.7-5 8.7 5M-8.7 5 8.7-5M-3-9 0-6 3-9M-3 9 0 6 3 9'
    'M-9-2-5-3-6-7M9 2 5 3 6 7M-9 2-5 3-6 7M9-2 5-3 6-7" fill="none" stroke-width="1.5"/>',
    "green": '<path d="M-7 6Q-11-9 9-9Q9 11-5 8L4-4z"/><path d="M-9 10-5 6" stroke-width="1.6"/>',
    "red": '<path d="M-10 9-3-3 0-1 3-3 10 9z"/>'
    '<path d="M0-5V-10M-3-6-6-9M3-6 6-9" stroke-width="1.8"/>',
    "purple": '<path d="M-5-8H5L10-3H-10zM-10-1H10L0 10z"/>',
}
_COINS = (
    '<path d="M-9-5a9 4 0 1 0 18 0a9 4 0 1 0-18 0M-9-1q9 7 18 0M-9 3q9 7 18 0M-9-5V7q9 7 18 0V-5"'
    ' fill="none" stroke-width="1.6"/>'
)
SHAPES = {
    f"lc-{name}": tag("g", drawn, stroke_width=0, stroke_linecap="round")
    for name, drawn in (*_EMBLEMS.items(), ("coins", _COINS))
}
_EDGE = "#4a4336"


def emblem(name: str, x: float, y: float, scale: float, ink: str) -> str:
    return use(f"lc-{name}", x, y, scale, fill=ink, stroke=ink)


def face(card: Card, x: float, y: float, width: float, height: float) -> str:
    """A whole card, with its notation in the corner."""
    fill, ink, _ = PAINT[COLOUR[card]]
    middle = width / 2
    if VALUE[card]:
        worth = text(VALUE[card], middle, height * 0.6, 24, bold=True, anchor="middle")
    else:
        worth = emblem("coins", middle, height * 0.45, 1.05, ink)
    return group(
        x,
        y,
        box(0, 0, width, height, fill=fill, stroke=_EDGE),
        text(card, 4, 12, 10, bold=True),
        worth,
        emblem(COLOUR[card], middle, height * 0.8, 0.8, ink),
        fill=ink,
    )


def strip(colour: Colour, words: str, x: float, y: float, width: float, height: float) -> str:
    """The end of a card that shows in an expedition."""
    fill, ink, _ = PAINT[colour]
    size = min(15, height)
    return group(
        x,
        y,
        box(0, 0, width, height, rx=3, fill=fill, stroke=_EDGE),
        text(words, 6, height / 2 + size * 0.36, size, bold=True, fill=ink),
        emblem("coins" if "×" in words else colour, width - 11, height / 2, size / 25, ink),
    )


def back(count: int, x: float, y: float, width: float, height: float) -> str:
    """The draw pile."""
    middle = width / 2
    return group(
        x,
        y,
        box(0, 0, width, height, fill="#5b4630" if count else "#a99e8a", stroke=_EDGE),
        box(3, 3, width - 6, height - 6, rx=3, fill="none", stroke="#d9bf8c"),
        text(count, middle, height / 2 + 3, 20, bold=True),
        text("deck", middle, height / 2 + 17, 11),
        fill="#fff",
        text_anchor="middle",
    )
