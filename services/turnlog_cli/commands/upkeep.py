"""The jobs that go through every match in Redis: archive, backup, restore and rebuild."""

from argparse import Namespace
from collections.abc import Awaitable, Callable
from typing import TypeVar

from turnlog import Unreadable, counted, upkeep
from turnlog.bus import Bus
from turnlog.upkeep import Copied, Report
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.key_check import framed
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.adapters.terminal import say, say_json, warn
from turnlog_cli.naming import handlers

R = TypeVar("R", bound=Report)


def archive(args: Namespace) -> int:
    games = handlers(args.game)
    report = _job(args, Progress("Archiving"), upkeep.archive, games, args.folder, args.older_than)
    summary = f"Moved {counted(report.matches, 'match', 'matches')} to {args.folder}."
    if report.in_open_tournaments:
        summary += f" Left {report.in_open_tournaments:,} of tournaments that are not closed."
    return say_report(args, report, summary)


def backup(args: Namespace) -> int:
    if str(args.file) == "-":
        raise Unreadable("A backup goes to a file, not to standard output. Name one.")
    report = _job(args, Progress("Copying"), upkeep.backup, args.file)
    summary = f"Wrote {args.file}: {_contents(report)}. The signing key is not in it."
    return say_report(args, report, summary)


def restore(args: Namespace) -> int:
    settings = settings_from(args)
    count = settings.partitions if "partitions" in settings.model_fields_set else None
    bar = Progress("Restoring", before_total="Checking")
    report = _job(args, bar, upkeep.restore, handlers(), args.file, count)
    code = say_report(args, report, f"Restored {_contents(report)}.")
    if warning := with_client(args, lambda client: _key_warning(client.bus)):
        warn(warning)
    return code


async def _key_warning(bus: Bus) -> str | None:
    with bus.errors():
        try:
            warning = await upkeep.check_signer(bus, bus.settings.key_path)
        except Unreadable:
            own = [key for key, fits in (await upkeep.known_signers(bus)).items() if fits]
            if not own:
                return None
            return (
                f"A backup holds no signing key, and there is none at {bus.settings.key_path}. "
                f"Give the workers the file whose public key is {' or '.join(sorted(own))}."
            )
    return warning and framed(warning)


def rebuild(args: Namespace) -> int:
    report = _job(args, Progress("Rebuilding"), upkeep.rebuild, handlers(args.games))
    mended = [
        counted(count, *names)
        for count, *names in (
            (report.views, "view", ""),
            (report.list_entries, "list entry", "list entries"),
            (report.deadlines, "deadline", ""),
            (report.results, "result", ""),
        )
        if count
    ]
    read = counted(report.matches, "log")
    return say_report(args, report, f"Read {read}; put right {', '.join(mended) or 'nothing'}.")


def _job(args: Namespace, bar: Progress, job: Callable[..., Awaitable[R]], *given: object) -> R:
    with bar:
        return with_client(args, lambda client: job(client.bus, *given, progress=bar.count))


def say_report(args: Namespace, report: Report, summary: str) -> int:
    """Gives the exit code."""
    if args.json:
        say_json(report)
    else:
        say("\n".join([summary, *report.notes]))
        for problem in report.problems:
            warn(f"turnlog: {problem}")
    return 1 if report.problems else 0


def _contents(report: Copied) -> str:
    return (
        f"{counted(report.matches, 'match', 'matches')} ({report.unfinished:,} unfinished), "
        f"{counted(report.results, 'result')}, {counted(report.archived_ids, 'archived id')} "
        f"and {counted(report.service_keys, 'service key')}"
    )
