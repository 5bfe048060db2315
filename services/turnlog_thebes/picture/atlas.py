"""The map, with the pawns and the latest journey, and the time track."""

from itertools import pairwise

from turnlog.drawing import (
    FAINT,
    INK,
    LAST,
    LINE,
    PANEL,
    PICKED,
    badge,
    box,
    pickable,
    seat_colours,
    tag,
    text,
)
from turnlog_thebes.picture.icons import PAINT, icon
from turnlog_thebes.places import DISTANCES, SEGMENTS, SITES, WARSAW, Place
from turnlog_thebes.reading import seats_in_order
from turnlog_thebes.track import LAST_YEAR, TRACKS, WEEKS_A_YEAR
from turnlog_thebes.view_types import TableView

MAP_WIDTH, MAP_HEIGHT = 384, 250
LANE = 16

_AT: dict[Place, tuple[int, int]] = {
    "london": (44, 38),
    "paris": (62, 98),
    "berlin": (146, 48),
    "vienna": (152, 98),
    "warsaw": (230, 56),
    "moscow": (330, 32),
    "rome": (116, 156),
    "greece": (220, 138),
    "crete": (198, 190),
    "egypt": (250, 232),
    "palestine": (324, 190),
    "mesopotamia": (324, 124),
}
# A sketch, bent to fit the places: the mainland, Britain, Ireland, Crete, Sicily and Sardinia.
_LAND = (
    "M0 130 26 126 30 106 12 90 14 82 40 80 66 70 92 52 118 40 122 16 134 8 138 28 164 32 196 26"
    " 208 12 210 0H384V250H0V216L40 210 84 204 100 210 104 224 146 236 170 222 206 220 262 218"
    " 286 212 294 192 294 168 272 172 250 162 246 146 236 146 234 166 220 172 206 160 198 142"
    " 166 120 144 116 142 130 156 150 178 166 174 172 160 168 160 184 148 188 146 174 116 160"
    " 100 132 80 136 62 138 58 152 40 166 34 186 0 196z"
    "M20 62 32 52 22 46 34 30 28 14 34 0H54L52 16 64 34 74 42 68 56 44 62z"
    "M2 28 16 22 20 34 12 46 0 46z"
    "M176 196 222 196 226 204 200 208 178 204zM120 188 142 188 138 202zM88 160H98L98 182H88z"
)
_BLACK_SEA = "M256 112 264 92 280 96 288 90 312 102 308 110 282 108z"


def _route(origin: Place, goal: Place) -> list[Place]:
    """One of the shortest ways."""
    route = [origin]
    while (here := route[-1]) != goal:
        near = (place for place, far in DISTANCES[here].items() if far == 1)
        route.append(min(near, key=lambda place: DISTANCES[place][goal]))
    return route


def _lines(legs: list[tuple[Place, Place]]) -> str:
    return "".join("M{} {} {} {}".format(*_AT[one], *_AT[other]) for one, other in legs)


def _place(place: Place, table: TableView, ring: str | None) -> str:
    x, y = _AT[place]
    site = next((site for site in SITES if site == place), None)
    width = 6.7 * len(place) + (34 if site else 16)
    fill, ink, _ = PAINT[site] if site else (PANEL, INK, "")
    left = x - width / 2
    parts = [
        box(left, y - 10, width, 20, rx=10, fill=fill, stroke=ring or INK, stroke_width=ring and 3),
        text(place.title(), x + 8 * bool(site), y + 4, 11, bold=True, anchor="middle", fill=ink),
    ]
    if site:
        parts.append(icon(site, left + 13, y, 13, ink) + _dig_mark(place, table, left))
    here = [seat for seat, player in enumerate(table.players) if player.place == place]
    for index, seat in enumerate(here):
        parts.append(badge(seat, x + 19 * (index - (len(here) - 1) / 2), y - 19, 0.92))
    return "".join(parts)


