"""`turnlog tournament`: show and verify, which need no Redis for a file."""

from argparse import Namespace

from turnlog import Replay
from turnlog.protocol import AnyView, Unreadable, plain
from turnlog.tournament_messages import tournament_in
from turnlog_cli.adapters.files import read_input, read_keys, read_player_keys, read_receipts
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import say, say_json, say_lines, warn, write
from turnlog_cli.domain.logs import shown
from turnlog_cli.parsers.tournament import names_a_file
from turnlog_tournaments import HANDLER, Bundle, audit
from turnlog_tournaments.text import sheets
from turnlog_tournaments.text.sheets import Sheet, board


def _bundle(name: str) -> Bundle:
    data = read_input(name)
    try:
        return Bundle.parse(data)
    except Unreadable as error:
        raise Unreadable(f"{shown(name)}: {error}") from None


def _view(args: Namespace) -> AnyView:
    if names_a_file(args.id):
        return Replay(_bundle(args.id).tournament, HANDLER).view()
    from turnlog_cli.adapters.connection import with_client
    from turnlog_cli.commands.tournament.organiser import look

    return with_client(args, lambda client: look(client, args.id))


def _sheet(args: Namespace, view: AnyView) -> Sheet:
    tournament = tournament_in(view)
    if args.round is not None:
        if args.sheet not in (None, "pairings"):
            raise Unreadable("--round goes with `pairings`.")
        if args.round > len(tournament.rounds):
            raise Unreadable(f"Round {args.round} has not been paired.")
        return sheets.pairings(tournament, [tournament.rounds[args.round - 1]])
    if args.sheet == "pairings":
        return sheets.pairings(tournament, tournament.rounds)
    by_name = {
        "crosstable": sheets.crosstable,
        "rulings": sheets.rulings,
        "entrants": sheets.entrants,
    }
    return by_name.get(args.sheet, sheets.standings)(tournament)


def show(args: Namespace) -> None:
    if args.csv and args.json:
        raise Unreadable("Give --csv or --json, not both.")
    view, whole_view = _view(args), args.sheet is None and args.round is None
    if args.csv:
        write("-", _sheet(args, view).csv())
    elif args.json:
        say_json(view if whole_view else _sheet(args, view).objects())
    elif whole_view:
        say(board(view))
    else:
        say(sheets.for_reading(tournament_in(view), _sheet(args, view)).text())


def verify(args: Namespace) -> int:
    keys, players = read_keys(args.key), read_player_keys(args.player)
    receipts = [receipt for name in args.receipt for receipt in read_receipts(name)]
    with Progress("Checking") as progress:
        progress.count(0)  # The pairings come first, and take a while.
        found = audit(_bundle(args.file), keys, receipts, progress.count, players=players)
    if args.json:
        say_json(found)
    else:
        say_lines(found.describe())
    for name in found.unseen:
        warn(f"turnlog: No entrant is called {plain(name)}, so their key checked nothing.")
    return 0 if found.ok and not found.unseen else 1
