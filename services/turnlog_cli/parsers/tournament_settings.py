"""The flags that give a tournament its settings and its entrants."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from datetime import date, datetime, time
from time import time_ns
from typing import Any, get_args

import msgspec

from turnlog import tournament_messages as messages
from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import add_repeated, whole

_ENDS = "2030-06-30, 2030-06-30T18:00, 2030-06-30T18:00+02:00, or 8w from now"

SWITCHES = {
    "third_place": "a game for third place",
    "open": "players may sign up themselves; default: only without --roster and --bots",
    "auto_rounds": "rounds start by themselves, not at `next`; default: on",
    "auto_close": "close with the last result; default: wait for `close`",
    "in_person": "create no matches: the arbiter enters each result",
    "signed": "players must sign every command, with the roster's `key` or that of their sign-up",
}


CHOICES = ("format", "seeding", "pairing", "bracket", "knockout_tie")
OPTIONAL = (
    "best_of",
    "best_of_knockout",
    "best_of_final",
    "drawn_series",
    "groups",
    "ends",
    "unfinished",
)


def add_settings_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--game")
    add("--preset", choices=messages.PRESETS, help="other flags override it")
    add("--title")
    for name in CHOICES:
        choices = get_args(messages.Settings.__annotations__[name])
        add(f"--{name.replace('_', '-')}", choices=choices, help=f"default: {choices[0]}")
    add("--rounds", type=whole(1, 30), metavar="N", help="Swiss rounds; default: by the field")
    add("--cut", type=whole(0), metavar="N", help="so many go on to a knockout; 0: none")
    add("--groups", type=whole(2), metavar="N", help="round robins in so many groups; needs --cut")
    for flag, text in (
        ("best-of", "each table is a series of up to so many games"),
        ("best-of-knockout", "default: --best-of"),
        ("best-of-final", "default: --best-of-knockout"),
    ):
        add(f"--{flag}", type=whole(1, 15), metavar="N", help=text)
    add("--drawn-series", choices=get_args(messages.DrawnSeries), help="default: draw")
    add("--ends", type=_ends, metavar="WHEN", help=f"a league's end: {_ENDS}")
    add("--unfinished", choices=get_args(messages.Unfinished), help="at that end; default: draw")
    add("--table-size", type=whole(2, 8), metavar="N", help="default: 2")
    add("--clock", type=_clock, help=f"{times.CLOCKS}; default: 15m, in a league 2d/move")
    add("--check-in", type=_check_in, metavar="TIME", help="to join (default: 10m), or none")
    add(
        "--tie-breaks", metavar="A,B", help=f"none, or of: {', '.join(get_args(messages.TieBreak))}"
    )
    for flag, text in (
        ("option", "an option of the game, such as rounds=1"),
        ("points", f"such as win=3; of: {', '.join(messages.Points.__struct_fields__)}"),
        ("label", "passed on to each match"),
    ):
        add(f"--{flag}", type=_pair, action="append", default=[], metavar="K=V", help=text)
    for name, text in SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=text)


def add_roster_flags(parser: ArgumentParser, group: Any = None) -> None:
    add, text = parser.add_argument, "CSV or .xlsx: `name`, and optionally `player` and `key`"
    (group or parser).add_argument("--roster", metavar="FILE", help=text)
    add_repeated(parser, "--name-column", "COLUMN", "the heading or number of the names' column")
    add("--player-column", metavar="COLUMN", help="that of the player ids, or none")
    add("--encoding", help="the roster's, if it is not UTF-8, UTF-16 or Windows-1252")


def add_entry_flags(parser: ArgumentParser) -> None:
    add_roster_flags(parser)
    add = parser.add_argument
    add("--members", action="store_true", help="enter the member who has each name without an id")
    add("--bots", type=_bots, action="append", default=[], metavar="N[:KIND]", help="add bots")


def _bots(text: str) -> tuple[int, str]:
    count, _, kind = text.partition(":")
    return whole(1, messages.MAX_ENTRANTS)(count), kind


def _clock(text: str) -> dict[str, Any]:
    return {"clock": msgspec.to_builtins(times.clock(text))}


def _ends(text: str) -> int:
    """In local time, unless it has an offset. A date alone means the end of that day."""
    try:
        if "-" not in text:
            return time_ns() // 10**6 + int(times.milliseconds(text))
        whole_day = len(text) <= len("2030-01-01")
        moment = (
            datetime.combine(date.fromisoformat(text), time.max)
            if whole_day
            else datetime.fromisoformat(text)
        )
        ends = int(moment.timestamp() * 1000)
    except (ArgumentTypeError, ValueError, OverflowError, OSError):
        raise ArgumentTypeError(f"{text[:40]!r} is not a time, such as {_ENDS}") from None
    if ends * 10**6 <= time_ns():
        raise ArgumentTypeError(f"{text[:40]!r} is in the past")
    return ends


def _check_in(text: str) -> dict[str, Any]:
    return {"check_in": None if text == "none" else times.seconds(text)}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text[:40]!r} is not NAME=VALUE")
    return name, value