def atlas(table: TableView, keys: dict[Place, str], goal: Place | None) -> str:
    """`keys` has what a click on each place picks, and `goal` is where the picks so far lead."""
    last = table.last_turn
    parts = [
        box(0, 0, MAP_WIDTH, MAP_HEIGHT, rx=None, fill="#bcd9e0"),
        tag("path", d=_LAND, fill="#ecdfb9", stroke="#a9b7a4"),
        tag("path", d=_BLACK_SEA, fill="#bcd9e0", stroke="#a9b7a4"),
        box(0, 0, MAP_WIDTH, MAP_HEIGHT, rx=None, fill="none", stroke=FAINT),
        tag("path", d=_lines(list(SEGMENTS)), stroke="#7b5f3c", stroke_width=2),
        text("A line is one week", 6, MAP_HEIGHT - 7, 11, fill=FAINT),
    ]
    journeys = [(last.origin, last.place, LAST)] if last else []
    if goal and table.order:
        journeys.append((table.players[table.order[0]].place, goal, PICKED))
    for origin, end, ink in journeys:
        if origin != end:
            way = _lines(list(pairwise(_route(origin, end))))
            dashes = "7 3" if ink == PICKED else None
            parts.append(tag("path", d=way, stroke=ink, stroke_width=4.5, stroke_dasharray=dashes))
    rings = {end: ink for _, end, ink in journeys}
    parts += [pickable(keys.get(place), _place(place, table, rings.get(place))) for place in _AT]
    if table.order:
        x, y = _AT[WARSAW]
        journey = table.players[table.order[0]].travel[WARSAW]
        parts.append(text(f"exchange: {table.exchange_weeks} wk", x + 32, y + 13, 11))
        parts.append(text(f"+ {journey} travel", x + 32, y + 25, 11) if journey else "")
    return "".join(parts)


def _dig_mark(place: Place, table: TableView, left: float) -> str:
    """A shovel beside each site where the player to move may dig."""
    if not any(dig.site == place for dig in table.digs):
        return ""
    y = _AT[place][1]
    disc = tag("circle", cx=left - 8, cy=y, r=10, fill=PICKED, stroke=PANEL, stroke_width=1.5)
    return disc + icon("shovel", left - 8, y, 14, PANEL)


def time_track(table: TableView) -> str:
    """A lane for each player, in the order in which they move."""
    track, last = TRACKS[len(table.players)], table.last_turn
    seats = seats_in_order(table)
    height = LANE * (len(seats) + 1) + 3

    def at(time: float) -> float:
        return 10 + (MAP_WIDTH - 20) * time / track.end

    parts = [box(0, 0, MAP_WIDTH, height, fill=PANEL, stroke=LINE)]
    for year in range(track.first_year, LAST_YEAR + 1):
        start = (year - track.first_year) * WEEKS_A_YEAR
        ticks = "".join(f"M{at(start + week):.1f} 15V{height}" for week in (13, 26, 39))
        now = year == table.year
        parts += [
            tag("path", d=ticks, stroke="#ece5d3"),
            tag("path", d=f"M{at(start + WEEKS_A_YEAR + 0.5):.1f} 0V{height}", stroke=FAINT),
            text(
                year, at(start + 26), 12, 11, bold=now, anchor="middle", fill=INK if now else FAINT
            ),
        ]
    for lane, seat in enumerate(seats):
        player, y = table.players[seat], LANE * (lane + 1.5)
        x, begun = at(player.time), at(track.start)
        fill = seat_colours(seat)[0]
        parts.append(box(begun, y - 2, x - begun, 4, rx=2, fill=fill, fill_opacity=0.55))
        if last and last.seat == seat:
            since = at(max(track.start, player.time - last.weeks))
            parts.append(box(since, y - 3, x - since, 6, rx=2, fill=LAST))
        parts.append(badge(seat, x, y, 0.78))
        if seat in table.order:
            words = f"week {player.week}" if player.week else "start"
            left = x + 9 if x < MAP_WIDTH - 62 else x - 57
            parts += [box(left, y - 6, 48, 12, fill=PANEL), text(words, left + 2, y + 4, 11)]
    return "".join(parts)
