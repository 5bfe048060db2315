"""Brings a game's stored ratings up to date from some moment on."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, bindparam, select, tuple_

from turnlog.history.answers import Result
from turnlog.history.database import upsert
from turnlog.history.endings import stored_result
from turnlog.history.ratings import Skill, rate
from turnlog.history.tables import points, ratings, results

_PAGE = 2000

_OWN = (points.c.player == bindparam("who"), points.c.game == bindparam("of"))
_FORGET = points.delete().where(*_OWN, points.c.ended_at >= bindparam("since"))
_LATEST = (
    select(points.c.mu, points.c.sigma, points.c.played)
    .where(*_OWN)
    .order_by(points.c.ended_at.desc(), points.c.match_id.desc())
    .limit(1)
)


def rate_again(connection: Connection, game: str, since: int, also: Iterable[str] = ()) -> None:
    """`also` names players who have lost a result since then, and so may be in no other."""
    skills: dict[str, Skill] = {}

    def wind_back(players: Iterable[str]) -> None:
        new = [{"who": each, "of": game, "since": since} for each in set(players) - skills.keys()]
        if new:
            connection.execute(_FORGET, new)
        for each in new:
            skills[str(each["who"])] = Skill(*connection.execute(_LATEST, each).first() or ())

    wind_back(also)
    for page in _pages(connection, game, since):
        wind_back(player for result in page if result.ranks for player in result.players)
        rows = [row for result in page if result.rated for row in _points(result, skills)]
        if rows:
            connection.execute(points.insert(), rows)
    latest = [
        {"game": game, "player": player, "sort": -skill.rating, **skill._asdict()}
        for player, skill in skills.items()
        if skill.played
    ]
    upsert(connection, ratings, latest)
    if gone := [{"who": player} for player, skill in skills.items() if not skill.played]:
        own = ratings.c.game == game, ratings.c.player == bindparam("who")
        connection.execute(ratings.delete().where(*own), gone)


def _points(result: Result, skills: dict[str, Skill]) -> Iterator[dict[str, object]]:
    place = {"game": result.game, "ended_at": result.ended_at, "match_id": result.match_id}
    rated = rate([skills[player] for player in result.players], result.ranks)
    for player, after in zip(result.players, rated, strict=True):
        change = after.rating - skills[player].rating
        skills[player] = after
        yield {"player": player, **place, **after._asdict(), "change": change}


def _pages(connection: Connection, game: str, since: int) -> Iterator[list[Result]]:
    order, after = (results.c.ended_at, results.c.match_id), (since, "")
    query = select(results.c.result, results.c.set_aside).where(results.c.game == game)
    query = query.order_by(*order).limit(_PAGE)
    while rows := connection.execute(query.where(tuple_(*order) > after)).all():
        page = [stored_result(*row) for row in rows]
        yield page
        after = page[-1].ended_at, page[-1].match_id
