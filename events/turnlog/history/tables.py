"""The tables. All but `logs` are made again when `SCHEMA` changes, so there are no migrations."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)
from sqlalchemy.types import TypeEngine

SCHEMA = 3

metadata = MetaData()

# In the order of code points, as SQLite and Python sort, whatever the server's locale.
_TEXT = Text().with_variant(Text(collation="C"), "postgresql")
_WHOLE = BigInteger().with_variant(Integer(), "sqlite")

_Kinds = dict[str, TypeEngine[Any]]


def _table(name: str, key: _Kinds, *, wide: bool = False, **others: TypeEngine[Any]) -> Table:
    """SQLite keeps rows in the key's own tree, unless they are `wide`."""
    return Table(
        f"history_{name}",
        metadata,
        *(Column(each, key[each], primary_key=True, autoincrement=False) for each in key),
        *(Column(each, kind, nullable=False) for each, kind in others.items()),
        sqlite_with_rowid=wide,
    )


_MATCH: _Kinds = {"game": _TEXT, "match_id": _TEXT}
_PLACE: _Kinds = {"game": _TEXT, "ended_at": _WHOLE, "match_id": _TEXT}

state = _table("state", {"schema": _WHOLE}, revision=_TEXT)
"""One row. Each write changes `revision`, which tells a writer that another came between."""

cursors = _table("cursors", {"stream": _TEXT}, entry=_TEXT, head=_TEXT, entries=_WHOLE)

games = _table("games", {"game": _TEXT})

results = _table(
    "results",
    {"number": _WHOLE},
    wide=True,
    **_PLACE,
    head=_TEXT,
    checksum=_WHOLE,
    set_aside=Boolean(),
    result=LargeBinary(),
)
"""Numbered as they arrive. `checksum` covers all so far. `result` is as if no ruling was made."""
Index("history_results_by_id", results.c.game, results.c.match_id, unique=True)
Index("history_results_by_time", results.c.game, results.c.ended_at, results.c.match_id)

tags = _table("tags", {"tag": _TEXT, **_PLACE})
"""What a result is found by: each player, pair of players and label, and its tournament."""

records = _table(
    "records",
    {"player": _TEXT, "opponent": _TEXT, "game": _TEXT},
    won=_WHOLE,
    drawn=_WHOLE,
    lost=_WHOLE,
)
EVERYONE = ""
"""The `opponent` of a player's whole record. No id is empty."""

_SKILL: _Kinds = {"mu": Double(), "sigma": Double(), "played": _WHOLE}

points = _table("points", {"player": _TEXT, **_PLACE}, wide=False, **_SKILL, change=Double())
"""Each player's rating after each rated match."""

ratings = _table(
    "ratings",
    {"game": _TEXT, "player": _TEXT},
    wide=False,
    **_SKILL,
    ended_at=_WHOLE,
    sort=Double(),
)
"""The latest of `points`. `sort` is minus the rating, so that the index runs one way."""
Index("history_ratings_by_rank", ratings.c.game, ratings.c.sort, ratings.c.player)

unrated = _table("unrated", {"game": _TEXT}, ended_at=_WHOLE)
"""From when a game's ratings are out of date."""

tournaments = _table("tournaments", {"tournament": _TEXT}, version=_WHOLE, head=_TEXT)
"""How far each tournament's log was read."""

past = _table("past", {"tournament": _TEXT}, wide=True, created_at=_WHOLE, summary=LargeBinary())
"""Ended tournaments."""
Index("history_past_by_time", past.c.created_at, past.c.tournament)

set_aside = _table("set_aside", {"tournament": _TEXT, **_MATCH})
"""A ruling may be read before the result that it sets aside."""

logs = _table("logs", _MATCH, wide=True, head=_TEXT, log=LargeBinary())
"""Ended logs, as exports compressed with zlib."""
