"""Finds results. Each question reads one stretch of an index, however many results there are."""

import re
from typing import Any

from sqlalchemy import Connection, Select, exists, func, select, tuple_

from turnlog.history.answers import Arrival, Result, ResultPage
from turnlog.history.endings import stored_result
from turnlog.history.filters import Filter, Id, Whole, read_cursor, write_cursor
from turnlog.history.tables import games, results, tags
from turnlog.protocol import Malformed

_Place = tuple[int, str, str]
"""When a match ended, its id and its game."""

_COMMON = 1000
_ARRIVAL = re.compile("([0-9]{1,15})-([0-9a-f]{1,15})").fullmatch
_STORED = results.c.result, results.c.set_aside
_OTHER = tags.alias()
_SAME_RESULT = exists().where(
    *(_OTHER.c[name] == tags.c[name] for name in ("game", "ended_at", "match_id"))
)


def find_result(connection: Connection, game: str, match_id: str) -> Result | None:
    query = select(*_STORED).where(results.c.game == game, results.c.match_id == match_id)
    row = connection.execute(query).first()
    return stored_result(*row) if row else None


def find_results(
    connection: Connection, wanted: Filter, limit: int, after: str | None
) -> ResultPage:
    start, places = read_cursor(after, tuple[Whole, Id, Id]), list[_Place]()
    names = [wanted.game] if wanted.game else connection.scalars(select(games.c.game)).all()
    for game in names:
        query = _places(connection, game, wanted, start).limit(limit + 1)
        places += [(at, match_id, game) for at, match_id in connection.execute(query).all()]
    places.sort(reverse=True)
    shown, found = places[:limit], list[Result]()
    for game in {place[2] for place in shown}:
        ids = [place[1] for place in shown if place[2] == game]
        rows = select(*_STORED).where(results.c.game == game, results.c.match_id.in_(ids))
        found += [stored_result(*row) for row in connection.execute(rows).all()]
    found.sort(key=lambda each: (each.ended_at, each.match_id, each.game), reverse=True)
    return ResultPage(found, write_cursor(*shown[-1]) if len(places) > limit else None)


def _places(
    connection: Connection, game: str, wanted: Filter, start: _Place | None
) -> Select[Any, Any]:
    index = tags if wanted.tags else results
    place = index.c.ended_at, index.c.match_id
    query = select(*place).where(index.c.game == game, index.c.ended_at >= wanted.since)
    # One upper bound, since SQLite would seek by only one of two.
    if start is None or start[0] >= wanted.until:
        query = query.where(index.c.ended_at < wanted.until)
    elif game < start[2]:
        query = query.where(tuple_(*place) <= start[:2])
    else:
        query = query.where(tuple_(*place) < start[:2])

    def how_common(tag: str) -> int:
        some = query.where(tags.c.tag == tag).limit(_COMMON).subquery()
        return connection.scalar(select(func.count()).select_from(some)) or 0

    if wanted.tags:
        # Of equally common ones the last leads: a player is in fewer matches than a label.
        rarest = min(wanted.tags[::-1], key=how_common) if wanted.tags[1:] else wanted.tags[0]
        query = query.where(tags.c.tag == rarest)
        others = (tag for tag in wanted.tags if tag != rarest)
        query = query.where(*(_SAME_RESULT.where(_OTHER.c.tag == tag) for tag in others))
    return query.order_by(*(column.desc() for column in place))


def find_arrivals(connection: Connection, after: str | None, limit: int) -> list[Arrival]:
    number = 0
    if after is not None:
        if not (parts := _ARRIVAL(after)):
            raise Malformed("`after` must be the id of a result that arrived earlier.")
        # A rebuild may number results otherwise. Only the same checksum shows that none is missed.
        known = select(results.c.checksum).where(results.c.number == int(parts[1]))
        number = int(parts[1]) if connection.scalar(known) == int(parts[2], 16) else 0
    query = select(results.c.number, results.c.checksum, *_STORED).order_by(results.c.number)
    rows = connection.execute(query.where(results.c.number > number).limit(limit)).all()
    return [
        Arrival(_arrival_id(row.number, row.checksum), stored_result(row.result, row.set_aside))
        for row in rows
    ]


def find_last_arrival(connection: Connection) -> str | None:
    query = select(results.c.number, results.c.checksum).order_by(results.c.number.desc())
    row = connection.execute(query.limit(1)).first()
    return _arrival_id(*row) if row else None


def _arrival_id(number: int, checksum: int) -> str:
    return f"{number}-{checksum:x}"
