from argparse import Namespace
from collections import Counter
from typing import Any

from msgspec import Struct

from turnlog import Client, Malformed, Refusal, counted
from turnlog.members import Club
from turnlog.protocol import check_name, plain
from turnlog_chat.members import forget_in_chat
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.members import member_called
from turnlog_cli.adapters.terminal import say, say_json, say_table, warn
from turnlog_gateway.access.tokens import Tokens

_WHAT_STAYS = (
    "What stays: their id in the logs of their matches, and the name that they entered under in "
    "the logs of tournaments. Logs cannot be changed. Earlier backups still hold the name."
)


class _Member(Struct):
    player: str
    name: str | None
    tokens: int
    banned: bool


def run(args: Namespace) -> None:
    with_client(args, lambda client: (_list if args.action == "list" else _act)(client, args))


async def _list(client: Client, args: Namespace) -> None:
    club = Club(client.bus)
    names, banned = await club.directory.everyone(), await club.banned.everyone()
    tokens = Counter(each.player for each in await Tokens(client.bus).grants() if each.player)
    shown = {player: player for player in (*banned, *tokens)} | names
    members = [
        _Member(player, names.get(player), tokens[player], player in banned)
        for player in sorted(shown, key=lambda player: (shown[player].casefold(), player))
    ]
    if args.json:
        say_json(members)
    else:
        rows = [(m.name or "", m.player, str(m.tokens), "banned" * m.banned) for m in members]
        say_table([("NAME", "ID", "TOKENS", ""), *rows])


async def _act(client: Client, args: Namespace) -> None:
    club, tokens, player = Club(client.bus), Tokens(client.bus), args.player
    check_name("ID", player)
    if plain(player) != player:
        raise Malformed("`ID` is not valid UTF-8, or holds a control character.")
    known = await club.directory.names([player])
    if not (known or await club.banned.has(player) or await tokens.grants(player)):
        # A name given for an id would otherwise ban or forget nobody, and seem to have worked.
        if holder := await member_called(client, player):
            raise Refusal("not_found", f"{player} is a name. That member's id is {holder}.")
        if args.action == "ban":
            warn(f"Warning: {player} has no name and no token. Check the id in `member list`.")
    who = f"{known[player]} ({player})" if known else player
    facts: dict[str, Any] = {"player": player}
    if args.action == "rename":
        facts["name"] = await club.directory.rename(player, args.name)
        news = f"{who} is now called {facts['name']}."
    elif args.action == "unban":
        if not await club.banned.remove(player):
            raise Refusal("not_found", f"{who} is not banned.")
        news = f"{who} is no longer banned. On the web they need a new link."
    elif args.action == "ban":
        await club.banned.add(player)
        facts["revoked"] = len(await tokens.revoke_all(player))
        news = (
            f"Banned {who}, and revoked {counted(facts['revoked'], 'token')}. "
            "Their open matches go on until `turnlog abort` ends them."
        )
    else:
        facts["revoked"] = len(await tokens.revoke_all(player))
        await club.hosts.remove(player)
        await forget_in_chat(client.bus, player)
        await club.directory.drop(player)
        done = f"Dropped the name of {player}" if known else f"{player} had no name to drop"
        news = f"{done}. Revoked {counted(facts['revoked'], 'token')}.\n{_WHAT_STAYS}"
    if args.json:
        say_json(facts)
    else:
        say(news)
