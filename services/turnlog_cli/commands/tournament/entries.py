"""`turnlog tournament`: entrants, from names, a roster or bots."""

from argparse import Namespace

import msgspec

from turnlog import Client, Unreadable, load_game
from turnlog import tournament_messages as messages
from turnlog.rules import usual_bot
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.members import member_called
from turnlog_cli.adapters.roster import roster_given
from turnlog_cli.adapters.terminal import warn
from turnlog_cli.commands.tournament.organiser import act, look, player_called, send
from turnlog_tournaments.domain.keys import usable
from turnlog_tournaments.domain.state import name_key

_ENTRIES_BYTES = 48 * 1024


def entries_given(
    args: Namespace, settings: messages.Settings, taken: set[str]
) -> list[messages.Entry]:
    entries, game = roster_given(args, keys=bool(settings.signed)), settings.game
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


async def as_members(
    client: Client, entries: list[messages.Entry], *, asked: bool
) -> list[messages.Entry]:
    """Only if asked, since anyone may have signed up under a name that is on a roster."""

    async def entered(entry: messages.Entry) -> messages.Entry:
        member = None if entry.player else await member_called(client, entry.name)
        if member and asked:
            return msgspec.structs.replace(entry, player=member)
        if member:
            warn(
                f"Warning: {member} is called {entry.name}, and cannot play for this entrant. "
                "To enter that member, give --members or their id."
            )
        elif asked and not entry.player:
            raise Unreadable(f"No member is called {entry.name}. See `turnlog member list`.")
        return entry

    return [await entered(entry) for entry in entries]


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


def enter(args: Namespace) -> None:
    for flag in ("player", "key"):
        if getattr(args, flag) is not None and len(args.names) != 1:
            raise Unreadable(f"--{flag} goes with exactly one NAME.")
    if not (args.names or args.roster or args.bots):
        raise Unreadable("Give names, --roster or --bots.")

    key = msgspec.UNSET if args.key is None else usable(args.key)

    async def work(client: Client) -> None:
        tournament = (await look(client, args.id)).table
        ids = {name_key(entrant.name): entrant.player for entrant in tournament.entrants}
        entries = [
            messages.Entry(name, args.player or ids.get(name_key(name)), key) for name in args.names
        ]
        entries += entries_given(args, tournament.settings, set(tournament.names))
        for batch in batches_of(await as_members(client, entries, asked=args.members)):
            await send(client, args, messages.Enter(batch))

    with_client(args, work)


def withdraw(args: Namespace) -> None:
    act(args, lambda event: messages.Withdraw(player_called(event, args.who), args.reason))
