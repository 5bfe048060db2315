"""`turnlog tournament`: creating an event, its entries, and moving it along."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING, Any, get_args

import msgspec

from turnlog import tournament_messages as messages
from turnlog.checks import JSON_ERRORS, convert
from turnlog.errors import Malformed, Unreadable
from turnlog.games import load_game
from turnlog_cli.commands.tournament_common import act, add_action, look, player_called, send
from turnlog_cli.options import add_examples, whole

if TYPE_CHECKING:
    from turnlog import Client

_ENTRIES_BYTES = 48 * 1024

_SWITCHES = {
    "third_place": "a game for third place",
    "open": "players may sign up themselves; default: only without --roster and --bots",
    "auto_rounds": "rounds start by themselves, not at `next`; default: on",
    "auto_close": "close with the last result; default: wait for `close`",
    "in_person": "create no matches: the arbiter enters each result",
}
_CHOICES = ("format", "seeding", "pairing", "bracket", "knockout_tie")


def add_actions(actions: Any) -> None:
    parser = add_action(actions, "create", "open a tournament", _create)
    _add_settings(parser)
    _add_entries(parser)
    parser.add_argument("--start", action="store_true", help="and start it at once")
    add_examples(
        parser,
        "turnlog tournament create cup --game lost_cities --roster players.csv --cut 4",
        "turnlog tournament create worlds --preset world_championship --roster players.csv",
        "turnlog tournament create dig --game thebes --table-size 4 --bots 8 --start",
    )
    parser = add_action(actions, "enter", "enter players, also late, or bring them back", _enter)
    parser.add_argument("names", metavar="NAME", nargs="*")
    parser.add_argument("--player", metavar="ID", help="the id of the one NAME; default: the name")
    _add_entries(parser)
    parser = add_action(actions, "withdraw", "take a player out of all later rounds", _withdraw)
    parser.add_argument("who", metavar="WHO", help="a name or a player id")
    parser.add_argument("--reason")
    for name, summary, action in (
        ("start", "draw lots and pair the first round", messages.Start()),
        ("next", "call the next round", messages.NextRound()),
    ):
        add_action(actions, name, summary, _sender(action))
    parser = add_action(actions, "close", "make the standings final and seal the log", _close)
    parser.add_argument("--reason", help="needed if games are left to play")
    parser = add_action(actions, "abort", "call the tournament off, with no winner", _close)
    parser.add_argument("--reason", required=True)
    parser.set_defaults(abort=True)


def _add_settings(parser: ArgumentParser) -> None:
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


def _add_entries(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--roster", metavar="FILE", help="CSV with a `name` column, and optionally `player`")
    add("--encoding", help="the roster's, if it is not UTF-8, UTF-16 or Windows-1252")
    add("--bots", type=_bots, action="append", default=[], metavar="N[:KIND]", help="add bots")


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


def _bots(text: str) -> tuple[int, str]:
    count, _, kind = text.partition(":")
    return whole(1, messages.MAX_ENTRANTS)(count), kind


def _values(pairs: list[tuple[str, str]], text_fields: set[str]) -> dict[str, Any]:
    def value(name: str, text: str) -> Any:
        try:
            return text if name in text_fields else msgspec.json.decode(text)
        except JSON_ERRORS:
            return text

    return {name: value(name, text) for name, text in pairs}


def _settings(args: Namespace) -> messages.Settings:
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


def _entries(args: Namespace, game: str, taken: set[str]) -> list[messages.Entry]:
    from turnlog_cli.files import read_input, shown
    from turnlog_cli.terminal import warn
    from turnlog_tournaments.roster import read_roster

    entries: list[messages.Entry] = []
    if args.roster is not None:
        data = read_input(args.roster)
        try:
            entries, notes = read_roster(data, args.encoding)
        except Unreadable as error:
            raise Unreadable(f"{shown(args.roster)}: {error}") from None
        for note in notes:
            warn(note)
    taken = taken | {entry.player or entry.name for entry in entries}
    kinds = load_game(game).bots
    for count, given in args.bots:
        kind = given or ("sensible" if "sensible" in kinds else "random")
        if kind not in kinds:
            raise Unreadable(f"There is no bot called {kind}. There are: {', '.join(kinds)}.")
        numbers = range(1, len(taken) + count + 1)
        for number in [n for n in numbers if f"bot:{kind}:{n}" not in taken][:count]:
            entries.append(messages.Entry(f"{kind.title()} bot {number}", f"bot:{kind}:{number}"))
            taken.add(f"bot:{kind}:{number}")
    return entries


def _batches(entries: list[messages.Entry]) -> list[list[messages.Entry]]:
    """A long roster does not fit in one command."""
    batches: list[list[messages.Entry]] = [[]]
    size = 0
    for entry in entries:
        length = len(msgspec.json.encode(entry)) + 1
        if (size := size + length) > _ENTRIES_BYTES:
            batches.append([])
            size = length
        batches[-1].append(entry)
    return batches


def _create(args: Namespace) -> None:
    from turnlog import LocalReferee
    from turnlog_cli.connect import with_client
    from turnlog_tournaments import HANDLER

    settings = _settings(args)
    first, *rest = _batches(_entries(args, settings.game, set()))
    commands = [messages.Create(settings, first, dict(args.label)), *map(messages.Enter, rest)]
    commands += [messages.Start()] * args.start
    # Tried here first, so that a mistake in a later command leaves no half-made tournament.
    trial = LocalReferee(HANDLER)
    for command in commands:
        if error := trial.send(args.id, command).error:
            raise Unreadable(error.message)

    async def work(client: "Client") -> None:
        for command in commands:
            await send(client, args, command)

    with_client(args, work)


def _enter(args: Namespace) -> None:
    from turnlog_cli.connect import with_client
    from turnlog_tournaments.entries import name_key

    if args.player is not None and len(args.names) != 1:
        raise Unreadable("--player goes with exactly one NAME.")
    if not (args.names or args.roster or args.bots):
        raise Unreadable("Give names, --roster or --bots.")

    async def work(client: "Client") -> None:
        tournament = (await look(client, args.id)).table
        ids = {name_key(entrant.name): entrant.player for entrant in tournament.entrants}
        entries = [
            messages.Entry(name, args.player or ids.get(name_key(name))) for name in args.names
        ]
        entries += _entries(args, tournament.settings.game, set(tournament.names))
        for batch in _batches(entries):
            await send(client, args, messages.Enter(batch))

    with_client(args, work)


def _withdraw(args: Namespace) -> None:
    act(args, lambda event: messages.Withdraw(player_called(event, args.who), args.reason))


def _sender(action: messages.Start | messages.NextRound) -> Any:
    return lambda args: act(args, lambda _: action)


def _close(args: Namespace) -> None:
    import asyncio

    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import say, warn
    from turnlog_tournaments.sheets import status_line

    async def work(client: "Client") -> None:
        await look(client, args.id)
        action = messages.Abort(args.reason) if "abort" in args else messages.Close(args.reason)
        reply = await send(client, args, action)
        if (await look(client, args.id)).status != "playing":
            return
        try:
            async with asyncio.timeout(20):
                async for _ in client.follow(messages.TOURNAMENTS, args.id, reply.version or 0):
                    pass
        except TimeoutError:
            warn("It will end once its matches have been called off. Is the game's worker up?")
        if not args.json:
            say(status_line(await look(client, args.id)))

    with_client(args, work)
