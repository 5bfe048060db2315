"""The actions of `turnlog tournament`. Each names its function in `commands/tournament/`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from turnlog.protocol import is_slug
from turnlog.tournament_messages import MAX_ID
from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import (
    add_actions,
    add_evidence,
    add_examples,
    add_json,
    add_settings,
    whole,
)
from turnlog_cli.parsers.tournament_settings import add_entry_flags, add_settings_flags

TABLE_FORMS = "a match's id, or ROUND.TABLE such as 2.5"
_WHO = "a name or a player id"


def tournament(parser: ArgumentParser) -> None:
    actions = add_actions(parser, title="actions")
    for add in (_setup, _entries, _rulings, _reports):
        add(actions)
    add_examples(
        parser,
        "turnlog tournament create cup --game lost_cities --roster players.csv --cut 4 --start",
        "turnlog tournament show cup",
        "turnlog tournament close cup",
        "turnlog tournament export cup -o cup.jsonl",
        "turnlog tournament verify cup.jsonl",
    )


def _setup(actions: Any) -> None:
    parser = _action(actions, "create", "open a tournament", "setup:create")
    add_settings_flags(parser)
    add_entry_flags(parser)
    parser.add_argument("--start", action="store_true", help="and start it at once")
    add_examples(
        parser,
        "turnlog tournament create cup --game lost_cities --roster players.csv --cut 4",
        "turnlog tournament create worlds --preset world_championship --roster players.csv",
        "turnlog tournament create dig --game thebes --table-size 4 --bots 8 --start",
        "turnlog tournament create open --game carcassonne --groups 4 --cut 8 --best-of 3",
        "turnlog tournament create winter --game thebes --format league --ends 12w",
    )
    parser = _action(actions, "start", "draw lots and pair the first round", "setup:start")
    parser.add_argument("--entropy", metavar="TEXT", help="public text that goes into the lots")
    _action(actions, "next", "call the next round", "setup:next_round")
    parser = _action(actions, "close", "make the standings final and seal the log", "setup:close")
    parser.add_argument("--reason", help="needed if games are left to play")
    parser = _action(actions, "abort", "call the tournament off, with no winner", "setup:close")
    parser.add_argument("--reason", required=True)
    parser.set_defaults(abort=True)


def _entries(actions: Any) -> None:
    parser = _action(
        actions, "enter", "enter players, also late, or bring them back", "entries:enter"
    )
    parser.add_argument("names", metavar="NAME", nargs="*")
    parser.add_argument("--player", metavar="ID", help="the id of the one NAME; default: the name")
    parser.add_argument("--key", help="the one NAME's public key, in a signed tournament")
    add_entry_flags(parser)
    parser = _action(
        actions, "withdraw", "take a player out of all later rounds", "entries:withdraw"
    )
    parser.add_argument("who", metavar="WHO", help="a name or a player id")
    parser.add_argument("--reason")


def _rulings(actions: Any) -> None:
    def ruling(name: str, summary: str, run: str, *, match: bool = True) -> ArgumentParser:
        parser = _action(actions, name, summary, f"rulings:{run}")
        if match:
            parser.add_argument("match", metavar="MATCH", help=TABLE_FORMS)
        parser.add_argument("--reason", required=True, help="goes into the log and the audit")
        return parser

    parser = ruling("result", "override a result, or enter one from a real table", "result")
    parser.add_argument("scores", metavar="SCORE", type=int, nargs="*", help="in seat order")
    places = parser.add_mutually_exclusive_group()
    places.add_argument("--winner", metavar="WHO", help="whatever the scores; all others tie")
    places.add_argument("--ranks", type=whole(1), nargs="+", default=[], help="in seat order")
    parser.add_argument("--game", type=whole(1), metavar="N", help="only this game of a series")
    add_examples(
        parser,
        'turnlog tournament result cup 2.5 96 70 --reason "played on a board"',
        'turnlog tournament result cup 2.5 2 1 --reason "a whole series, in games won"',
    )
    parser = ruling("forfeit", "a player loses at a table", "forfeit")
    parser.add_argument("who", metavar="WHO", help=_WHO)
    ruling("replay", "a table of the current round plays again", "replay")
    parser = ruling("reseat", "change the current round's pairing", "reseat", match=False)
    parser.add_argument(
        "--table", metavar="WHO", nargs="+", action="append", required=True, help="in seat order"
    )
    add_examples(parser, "turnlog tournament reseat cup --table Ann Cy --table Bo Di --reason kin")
    ruling("recut", "make the cut again, from the standings as they are", "recut", match=False)
    parser = ruling("rekey", "replace a player's key, in a signed tournament", "rekey", match=False)
    parser.add_argument("who", metavar="WHO", help=_WHO)
    parser.add_argument("key", metavar="KEY", help="the new public key")
    parser.add_argument(
        "--replay", action="store_true", help="also deal again their matches that have started"
    )
    for name, summary in (
        ("pause", "stop the clocks and check-ins"),
        ("resume", "start the clocks again"),
    ):
        parser = ruling(name, summary, "set_clocks", match=False)
        parser.add_argument(
            "match", metavar="MATCH", nargs="?", help=f"{TABLE_FORMS}; default: all"
        )
        parser.set_defaults(clocks=name)
    parser = ruling("add-time", "give a player more time", "set_clocks")
    parser.add_argument("who", metavar="WHO", help=_WHO)
    parser.add_argument("seconds", metavar="TIME", type=times.seconds, help="such as 90s, 5m or 1d")
    parser.set_defaults(clocks="add")


def _reports(actions: Any) -> None:
    parser = _action(actions, "show", "standings, pairings and other sheets", "reports:show")
    parser.add_argument(
        "sheet",
        nargs="?",
        choices=("standings", "crosstable", "pairings", "rulings", "entrants"),
        help="default: the standings and the current round; with --json, the whole view",
    )
    parser.add_argument("--round", type=whole(1), metavar="N", help="the pairings of one round")
    parser.add_argument("--csv", action="store_true", help="print CSV, safe for a spreadsheet")
    add_examples(
        parser,
        "turnlog tournament show cup crosstable --csv > cup.csv",
        "turnlog tournament show ./cup.jsonl    a bundle in place of ID needs no Redis",
    )
    parser = _action(actions, "export", "write the bundle: the log and every match", "export:run")
    parser.add_argument("-o", "--output", default="-", metavar="FILE")
    parser.add_argument("--archive", type=Path, metavar="DIR", help="where archived matches are")
    summary = "check a bundle, offline"
    parser = actions.add_parser("verify", help=summary, description=summary)
    parser.set_defaults(run="tournament.reports:verify")
    parser.add_argument("file", metavar="FILE", help="a bundle, or - for standard input")
    add_evidence(parser)
    add_json(parser)


def _action(actions: Any, name: str, summary: str, run: str) -> ArgumentParser:
    parser: ArgumentParser = actions.add_parser(name, help=summary, description=summary)
    parser.add_argument("id", metavar="ID", type=_id_or_file if name == "show" else _id)
    parser.set_defaults(run=f"tournament.{run}")
    if name != "export":
        add_json(parser)
    add_settings(parser, "redis_url", "data", "database_url", "partitions", "wait_replicas")
    return parser


def _id(text: str) -> str:
    if not is_slug(id := text.removeprefix("tournaments/")) or len(id) > MAX_ID:
        raise ArgumentTypeError(
            f"an id is 1 to {MAX_ID} letters, digits, dots, dashes or underscores, "
            "and starts with a letter or digit"
        )
    return id


def _id_or_file(text: str) -> str:
    return text if names_a_file(text) else _id(text)


def names_a_file(text: str) -> bool:
    return text == "-" or "/" in text.removeprefix("tournaments/") or text.endswith(".jsonl")
