from argparse import Namespace

from turnlog.upkeep import PartitionStatus, Status, status
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say_table
from turnlog_cli.commands.upkeep import say_report
from turnlog_cli.naming import distinct_games

_HEADS = ("PARTITION", "OWNER", "BACKLOG", "LAG", "OPEN", "ENDED", "ARCHIVED", "DEAD LETTERS")


def run(args: Namespace) -> int:
    games = distinct_games(args.games)
    report = with_client(args, lambda client: status(client.bus, games))
    rows = [_row(game.game, each) for game in report.games for each in game.partitions]
    if rows and not args.json:
        say_table([_HEADS, *rows])
    return say_report(args, report, "\n".join([""] * bool(rows) + _remarks(report)))


def _row(game: str, partition: PartitionStatus) -> list[str]:
    matches = partition.matches
    counts = (
        matches["lobby"] + matches["playing"],
        matches["finished"] + matches["aborted"],
        matches["archived"],
        partition.dead_letters,
    )
    return [
        f"{game}:{partition.number}",
        _short(partition.owner or "NONE"),
        f"{partition.backlog:,}",
        f"{partition.lag_ms / 1000:.1f} s",
        *(f"{count:,}" for count in counts),
    ]


def _short(worker: str) -> str:
    """Host and process, without the time of its start and the random tail."""
    return ":".join(worker.split(":")[1:-1]) or worker


def _remarks(report: Status) -> list[str]:
    lines = []
    for game in report.games:
        owners = {each.owner for each in game.partitions}
        workers = [_short(each) + " (spare)" * (each not in owners) for each in game.workers]
        lines.append(f"Workers for {game.game}: {', '.join(workers) or 'none'}")
    for game in report.games:
        for partition in game.partitions:
            lines += [
                f"Dead letter {each.entry_id} in {game.game}:{partition.number}: {each.reason}"
                for each in partition.latest_dead_letters
            ]
    for each in report.memory:
        limit = f" of {each.limit / 2**20:,.1f} MiB" if each.limit else ", with no limit"
        lines.append(f"{each.server} uses {each.used / 2**20:,.1f} MiB{limit}.")
    return lines
