"""The commands that play, read and follow matches."""

from argparse import ArgumentParser

from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import (
    add_examples,
    add_games,
    add_json,
    add_player,
    add_position,
    add_repeated,
    add_settings,
    add_signing,
    whole,
)

BARE_COMMANDS = ("create", "join", "leave", "resign", "abort", "view", "help", "pause", "resume")


def play(parser: ArgumentParser) -> None:
    parser.add_argument(
        "match",
        metavar="GAME[/ID]",
        help="GAME plays a bot; GAME/ID joins or resumes that match, or opens it for others",
    )
    add_player(parser, "your name; default: your login")
    add_signing(parser)
    new = parser.add_argument_group("for a new match")
    add_repeated(new, "--against", "NAME", "an opponent: a person, bot, bot:random or bot:sensible")
    new.add_argument("--seats", type=whole(1, 100), metavar="N", help="others may join free ones")
    add_repeated(new, "--option", "NAME=VALUE", "a game's option")
    where = new.add_mutually_exclusive_group()
    where.add_argument("--clock", type=times.clock, help=times.CLOCKS)
    where.add_argument("--local", action="store_true", help="in this process, against bots")
    parser.add_argument("--save", metavar="FILE", help="write the log there on leaving")
    add_settings(parser, "redis_url", "data")
    add_examples(
        parser,
        "turnlog play lost_cities --option rounds=1",
        "turnlog play carcassonne --option expansions=river,abbot",
        "turnlog play thebes --option early_exhibitions_for_two=yes",
        "turnlog play thebes --against bot --against bot:random",
        "turnlog play carcassonne/friday --as ann    (and --as bob in another terminal)",
    )


def send(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="GAME/ID")
    bare = ", ".join(BARE_COMMANDS)
    forms = f"JSON (- reads it from standard input), a move in notation, or {bare}"
    parser.add_argument("words", metavar="COMMAND", nargs="+", help=forms)
    add_player(parser, "who sends it; default: the operator")
    add_signing(parser)
    parser.add_argument("--id", help="sending an id again changes nothing; default: a new one")
    parser.add_argument(
        "--expect-version", type=whole(0), metavar="N", help="refuse it at any other version"
    )
    add_repeated(parser, "--include", "PART", "view, legal, text or receipt; several with commas")
    parser.add_argument(
        "--timeout", type=whole(1, 3600), default=15, metavar="SECONDS", help="default: 15"
    )
    add_json(parser, "the reply as JSON")
    add_settings(parser)
    add_examples(
        parser,
        """turnlog send lost_cities/m1 '{"type": "create", "players": ["ann", "bob"]}'""",
        "turnlog send lost_cities/m1 --as ann view",
        "turnlog send lost_cities/m1 --as ann play r5 draw deck",
        "turnlog send lost_cities/m1 --as ann --sign ann.key resign",
    )


def abort(parser: ArgumentParser) -> None:
    add_games(parser)
    parser.add_argument(
        "--player", required=True, help="whoever created them, or has or was offered a seat"
    )
    parser.add_argument("--reason", metavar="TEXT", help="goes into each log")
    parser.add_argument(
        "--with-tournaments", action="store_true", help="those too; each then needs a ruling"
    )
    parser.add_argument("--dry-run", action="store_true", help="only name them")
    add_json(parser, '{"aborted": [...], "left": [...], "problems": [...]}')
    add_settings(parser)
    add_examples(
        parser,
        "turnlog abort --player mallory --dry-run",
        "turnlog abort lost_cities --player mallory --reason spam",
    )


def show(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="GAME/ID")
    add_position(parser)
    add_settings(parser, database=True)
    add_examples(
        parser,
        "turnlog show lost_cities/m1 --as ann",
        "turnlog show carcassonne/final --at 30 --picture move-30.png",
    )


def list_(parser: ArgumentParser) -> None:
    add_games(parser)
    parser.add_argument(
        "--status", action="append", choices=("lobby", "playing", "finished", "aborted")
    )
    add_player(parser, "only this player's matches")
    parser.add_argument(
        "--past", action="store_true", help="for tournaments: all that have ended, archived too"
    )
    parser.add_argument("--limit", type=whole(1, 1000), default=50, metavar="N", help="default: 50")
    parser.add_argument("--after", metavar="NEXT", help="the page that follows an earlier one")
    add_json(parser, '{"matches": [...], "next": ...}')
    add_settings(parser)
    add_examples(parser, "turnlog list", "turnlog list thebes --status playing --player ann")


def watch(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what",
        metavar="GAME[/ID]",
        nargs="?",
        help="a match, to its end; or a game, from now on; default: every game",
    )
    parser.add_argument(
        "--after", type=whole(0), metavar="N", help="for a match: skip versions up to N"
    )
    parser.add_argument(
        "--from-start", action="store_true", help="for a game: start at the feed's oldest record"
    )
    add_json(parser, "each record as a line of JSON")
    add_settings(parser, database=True)
    add_examples(parser, "turnlog watch lost_cities/m1", "turnlog watch thebes --json")


def export(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="GAME/ID")
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )
    add_settings(parser, database=True)
    add_examples(parser, "turnlog export lost_cities/m1 > m1.jsonl")
