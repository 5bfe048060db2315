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
_LATEST = select(points).where(*_OWN).order_by(points.c.ended_at.desc(), points.c.match_id.desc())
_LATEST = _LATEST.limit(1)


def rate_again(connection: Connection, game: str, since: int, also: Iterable[str] = ()) -> None:
    """`also` names players who have lost a result since then, and so may be in no other."""
    rerating = _Rerating(connection, game, since)
    rerating.wind_back(also)
    for page in _pages(connection, game, since):
        rerating.wind_back(player for result in page if result.ranks for player in result.players)
        if rows := [row for result in page if result.rated for row in rerating.points_of(result)]:
            connection.execute(points.insert(), rows)
    rerating.save()


class _Rerating:
    def __init__(self, connection: Connection, game: str, since: int) -> None:
        self._connection, self._game, self._since = connection, game, since
        self._skills: dict[str, Skill] = {}
        self._last_rated: dict[str, int] = {}

    def wind_back(self, players: Iterable[str]) -> None:
        """To how they stood at `since`. For a result that is on time, that is as they stand."""
        if not (new := {player for player in players if player not in self._skills}):
            return
        self._skills |= dict.fromkeys(new, Skill())
        run = self._connection.execute
        query = select(ratings).where(ratings.c.game == self._game, ratings.c.player.in_(new))
        for current in run(query).all():
            own, row = {"who": current.player, "of": self._game}, current or None
            if current.ended_at >= self._since:
                run(_FORGET, {**own, "since": self._since})
                row = run(_LATEST, own).first()
            if row:
                self._skills[row.player] = Skill(row.mu, row.sigma, row.played)
                self._last_rated[row.player] = row.ended_at

    def points_of(self, result: Result) -> Iterator[dict[str, object]]:
        place = {"game": result.game, "ended_at": result.ended_at, "match_id": result.match_id}
        rated = rate([self._skills[player] for player in result.players], result.ranks)
        for player, after in zip(result.players, rated, strict=True):
            change = after.rating - self._skills[player].rating
            self._skills[player], self._last_rated[player] = after, result.ended_at
            yield {"player": player, **place, **after._asdict(), "change": change}

    def save(self) -> None:
        rows = [
            {"game": self._game, "player": player, "ended_at": self._last_rated[player]}
            | {"sort": -skill.rating, **skill._asdict()}
            for player, skill in self._skills.items()
            if skill.played
        ]
        upsert(self._connection, ratings, rows)
        if gone := [{"who": player} for player, skill in self._skills.items() if not skill.played]:
            own = ratings.c.game == self._game, ratings.c.player == bindparam("who")
            self._connection.execute(ratings.delete().where(*own), gone)


def _pages(connection: Connection, game: str, since: int) -> Iterator[list[Result]]:
    order, after = (results.c.ended_at, results.c.match_id), (since, "")
    query = select(results.c.result, results.c.set_aside).where(results.c.game == game)
    query = query.order_by(*order).limit(_PAGE)
    while rows := connection.execute(query.where(tuple_(*order) > after)).all():
        page = [stored_result(*row) for row in rows]
        yield page
        after = page[-1].ended_at, page[-1].match_id
