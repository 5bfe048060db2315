"""Reads the file that `--roster` names."""

from argparse import Namespace

from turnlog import Unreadable
from turnlog.tournament_messages import Entry
from turnlog_cli.adapters.files import read_input
from turnlog_cli.adapters.terminal import warn
from turnlog_cli.domain.logs import shown
from turnlog_tournaments.files.roster import read_roster


def roster_given(args: Namespace, keys: bool = False) -> list[Entry]:
    if args.roster is None:
        if args.name_column or args.player_column:
            raise Unreadable("--name-column and --player-column go with --roster.")
        return []
    data = read_input(args.roster)
    try:
        entries, notes = read_roster(
            data, args.encoding, args.name_column, args.player_column, keys
        )
    except Unreadable as error:
        raise Unreadable(f"{shown(args.roster)}: {error}") from None
    for note in notes:
        warn(note)
    return entries
