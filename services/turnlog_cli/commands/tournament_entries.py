"""`turnlog tournament`: entrants, from names, a roster or bots."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

import msgspec

from turnlog import tournament_messages as messages
from turnlog.match import load_game
from turnlog.protocol import Unreadable
from turnlog.rules import usual_bot
from turnlog_cli.commands.tournament_common import act, add_action, look, player_called, send
from turnlog_cli.options import whole

if TYPE_CHECKING:
    from turnlog import Client

_ENTRIES_BYTES = 48 * 1024


def add_actions(actions: Any) -> None:
    parser = add_action(actions, "enter", "enter players, also late, or bring them back", _enter)
    parser.add_argument("names", metavar="NAME", nargs="*")
    parser.add_argument("--player", metavar="ID", help="the id of the one NAME; default: the name")
    add_entry_flags(parser)
    parser = add_action(actions, "withdraw", "take a player out of all later rounds", _withdraw)
    parser.add_argument("who", metavar="WHO", help="a name or a player id")
    parser.add_argument("--reason")


def add_entry_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--roster", metavar="FILE", help="CSV with a `name` column, and optionally `player`")
    add("--encoding", help="the roster's, if it is not UTF-8, UTF-16 or Windows-1252")
    add("--bots", type=_bots, action="append", default=[], metavar="N[:KIND]", help="add bots")


def _bots(text: str) -> tuple[int, str]:
    count, _, kind = text.partition(":")
    return whole(1, messages.MAX_ENTRANTS)(count), kind


def entries_given(args: Namespace, game: str, taken: set[str]) -> list[messages.Entry]:
    from turnlog_cli.files import read_input, shown
    from turnlog_cli.terminal import warn
    from turnlog_tournaments.files.roster import read_roster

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
        kind = given or usual_bot(load_game(game))
        if kind not in kinds:
            raise Unreadable(f"There is no bot called {kind}. There are: {', '.join(kinds)}.")
        numbers = range(1, len(taken) + count + 1)
        for number in [n for n in numbers if f"bot:{kind}:{n}" not in taken][:count]:
            entries.append(messages.Entry(f"{kind.title()} bot {number}", f"bot:{kind}:{number}"))
            taken.add(f"bot:{kind}:{number}")
    return entries


def batches_of(entries: list[messages.Entry]) -> list[list[messages.Entry]]:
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


def _enter(args: Namespace) -> None:
    from turnlog_cli.connect import with_client
    from turnlog_tournaments.domain.entries import name_key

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
        entries += entries_given(args, tournament.settings.game, set(tournament.names))
        for batch in batches_of(entries):
            await send(client, args, messages.Enter(batch))

    with_client(args, work)


def _withdraw(args: Namespace) -> None:
    act(args, lambda event: messages.Withdraw(player_called(event, args.who), args.reason))
