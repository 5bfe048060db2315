"""A column for each site: what its bag holds, then each player's books, permission and finds."""

from turnlog import counted
from turnlog.drawing import FAINT, INK, LINE, PANEL, badge, box, group, label, measure, text
from turnlog_thebes.picture.icons import PAINT, icon
from turnlog_thebes.places import SITES, Site
from turnlog_thebes.view_types import PlayerView, TableView

_GUTTER, _COLUMN, _WIDTH = 29, 71, 384
_BAGS, _ROW, _LINE = 50, 22, 13
_FINDS_IN_A_LINE = 7


def _bag(table: TableView, site: Site) -> str:
    (fill, ink, tint), bag, middle = PAINT[site], table.bags[site], (_COLUMN - 2) / 2
    return "".join(
        (
            box(0, 0, _COLUMN - 2, _BAGS - 3, fill=tint),
            box(0, 0, _COLUMN - 2, 18, fill=fill),
            icon(site, middle - 9 * bool(bag.bonus), 9, 14, ink),
            text(f"+{bag.bonus}", middle + 2, 13, 11, bold=True, fill=ink) if bag.bonus else "",
            text(f"{sum(bag.artifacts)} points", middle, 30, 11, anchor="middle"),
            text(f"in {bag.count} tokens", middle, 43, 11, anchor="middle", fill=FAINT),
        )
    )


def _at_site(table: TableView, player: PlayerView, site: Site, height: float) -> str:
    books, valid = player.books[site], site in player.permissions
    most = books and books == max(other.books[site] for other in table.players)
    ink = INK if books else "#a59c88"
    parts = [
        box(0, 0, _COLUMN - 2, height, rx=3, fill=PAINT[site][2]),
        icon("book", 10, 10, 13, ink),
        text(books, 19, 14, bold=bool(books), fill=ink),
        icon("star", 38 if books > 9 else 33, 9.5, 10, "#a86a00") if most else "",
        icon("rumor", 47, 10, 11) if site in player.rumors else "",
        icon("valid" if valid else "used", 61, 10, 10, "#1c6b34" if valid else "#b3261e"),
    ]
    finds = sorted(player.artifacts[site], reverse=True)
    for line, first in enumerate(range(0, len(finds), _FINDS_IN_A_LINE)):
        words = " ".join(map(str, finds[first : first + _FINDS_IN_A_LINE]))
        parts.append(text(words, 3, 29 + line * _LINE, 11, bold=True))
    return "".join(parts)


def _equipment(player: PlayerView, y: float) -> str:
    held = {
        "general": player.general,
        "assistant": player.assistants,
        "shovel": player.shovels,
        "special_permission": player.special_permissions,
        "zeppelin": player.zeppelins,
        "car": player.cars,
        "congress": player.congresses,
        "exhibition": len(player.exhibitions),
    }
    counts = {kind: str(count) for kind, count in held.items() if count}
    named = {kind: _in_words(kind, held[kind]) for kind in counts}
    shown = named if sum(measure(words, 11) + 26 for words in named.values()) < 262 else counts
    parts, x = [], float(_GUTTER)
    for kind, words in shown.items():
        parts += [icon(kind, x + 8, y - 4, 14), text(words, x + 18, y, 11)]
        x += measure(words, 11) + 26
    return "".join(parts)


def _in_words(kind: str, count: int) -> str:
    if kind in ("general", "congress"):
        return f"{count} {kind}"
    return counted(count, kind.removeprefix("special_"))


def _points(player: PlayerView, y: float) -> str:
    """Where the score comes from."""
    score = player.score
    sources = (score.artifacts, score.exhibitions, score.congresses, score.majorities)
    return text(" + ".join(map(str, sources)), _WIDTH - 5, y, 11, anchor="end", fill=FAINT)


def holdings(table: TableView) -> tuple[str, float]:
    """The markup and its height."""
    columns = [(_GUTTER + _COLUMN * index, site) for index, site in enumerate(SITES)]
    parts = [text("bag", 2, 36, 11, fill=FAINT)]
    parts += [group(x, 0, _bag(table, site)) for x, site in columns]
    y = _BAGS
    for seat, player in enumerate(table.players):
        most_finds = max(len(finds) for finds in player.artifacts.values())
        cells = _ROW + _LINE * (1 if most_finds <= _FINDS_IN_A_LINE else 2)
        parts += [
            box(0, y, _WIDTH, cells + 22, fill=PANEL, stroke=LINE),
            badge(seat, 14, y + 16),
            *(group(x, y + 2, _at_site(table, player, site, cells)) for x, site in columns),
            _equipment(player, y + cells + 16),
            _points(player, y + cells + 16),
        ]
        y += cells + 25
    parts += [
        icon("book", 7, y + 7, 12, FAINT),
        text("books", 16, y + 11, 11, fill=FAINT),
        icon("star", 62, y + 7, 11, FAINT),
        text("most books", 70, y + 11, 11, fill=FAINT),
        icon("valid", 144, y + 7, 11, FAINT),
        text("may dig this year", 152, y + 11, 11, fill=FAINT),
        text("3 2 1", 256, y + 11, 11, bold=True, fill=FAINT),
        text("artifacts", 285, y + 11, 11, fill=FAINT),
        label(
            "Points: artifacts + exhibitions + congresses + most books",
            0,
            y + 26,
            _WIDTH,
            11,
            fill=FAINT,
        ),
    ]
    return "".join(parts), y + 28
