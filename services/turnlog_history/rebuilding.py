"""Makes the database again, from Redis and the archive folder."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from turnlog import Log, Unavailable, Unreadable, counted
from turnlog.bus import Bus
from turnlog.history import Copy, Database, Writer, is_intact
from turnlog.log import digest, read_file
from turnlog.runtime import retry
from turnlog.upkeep import Report, refuse_while_restoring
from turnlog_history.projection import Projection
from turnlog_history.streams import BATCH, all_partitions


class Rebuilt(Report):
    results: int = 0
    from_archive: int = 0
    without_log: int = 0
    """Results whose log is in neither Redis, the archive folder nor history's own copies."""


async def rebuild(
    bus: Bus, archive: Path | None = None, progress: Callable[[int], None] = lambda done: None
) -> Rebuilt:
    """The service may be running. Copies of logs are kept, since there may be no other."""
    if archive and not archive.is_dir():
        raise Unreadable(f"{archive} is not a folder. Name the one that `turnlog archive` wrote.")
    with bus.errors():
        await refuse_while_restoring(bus)
        if not await all_partitions(bus):
            raise Unreadable(f"Redis at {bus.address.shown} has no matches to rebuild from.")
    report = Rebuilt()
    with closing(Database(bus.settings)) as database:
        if aside := database.set_aside_if_damaged():
            report.notes.append(f"The database was damaged. It is now {aside}.")
        database.prepare()
        # First, so that a running service finds them too when the tables are emptied.
        files = _files(archive) if archive else iter(())
        while some := list(islice(files, BATCH)):
            copies = [copy for path in some if (copy := await _archived(bus, path, report))]
            with database.writing() as connection:
                Writer(connection).keep({copy[:2]: copy for copy in copies}.values())
            report.from_archive += len(copies)
        # PostgreSQL may find that dropping the tables deadlocks with a question.
        await retry(lambda: asyncio.to_thread(database.prepare, afresh=True), Unavailable, within=9)
        projection = Projection(bus, database)
        while await projection.step():
            cursors = await projection.ask(Writer.cursors)
            progress(sum(cursor.entries for cursor in cursors.values()))
        report.results, report.without_log = await projection.ask(Writer.totals)
    if report.without_log:
        report.notes.append(
            f"No log was found for {counted(report.without_log, 'result')}. "
            "If they were archived, name their folder with --archive."
        )
    return report


def _files(folder: Path) -> Iterator[Path]:
    # Beside each file that a Mac copies elsewhere, it puts a `._` file of its attributes.
    return (path for path in folder.rglob("*.jsonl") if not path.name.startswith("._"))


async def _archived(bus: Bus, path: Path, report: Rebuilt) -> Copy | None:
    """Redis keeps the head of each archived log, which vouches for the whole file."""
    try:
        log = Log.parse(read_file(path))
        head, stored, live = digest(log.records[-1]), None, False
        if not is_intact(log, head):
            raise Unreadable("Its records are not one unbroken chain.")
        if await bus.known_partitions(log.game):
            partition = await bus.partition(log.game, log.match_id)
            with bus.errors():
                stored = await bus.redis.hget(partition.archived, log.match_id)
                live = await bus.redis.exists(partition.log(log.match_id))
        if stored == head.encode():
            return Copy.of(log)
        if not live:
            raise Unreadable("This Redis did not archive it. `turnlog import` adds a match.")
    except Unreadable as error:
        report.skip(f"Left out {path}: {error}")
    return None
