"""Emblems for the sites and the kinds of card, each about 20 across."""

from turnlog.drawing import INK, tag, use
from turnlog_thebes.places import Site

# A site's colour, the ink on it, and its tint.
PAINT: dict[Site, tuple[str, str, str]] = {
    "greece": ("#f08c28", INK, "#fbe3c8"),
    "crete": ("#7a45ab", "#fff", "#e7daee"),
    "egypt": ("#f5d33f", INK, "#faf0c0"),
    "palestine": ("#237f3f", "#fff", "#d6e9cf"),
    "mesopotamia": ("#2069c3", "#fff", "#d5e3f3"),
}

_ICONS = {
    # A temple, a double axe, a pyramid, a jar and a ziggurat.
    "greece": "M-10-4 0-10 10-4zM-8-3h3v9h-3zM-1.5-3h3v9h-3zM5-3h3v9H5zM-10 7h20v3h-20z",
    "crete": "M-1-10h2v20h-2zM-1-4-8-9q-4 6 0 12L-1-1zM1-4 8-9q4 6 0 12L1-1z",
    "egypt": "M-11 8 0-9 1 8zM1.5-8.5 11 7 2.5 8z",
    "palestine": "M-5-10H5v2L3-6Q12-2 3 8v2H-3V8Q-12-2-3-6L-5-8z",
    "mesopotamia": "M-11 9V4H11V9zM-7 3V-2H7V3zM-3.5-3V-8h7v5z",
    "book": "M-.7-6Q-5-9-10-7V7Q-5 5-.7 8zM.7-6Q5-9 10-7V7Q5 5 .7 8z",
    "general": "M0-8 11-3 0 2-11-3zM-6 1 0 3.7 6 1V6Q0 10-6 6zM9-2h1.3V6H9z",
    "rumor": "M-10-8H10V5H0L-6 10V5H-10zM-6-3v3h3v-3zM-1.5-3v3h3v-3zM3-3v3h3v-3z",
    "assistant": "M-4.5-5a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M-9 10Q-9 1 0 1T9 10z",
    "shovel": "M-4-10H4v2.5H1.2V0H5.5V6L0 11-5.5 6V0H-1.2V-7.5H-4z",
    "special_permission": "M-8-10H8V10H-8zM-5-7v1.5H5V-7zM-5-3.5V-2H5V-3.5z"
    "M-3 4a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "zeppelin": "M-8-3-11-7V4L-8 0C-2 6 11 4 11-1.5S-2-9-8-3zM-1 4.5H6L5 8H0z",
    "car": "M-11 4V-1L-7-2-5-7H3L6-2 11-1V4zM-4-2H3.5L2-5.5H-3z"
    "M-9 7a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0M4 7a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
    "congress": "M-3-7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M-6-1Q0-6 6-1zM-9 0H9L8 3H5V10H-5V3H-8z",
    "exhibition": "M-10-8H10V8H-10zM-8-6V6H8V-6zM-6 4-2-3 1 1 3-1 6 4z",
    "star": "M0-10 3-3.5 10-3 4.5 2 6 9 0 5.5-6 9-4.5 2-10-3-3-3.5z",
    "valid": "M-9 1-6-2-2 2 7-8 10-5-2 8z",
    "used": "M-8-6-6-8 0-2 6-8 8-6 2 0 8 6 6 8 0 2-6 8-8 6-2 0z",
}
SHAPES = {f"th-{name}": tag("path", d=path, fill_rule="evenodd") for name, path in _ICONS.items()}


def icon(name: str, x: float, y: float, size: float, fill: str | None = None) -> str:
    return use(f"th-{name}", x, y, size / 20, fill=fill)
