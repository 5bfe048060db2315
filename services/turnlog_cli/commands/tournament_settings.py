"""`turnlog tournament create`: from flags to a tournament's settings."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import Any, get_args

import msgspec

from turnlog import tournament_messages as messages
from turnlog.match import load_game
from turnlog.protocol import JSON_ERRORS, Malformed, Unreadable, convert
from turnlog_cli.options import whole

_SWITCHES = {
    "third_place": "a game for third place",
    "open": "players may sign up themselves; default: only without --roster and --bots",
    "auto_rounds": "rounds start by themselves, not at `next`; default: on",
    "auto_close": "close with the last result; default: wait for `close`",
    "in_person": "create no matches: the arbiter enters each result",
}
_CHOICES = ("format", "seeding", "pairing", "bracket", "knockout_tie")


def add_settings_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--game")
    add("--preset", choices=messages.PRESETS, help="other flags override it")
    add("--title")
    for name in _CHOICES:
        choices = get_args(messages.Settings.__annotations__[name])
        add(f"--{name.replace('_', '-')}", choices=choices, help=f"default: {choices[0]}")
    add("--rounds", type=whole(1, 30), metavar="N", help="Swiss rounds; default: by the field")
    add("--cut", type=whole(0), metavar="N", help="so many go on to a knockout; 0: none")
    add("--table-size", type=whole(2, 8), metavar="N", help="default: 2")
    add("--clock", type=_clock, metavar="S", help="900 (the default), 300+5, 60/move or none")
    add("--check-in", type=_check_in, metavar="S", help="seconds to join (default: 600), or none")
    add(
        "--tie-breaks", metavar="A,B", help=f"none, or of: {', '.join(get_args(messages.TieBreak))}"
    )
    for flag, text in (
        ("option", "an option of the game, such as rounds=1"),
        ("points", f"such as win=3; of: {', '.join(messages.Points.__struct_fields__)}"),
        ("label", "passed on to each match"),
    ):
        add(f"--{flag}", type=_pair, action="append", default=[], metavar="K=V", help=text)
    for name, text in _SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=text)


def _clock(text: str) -> dict[str, Any]:
    if text == "none":
        return {"clock": None}
    if text.endswith("/move"):
        return {"clock": {"move_seconds": whole(1)(text.removesuffix("/move"))}}
    seconds, plus, increment = text.partition("+")
    return {
        "clock": {"seconds": whole(1)(seconds), "increment": whole(0)(increment) if plus else 0}
    }


def _check_in(text: str) -> dict[str, Any]:
    return {"check_in": None if text == "none" else whole(1)(text)}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text[:40]!r} is not NAME=VALUE")
    return name, value


def _values(pairs: list[tuple[str, str]], text_fields: set[str]) -> dict[str, Any]:
    def value(name: str, text: str) -> Any:
        try:
            return text if name in text_fields else msgspec.json.decode(text)
        except JSON_ERRORS:
            return text

    return {name: value(name, text) for name, text in pairs}


def settings_given(args: Namespace) -> messages.Settings:
    from turnlog_cli.naming import game_name

    given: dict[str, Any] = msgspec.to_builtins(messages.PRESETS.get(args.preset) or {})
    given["open"] = not (args.roster or args.bots)
    for name in ("game", "title", "rounds", "table_size", *_CHOICES, *_SWITCHES):
        if getattr(args, name) is not None:
            given[name] = getattr(args, name)
    if "game" not in given:
        raise Unreadable("Give --game or --preset.")
    given["game"] = game = game_name(given["game"])
    given |= (args.clock or {}) | (args.check_in or {})
    if args.cut is not None:
        given["cut"] = args.cut or None
        if not args.cut and args.third_place is None:
            given["third_place"] = False  # A preset's goes with its cut.
    if args.tie_breaks is not None:
        names = [name.strip() for name in args.tie_breaks.split(",")]
        given["tie_breaks"] = [] if names == ["none"] else names
    given["points"] = given.get("points", {}) | _values(args.points, set())
    # So that surveyors=2 stays the text that the game expects.
    fields = msgspec.structs.fields(load_game(game).options)
    texts = {field.name for field in fields if isinstance(field.default, str)}
    given["options"] = _values(args.option, texts)
    try:
        return convert(given, messages.Settings, "")
    except Malformed as error:
        raise Unreadable(str(error)) from None
