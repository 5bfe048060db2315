from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from turnlog_cli.options import add_examples, add_json, add_settings

if TYPE_CHECKING:
    from turnlog.upkeep import PartitionStatus, Status

_HEADS = ("PARTITION", "OWNER", "BACKLOG", "LAG", "OPEN", "ENDED", "ARCHIVED", "DEAD LETTERS")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: all that Redis knows")
    add_json(parser)
    add_settings(parser, "redis_url", "data")
    add_examples(parser, "turnlog status", "turnlog status lost_cities --json")


def run(args: Namespace) -> int:
    from turnlog.upkeep import status
    from turnlog_cli.connect import with_client
    from turnlog_cli.naming import game_name
    from turnlog_cli.terminal import say_table
    from turnlog_cli.upkeeping import tell

    games = list(dict.fromkeys(map(game_name, args.games)))
    report = with_client(args, lambda client: status(client.bus, games))
    rows = [_row(game.game, each) for game in report.games for each in game.partitions]
    if rows and not args.json:
        say_table([_HEADS, *rows])
    return tell(args, report, "\n".join([""] * bool(rows) + _remarks(report)))


def _row(game: str, partition: "PartitionStatus") -> list[str]:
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


def _remarks(report: "Status") -> list[str]:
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
