from argparse import Namespace

from turnlog import Unreadable
from turnlog_cli.adapters import history_sheets as sheets
from turnlog_cli.adapters.files import logs_under, read_input, read_keys
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import say_json, warn
from turnlog_cli.domain.logs import shown
from turnlog_cli.domain.season import Season


def run(args: Namespace) -> int:
    names, season, unreadable = logs_under(args.files), Season(read_keys(args.key)), []
    with Progress("Checking", "files") as progress:
        for done, name in enumerate(names):
            progress.count(done, len(names))
            try:
                season.add(shown(name), read_input(name))
            except Unreadable as error:
                unreadable.append(f"Left out {shown(name)}: {error}")
    boards, problems = season.leaderboards(), unreadable + season.problems
    if args.json:
        facts = {"matches": len(season.results), "notes": season.notes(), "problems": problems}
        say_json({"games": boards, **facts})
    else:
        called = {} if args.csv else season.names()
        for row in (row for board in boards.values() for row in board if row.player in called):
            row.name = f"{called[row.player]} ({row.player})"
        sheets.show(sheets.leaderboards(boards, args.csv), args.csv, "No match here is rated.")
        for line in (*season.notes(), *(f"turnlog: {problem}" for problem in problems)):
            warn(line)
    return 2 if unreadable else 1 if problems else 0
