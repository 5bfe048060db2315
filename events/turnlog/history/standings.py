"""Reads ratings and records, which are kept ready, so that no question adds up matches."""

from typing import Any

from sqlalchemy import Connection, Row, select, tuple_

from turnlog.history.answers import GameRecord, Leaderboard, RatingPage, RatingPoint
from turnlog.history.filters import Id, Player, Whole, read_cursor, write_cursor
from turnlog.history.ratings import Skill
from turnlog.history.searching import find_result
from turnlog.history.tables import EVERYONE, points, ratings, records


def find_leaders(connection: Connection, game: str, limit: int, after: str | None) -> Leaderboard:
    order, above = (ratings.c.sort, ratings.c.player), 0
    query = select(ratings).where(ratings.c.game == game).order_by(*order).limit(limit + 1)
    if start := read_cursor(after, tuple[float, Player, Whole]):
        query, above = query.where(tuple_(*order) > start[:2]), start[2]
    rows = connection.execute(query).all()
    shown = [_skill(row).ranked(n, row.player) for n, row in enumerate(rows[:limit], above + 1)]
    if len(rows) <= limit:
        return Leaderboard(shown, None)
    return Leaderboard(shown, write_cursor(-shown[-1].rating, shown[-1].player, shown[-1].rank))


def find_records(connection: Connection, player: str, versus: str | None) -> dict[str, GameRecord]:
    rated = (ratings.c.game == records.c.game) & (ratings.c.player == records.c.player)
    query = (
        select(records, ratings.c.mu, ratings.c.sigma, ratings.c.played)
        .outerjoin(ratings, rated)
        .where(records.c.player == player, records.c.opponent == (versus or EVERYONE))
        .order_by(records.c.game)
    )
    found = {}
    for row in connection.execute(query).all():
        counts, skill = (row.won, row.drawn, row.lost), _skill(row) if row.played else Skill()
        rating = skill.rating if skill.played else None
        found[row.game] = GameRecord(sum(counts), *counts, rating, skill.provisional)
    return found


def find_points(
    connection: Connection, game: str, player: str, limit: int, after: str | None
) -> RatingPage:
    place = points.c.ended_at, points.c.match_id
    query = select(points).where(points.c.player == player, points.c.game == game)
    if start := read_cursor(after, tuple[Whole, Id]):
        query = query.where(tuple_(*place) < start)
    query = query.order_by(*(column.desc() for column in place)).limit(limit + 1)
    found = list(map(_point, connection.execute(query).all()))
    if len(found) <= limit:
        return RatingPage(found, None)
    last = found[limit - 1]
    return RatingPage(found[:limit], write_cursor(last.ended_at, last.match_id))


def find_changes(connection: Connection, game: str, match_id: str) -> dict[str, RatingPoint]:
    if (result := find_result(connection, game, match_id)) is None:
        return {}
    query = select(points).where(
        points.c.player.in_(result.players),
        points.c.game == game,
        points.c.ended_at == result.ended_at,
        points.c.match_id == match_id,
    )
    found = {row.player: _point(row) for row in connection.execute(query).all()}
    return {player: found[player] for player in result.players if player in found}


def _skill(row: Row[*tuple[Any, ...]]) -> Skill:
    return Skill(row.mu, row.sigma, row.played)


def _point(row: Row[*tuple[Any, ...]]) -> RatingPoint:
    skill = _skill(row)
    return RatingPoint(
        row.match_id, row.ended_at, skill.rating, row.change, *skill, skill.provisional
    )
