"""Reads the copies of ended logs."""

from collections.abc import Collection

from sqlalchemy import Connection, Table, select

from turnlog.history.endings import Copy
from turnlog.history.tables import logs
from turnlog.log import Log

_AT_ONCE = 500


def find_log(connection: Connection, game: str, match_id: str) -> Log | None:
    query = select(logs).where(logs.c.game == game, logs.c.match_id == match_id)
    row = connection.execute(query).first()
    return Copy(*row).opened() if row else None


def find_heads(
    connection: Connection, game: str, match_ids: Collection[str], table: Table = logs
) -> dict[str, str]:
    query = select(table.c.match_id, table.c.head).where(table.c.game == game)
    wanted, heads = list(match_ids), dict[str, str]()
    for at in range(0, len(wanted), _AT_ONCE):
        rows = connection.execute(query.where(table.c.match_id.in_(wanted[at : at + _AT_ONCE])))
        heads |= dict(rows.all())
    return heads
