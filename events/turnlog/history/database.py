"""The connection to SQLite or PostgreSQL, and the little in which they differ."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy import URL, Connection, Table, exc
from sqlalchemy.dialects import postgresql, sqlite

from turnlog.bus import NoHistory
from turnlog.history import tables
from turnlog.protocol import Unavailable, Unreadable, plain
from turnlog.runtime import Settings

CONNECTIONS = 4

_LOCK = int.from_bytes(b"turnlog")
_POSTGRES_WAITS = {"connect_timeout": "3", "tcp_user_timeout": "10000"}


class Database:
    """Connects on first use, so it can be made while the database is down. Its calls block."""

    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.shown = str(self.file or url.set(drivername="postgresql", query={}))
        try:
            self._engine = sql.create_engine(
                url, pool_size=CONNECTIONS, pool_pre_ping=not self.file, hide_parameters=True
            )
        except ImportError:
            raise Unreadable("PostgreSQL needs a driver: install turnlog[postgres].") from None
        if self.file:
            sql.event.listen(self._engine, "connect", _set_up_sqlite)
        self._opened: int | None = None

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot. Raises `Unavailable`."""
        with self._connection() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, and only one at a time among all processes."""
        with self._connection() as connection:
            lock = "BEGIN IMMEDIATE" if self.file else f"SELECT pg_advisory_xact_lock({_LOCK})"
            connection.exec_driver_sql(lock)
            yield connection
            connection.commit()

    def prepare(self, *, afresh: bool = False) -> None:
        """Makes the tables, unless they are there. `afresh` empties all but the copies of logs."""
        if self.file:
            with self._errors():
                self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                if not self.file.exists():
                    self.file.touch()
                with self._connection() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            if not afresh and _is_current(connection):
                return
            derived = [each for each in tables.metadata.sorted_tables if each is not tables.logs]
            tables.metadata.drop_all(connection, derived)
            tables.metadata.create_all(connection)
            first = {"schema": tables.SCHEMA, "revision": secrets.token_hex(8)}
            connection.execute(tables.state.insert(), first)

    def set_aside_if_damaged(self) -> Path | None:
        """Renames a file that SQLite cannot read whole, and gives its new name."""
        if not (self.file and self.file.is_file()):
            return None
        with self._errors():
            try:
                with self._engine.connect() as connection:
                    if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok":
                        return None
            except exc.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self.close()
            aside = self.file.with_name(f"{self.file.name}.damaged-{secrets.token_hex(4)}")
            for ending in ("-wal", "-shm", ""):
                if (part := Path(f"{self.file}{ending}")).exists():
                    part.rename(f"{aside}{ending}")
        return aside

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with self._errors():
            if self.file:
                self._follow(self.file)
            with self._engine.connect() as connection:
                yield connection

    def _follow(self, file: Path) -> None:
        """Open connections would go on with a file that was deleted or replaced."""
        inode = file.stat().st_ino if file.exists() else None
        if inode != self._opened:
            self._opened = inode
            self.close()
        if inode is None:
            raise self._not_made()

    def _not_made(self) -> NoHistory:
        return NoHistory(
            f"There is no history at {self.shown} yet. "
            "`turnlog up` or `turnlog history run` makes it."
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
            cause = getattr(error, "orig", error)
            if "no such table" in str(cause) or getattr(cause, "sqlstate", None) == "42P01":
                raise self._not_made() from error
            why = plain(str(cause).partition("\n")[0]).rstrip(".")
            hint = " `turnlog history rebuild` makes it again." if _is_damage(error) else ""
            raise Unavailable(f"Cannot use the history at {self.shown}: {why}.{hint}") from error


def upsert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], *, add: bool = False
) -> None:
    """A row whose key is there takes its place, or with `add` is added to it."""
    if not rows:
        return
    insert: Any = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
    values = {
        column.name: column + insert.excluded[column.name] if add else insert.excluded[column.name]
        for column in table.c
        if not column.primary_key
    }
    if values:
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    connection.execute(insert if values else insert.on_conflict_do_nothing(), rows)


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data.absolute() / "history.sqlite"))
    try:
        url = sql.make_url(settings.database_url)
    except (exc.ArgumentError, ValueError):
        url = URL.create("none")
    if url.drivername in ("postgresql", "postgres", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_WAITS, **url.query})
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:") and not url.host:
        return URL.create("sqlite", database=str(Path(url.database or "").absolute()))
    # Without the URL, which may hold a password.
    raise Unreadable(
        "TURNLOG_DATABASE_URL (--database-url) must be "
        "postgresql://USER:PASSWORD@HOST:PORT/NAME or sqlite:///FILE."
    )


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # Its own BEGIN would come only before the first write.
    connection.execute("PRAGMA busy_timeout = 120000")  # Another writer may be rating for long.


def _is_current(connection: Connection) -> bool:
    if not all(map(sql.inspect(connection).has_table, tables.metadata.tables)):
        return False
    return bool(connection.scalar(sql.select(tables.state.c.schema)) == tables.SCHEMA)


def _is_damage(error: Exception) -> bool:
    code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
