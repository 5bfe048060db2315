"""`turnlog tournament create`: from flags to a tournament's settings."""

from argparse import Namespace
from typing import Any

import msgspec

from turnlog import Malformed, Unreadable, load_game
from turnlog import tournament_messages as messages
from turnlog.protocol import JSON_ERRORS, convert
from turnlog.rules import read_options
from turnlog_cli.naming import game_name
from turnlog_cli.parsers.tournament_settings import CHOICES, OPTIONAL, SWITCHES

_LEAGUE_CLOCK = {"move_seconds": 2 * 24 * 3600}
"""A game starts when its second player checks in, who may do so while the first is asleep."""


def _values(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    def value(text: str) -> Any:
        try:
            return msgspec.json.decode(text)
        except JSON_ERRORS:
            return text

    return {name: value(text) for name, text in pairs}


def settings_given(args: Namespace) -> messages.Settings:
    given: dict[str, Any] = msgspec.to_builtins(messages.PRESETS.get(args.preset) or {})
    given["open"] = not (args.roster or args.bots)
    for name in ("game", "title", "rounds", "table_size", *CHOICES, *OPTIONAL, *SWITCHES):
        if getattr(args, name) is not None:
            given[name] = getattr(args, name)
    if "game" not in given:
        raise Unreadable("Give --game or --preset.")
    given["game"] = game = game_name(given["game"])
    if args.format == "league":
        given["clock"] = _LEAGUE_CLOCK
    given |= (args.clock or {}) | (args.check_in or {})
    if args.cut is not None:
        given["cut"] = args.cut or None
        if not args.cut and args.third_place is None:
            given["third_place"] = False  # A preset's goes with its cut.
    if args.tie_breaks is not None:
        names = [name.strip() for name in args.tie_breaks.split(",")]
        given["tie_breaks"] = [] if names == ["none"] else names
    given["points"] = given.get("points", {}) | _values(args.points)
    try:
        given["options"] = read_options(load_game(game), args.option)
        return convert(given, messages.Settings, "")
    except Malformed as error:
        raise Unreadable(str(error)) from None
