"""The flags that give a tournament its settings and its entrants."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from typing import Any, get_args

import msgspec

from turnlog import tournament_messages as messages
from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import add_repeated, whole

SWITCHES = {
    "third_place": "a game for third place",
    "open": "players may sign up themselves; default: only without --roster and --bots",
    "auto_rounds": "rounds start by themselves, not at `next`; default: on",
    "auto_close": "close with the last result; default: wait for `close`",
    "in_person": "create no matches: the arbiter enters each result",
}


CHOICES = ("format", "seeding", "pairing", "bracket", "knockout_tie")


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
    add("--table-size", type=whole(2, 8), metavar="N", help="default: 2")
    add("--clock", type=_clock, help=f"{times.CLOCKS}; default: 15m")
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


def add_entry_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--roster", metavar="FILE", help="CSV or .xlsx: `name`, and optionally `player`")
    add_repeated(parser, "--name-column", "COLUMN", "the heading or number of the names' column")
    add("--player-column", metavar="COLUMN", help="that of the player ids, or none")
    add("--encoding", help="the roster's, if it is not UTF-8, UTF-16 or Windows-1252")
    add("--bots", type=_bots, action="append", default=[], metavar="N[:KIND]", help="add bots")


def _bots(text: str) -> tuple[int, str]:
    count, _, kind = text.partition(":")
    return whole(1, messages.MAX_ENTRANTS)(count), kind


def _clock(text: str) -> dict[str, Any]:
    return {"clock": msgspec.to_builtins(times.clock(text))}


def _check_in(text: str) -> dict[str, Any]:
    return {"check_in": None if text == "none" else times.seconds(text)}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text[:40]!r} is not NAME=VALUE")
    return name, value
