"""Every change to the tables. All that one `Writer` does is committed together, or not at all."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Table, bindparam, func, select

from turnlog.bus import Summary
from turnlog.history import copies, tables
from turnlog.history.answers import Result
from turnlog.history.database import upsert
from turnlog.history.endings import Copy, as_ruled
from turnlog.history.filters import tags_of
from turnlog.history.rerating import rate_again
from turnlog.history.rulings import Rulings
from turnlog.history.searching import find_result
from turnlog.history.tables import EVERYONE, results
from turnlog.log import Log
from turnlog.protocol import TOURNAMENTS

_QUICKLY_RATED = 250
"""A little more than a batch, so that results which come in order are rated at once."""


class Cursor(NamedTuple):
    """The last entry read from a results stream, its record's hash, and how many were read."""

    entry: str = "0-0"
    head: str = ""
    entries: int = 0


class Writer:
    """On a connection from `Database.writing`. The first methods need only `Database.reading`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._run = connection.execute

    def revision(self) -> str:
        return str(self._connection.scalar(select(tables.state.c.revision)))

    def cursors(self) -> dict[str, Cursor]:
        return {row[0]: Cursor(*row[1:]) for row in self._run(select(tables.cursors))}

    def positions(self, tournaments: Collection[str]) -> dict[str, tuple[int, str]]:
        """The version and head up to which each tournament's log was read."""
        query = select(tables.tournaments).where(tables.tournaments.c.tournament.in_(tournaments))
        return {name: (version, head) for name, version, head in self._run(query)}

    def heads(self, game: str, match_ids: Collection[str]) -> dict[str, str]:
        """Of those that have a result."""
        return copies.find_heads(self._connection, game, match_ids, results)

    def known(self, game: str, match_ids: Collection[str]) -> set[str]:
        """Those that have a result, or a copy of their log."""
        return {*self.heads(game, match_ids), *copies.find_heads(self._connection, game, match_ids)}

    def log(self, game: str, match_id: str) -> Log | None:
        return copies.find_log(self._connection, game, match_id)

    def unrated(self) -> dict[str, int]:
        return dict(self._run(select(tables.unrated)).all())

    def totals(self) -> tuple[int, int]:
        """How many results there are, and how many of those have no copy of their log."""
        logs, count = tables.logs, select(func.count()).select_from(results)
        same = (logs.c[name] == results.c[name] for name in ("game", "match_id", "head"))
        bare = count.where(~select(logs.c.head).where(*same).exists())
        return self._run(count).scalar_one(), self._run(bare).scalar_one()

    def claim(self, revision: str) -> bool:
        """False if another has written since that revision was read."""
        change = tables.state.update().where(tables.state.c.revision == revision)
        return self._run(change.values(revision=secrets.token_hex(8))).rowcount == 1

    def move(self, cursors: dict[str, Cursor]) -> None:
        rows = [{"stream": stream, **cursor._asdict()} for stream, cursor in cursors.items()]
        upsert(self._connection, tables.cursors, rows)

    def keep(self, logs: Iterable[Copy]) -> None:
        upsert(self._connection, tables.logs, [each._asdict() for each in logs])

    def add(self, new: Sequence[Result]) -> None:
        """Results of matches that have none."""
        if not new:
            return
        latest = select(results.c.number, results.c.checksum).order_by(results.c.number.desc())
        number, checksum = self._run(latest.limit(1)).first() or (0, 0)
        aside = self._set_aside({result.tournament for result in new if result.tournament})
        rows, ruled = [], []
        for result in new:
            number, checksum = number + 1, checksum ^ int(result.head[:15], 16)
            ruled.append(as_ruled(result, (result.game, result.match_id) in aside))
            rows.append(
                _place(result)
                | {"number": number, "checksum": checksum, "head": result.head}
                | {"set_aside": ruled[-1].set_aside, "result": msgspec.json.encode(result)}
            )
        self._run(results.insert(), rows)
        upsert(self._connection, tables.games, [{"game": g} for g in {each.game for each in new}])
        upsert(self._connection, tables.tags, [row for result in new for row in _tags(result)])
        self._count(ruled, 1)
        self._outdate(result for result in ruled if result.rated)

    def add_past(self, ended: Iterable[Summary]) -> None:
        rows = [
            {"tournament": each.match_id, "created_at": each.created_at}
            | {"summary": msgspec.json.encode(each)}
            for each in ended
        ]
        upsert(self._connection, tables.past, rows)

    def remove(self, game: str, match_id: str) -> None:
        """For a match that a restore has taken back to before its end."""
        key = [{"game": game, "match_id": match_id}]
        self._delete(tables.logs, key)
        if game == TOURNAMENTS:
            self._delete(tables.past, [{"tournament": match_id}])
        elif result := find_result(self._connection, game, match_id):
            self._delete(results, key)
            self._delete(tables.tags, _tags(result))
            self._count([result], -1)
            rate_again(self._connection, game, result.ended_at, also=result.players)

    def follow(self, tournament: str, version: int, head: str) -> None:
        row = {"tournament": tournament, "version": version, "head": head}
        upsert(self._connection, tables.tournaments, [row])

    def rule(self, rulings: Rulings) -> None:
        """Takes the place of all that was known of that tournament's rulings."""
        name, before = rulings.tournament, self._set_aside([rulings.tournament])
        now = {(rulings.game, match_id) for match_id in rulings.set_aside}
        self._delete(tables.set_aside, [{"tournament": name}])
        rows = [{"tournament": name, "game": game, "match_id": id} for game, id in now]
        upsert(self._connection, tables.set_aside, rows)
        for game, match_id in before ^ now:
            if (old := find_result(self._connection, game, match_id)) and old.ranks:
                change = results.update().filter_by(game=game, match_id=match_id)
                self._run(change.values(set_aside=(game, match_id) in now))
                self._count([old], -1)
                self._count(filter(None, [find_result(self._connection, game, match_id)]), 1)
                self._outdate([old])

    def rate(self, *, hurried: bool = False) -> None:
        """Brings ratings up to date. `hurried` leaves a long stretch for later, so that a backlog
        of late results does not have it rated again for each batch."""
        for game, since in self.unrated().items():
            due = select(results.c.ended_at).filter_by(game=game).where(results.c.ended_at >= since)
            if not (hurried and self._run(due.offset(_QUICKLY_RATED).limit(1)).first()):
                rate_again(self._connection, game, since)
                self._delete(tables.unrated, [{"game": game}])

    def _set_aside(self, tournaments: Collection[str]) -> set[tuple[str, str]]:
        query = select(tables.set_aside).where(tables.set_aside.c.tournament.in_(tournaments))
        return {(row.game, row.match_id) for row in self._run(query)}

    def _outdate(self, changed: Iterable[Result]) -> None:
        since = self.unrated()
        for result in changed:
            since[result.game] = min(result.ended_at, since.get(result.game, result.ended_at))
        rows = [{"game": game, "ended_at": at} for game, at in since.items()]
        upsert(self._connection, tables.unrated, rows)

    def _count(self, changed: Iterable[Result], step: int) -> None:
        counts: dict[tuple[str, str, str], dict[str, int]]
        counts = defaultdict(lambda: {"won": 0, "drawn": 0, "lost": 0})
        for result in changed:
            for player, opponent, outcome in _outcomes(result):
                counts[player, opponent, result.game][outcome] += step
        keys = [dict(zip(("player", "opponent", "game"), key, strict=True)) for key in counts]
        rows = [{**key, **each} for key, each in zip(keys, counts.values(), strict=True)]
        upsert(self._connection, tables.records, rows, add=True)
        if step < 0:
            self._delete(tables.records, [{**key, "won": 0, "drawn": 0, "lost": 0} for key in keys])

    def _delete(self, table: Table, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            same = (table.c[name] == bindparam(name) for name in rows[0])
            self._run(table.delete().where(*same), rows)


def _place(result: Result) -> dict[str, Any]:
    return {"game": result.game, "ended_at": result.ended_at, "match_id": result.match_id}


def _tags(result: Result) -> list[dict[str, Any]]:
    return [{"tag": tag, **_place(result)} for tag in tags_of(result)]


def _outcomes(result: Result) -> Iterator[tuple[str, str, str]]:
    """How each player did against each other one, and against the best of them."""
    if result.set_aside or not result.ranks:
        return
    ranks = dict(zip(result.players, result.ranks, strict=True))
    for player, own in ranks.items():
        others = {other: rank for other, rank in ranks.items() if other != player}
        others[EVERYONE] = min(others.values(), default=own + 1)
        for other, rank in others.items():
            yield player, other, "won" if own < rank else "drawn" if own == rank else "lost"
