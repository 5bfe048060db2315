"""`turnlog tournament`: show, export and verify."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnlog.protocol import Unreadable
from turnlog_cli.commands.tournament_common import add_action, look, names_a_file
from turnlog_cli.options import add_examples, add_json, whole

if TYPE_CHECKING:
    from turnlog.protocol import AnyView
    from turnlog_tournaments import Bundle
    from turnlog_tournaments.text.sheets import Sheet


def add_actions(actions: Any) -> None:
    parser = add_action(actions, "show", "standings, pairings, crosstable or rulings", _show)
    parser.add_argument(
        "sheet",
        nargs="?",
        choices=("standings", "crosstable", "pairings", "rulings"),
        help="default: the standings and the current round; with --json, the whole view",
    )
    parser.add_argument("--round", type=whole(1), metavar="N", help="the pairings of one round")
    parser.add_argument("--csv", action="store_true", help="print CSV, safe for a spreadsheet")
    add_examples(
        parser,
        "turnlog tournament show cup crosstable --csv > cup.csv",
        "turnlog tournament show ./cup.jsonl    a bundle in place of ID needs no Redis",
    )
    parser = add_action(actions, "export", "write the bundle: the log and every match", _export)
    parser.add_argument("-o", "--output", default="-", metavar="FILE")
    parser.add_argument("--archive", type=Path, metavar="DIR", help="where archived matches are")
    summary = "check a bundle, offline"
    parser = actions.add_parser("verify", help=summary, description=summary)
    parser.set_defaults(act=_verify)
    parser.add_argument("file", metavar="FILE", help="a bundle, or - for standard input")
    for flag, text in (
        ("--key", "a public key that you trust, or a file of them"),
        ("--receipt", "a file of signed receipts that the bundle must agree with"),
    ):
        parser.add_argument(flag, action="append", default=[], help=f"{text}; may be repeated")
    add_json(parser)


def _bundle(name: str) -> "Bundle":
    from turnlog_cli.files import read_input, shown
    from turnlog_tournaments import Bundle

    data = read_input(name)
    try:
        return Bundle.parse(data)
    except Unreadable as error:
        raise Unreadable(f"{shown(name)}: {error}") from None


def _view(args: Namespace) -> "AnyView":
    from turnlog import Replay
    from turnlog_tournaments import HANDLER

    if names_a_file(args.id):
        return Replay(_bundle(args.id).tournament, HANDLER).view()
    from turnlog_cli.connect import with_client

    return with_client(args, lambda client: look(client, args.id))


def _sheet(args: Namespace, view: "AnyView") -> "Sheet":
    from turnlog.tournament_messages import tournament_in
    from turnlog_tournaments.text import sheets

    tournament = tournament_in(view)
    if args.round is not None:
        if args.sheet not in (None, "pairings"):
            raise Unreadable("--round goes with `pairings`.")
        if args.round > len(tournament.rounds):
            raise Unreadable(f"Round {args.round} has not been paired.")
        return sheets.pairings(tournament, [tournament.rounds[args.round - 1]])
    if args.sheet == "pairings":
        return sheets.pairings(tournament, tournament.rounds)
    by_name = {"crosstable": sheets.crosstable, "rulings": sheets.rulings}
    return by_name.get(args.sheet, sheets.standings)(tournament)


def _show(args: Namespace) -> None:
    from turnlog_cli.terminal import say, say_json, write
    from turnlog_tournaments.text.sheets import board

    if args.csv and args.json:
        raise Unreadable("Give --csv or --json, not both.")
    view, whole_view = _view(args), args.sheet is None and args.round is None
    if args.csv:
        write("-", _sheet(args, view).csv())
    elif args.json:
        say_json(view if whole_view else _sheet(args, view).objects())
    else:
        say(board(view) if whole_view else _sheet(args, view).text())


def _export(args: Namespace) -> None:
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import warn, write
    from turnlog_tournaments.conductor.export import export

    bundle = with_client(args, lambda client: export(client, args.id, args.archive))
    write(args.output, bundle.dump())
    if not bundle.tournament.record(-1).ended:
        warn(f"{args.id} is not closed: its bundle can be shown, but not yet verified.")


def _verify(args: Namespace) -> int:
    from turnlog_cli.files import read_keys, read_receipts
    from turnlog_cli.terminal import Progress, say_json, say_lines
    from turnlog_tournaments import audit

    keys = read_keys(args.key)
    receipts = [receipt for name in args.receipt for receipt in read_receipts(name)]
    with Progress() as progress:
        progress.show("Reading the bundle and checking its pairings")
        found = audit(
            _bundle(args.file),
            keys,
            receipts,
            lambda done, total: progress.show(f"Checked {done} of {total} matches"),
        )
    if args.json:
        say_json(found)
    else:
        say_lines(found.describe())
    return 0 if found.ok else 1
