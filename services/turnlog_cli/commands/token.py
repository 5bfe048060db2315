from argparse import Namespace
from typing import Any

import msgspec

from turnlog import Client, Malformed, Refusal, Unreadable, counted, listed
from turnlog.members import Club, Directory
from turnlog.rules import BOT
from turnlog.tournament_messages import Entry
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.links import gateway_url, utc
from turnlog_cli.adapters.members import member_called
from turnlog_cli.adapters.terminal import say, say_json, say_lines, say_table, warn, write
from turnlog_gateway.access.tokens import Grant, Issued, Tokens, in_seconds


def run(args: Namespace) -> None:
    if args.action == "new" and args.roster is not None:
        _for_roster(args)
    elif args.action == "new":
        if args.csv or args.name_column or args.player_column or args.encoding:
            raise Unreadable("--csv, --encoding and the columns' flags go with --roster.")
        with_client(args, lambda client: _for_one(client, args))
    elif args.action == "list":
        with_client(args, lambda client: _list(client, args))
    else:
        grant = with_client(args, lambda client: _revoke(client, args.id))
        if args.json:
            say_json(grant)
        else:
            say_lines([f"Revoked the token {grant.id} of {_owner(grant)}."])


async def _issue(client: Client, player: str | None, args: Namespace) -> Issued:
    expires_at = args.expires and in_seconds(args.expires)
    tokens = Tokens(client.bus)
    return await tokens.issue(
        player, operator=args.operator, label=args.label, expires_at=expires_at
    )


async def _for_one(client: Client, args: Namespace) -> None:
    issued = await _issue(client, args.player, args)
    if issued.player and issued.player.startswith(BOT):
        warn(
            f"Warning: {issued.player} is a built-in bot's seat. This token sees that bot's hand, "
            "and can move for it, in everyone's matches. For a program of your own, take a name "
            f"without `{BOT}`, and run `turnlog token revoke {issued.id}`."
        )
    elif issued.player:
        await _warn_of_namesake(client, issued.player)
    facts = _facts(issued, gateway_url(args))
    if args.json:
        say_json(facts)
        return
    until = f", until {utc(issued.expires_at)} UTC" if issued.expires_at else ""
    warn(f"Made the token {issued.id} for {_owner(issued)}{until}. It is shown only this once:")
    say(issued.token)
    if facts["link"]:
        warn(f"Their own link, which is as secret as the token:\n{facts['link']}")


def _for_roster(args: Namespace) -> None:
    # Only now, since they are slow to load.
    from turnlog_cli.adapters.roster import roster_given
    from turnlog_tournaments.text.sheets import Sheet

    if args.csv and args.json:
        raise Unreadable("Give --csv or --json, not both.")
    entries, url = roster_given(args), gateway_url(args)

    async def work(client: Client) -> list[dict[str, Any]]:
        issued = [(entry, await _admit(client, entry, args)) for entry in entries]
        return [{"name": entry.name} | _facts(token, url) for entry, token in issued if token]

    made, columns = with_client(args, work), ["name", "player", "link"]
    rows = [[each[column] for column in columns] for each in made]
    warn(f"Made {counted(len(made), 'link')}. Each is a secret, and is shown only this once.")
    if args.json:
        say_json(made)
    elif args.csv:
        write("-", Sheet(columns, rows).csv())
    else:
        say_table([[column.upper() for column in columns], *rows])


async def _admit(client: Client, entry: Entry, args: Namespace) -> Issued | None:
    """A token for one entrant, who gets the roster's name unless they have one."""
    player, directory = entry.player or entry.name, Directory(client.bus)
    if player.startswith(BOT):
        warn(f"No link for {player}: it is a built-in bot's seat.")
        return None
    if await Club(client.bus).banned.has(player):
        warn(f"No link for {player}, who is banned.")
        return None
    issued = await _issue(client, player, args)
    if player == entry.name:
        await _warn_of_namesake(client, player)
    elif not await directory.names([player]):
        try:
            await directory.rename(player, entry.name)
        except Refusal as refusal:
            warn(f"Outside tournaments, {player} is shown by their id: {refusal}")
    return issued


async def _warn_of_namesake(client: Client, player: str) -> None:
    if holder := await member_called(client, player):
        warn(f"Warning: {holder} is called {player}. To sign in as that member, give their id.")


def _facts(issued: Issued, url: str) -> dict[str, Any]:
    # In the fragment, which a browser sends to no server and so to no log.
    link = None if issued.operator else f"{url}/#token={issued.token}"
    return {**msgspec.to_builtins(issued), "link": link}


async def _revoke(client: Client, typed: str) -> Grant:
    tokens = Tokens(client.bus)
    try:
        return await tokens.revoke(typed)
    except Malformed as error:
        theirs = await tokens.grants(await member_called(client, typed) or typed)
        whose = f"{typed} has {listed(each.id for each in theirs)}. " if theirs else ""
        raise Malformed(f"{error} {whose}See `turnlog token list`.") from None


async def _list(client: Client, args: Namespace) -> None:
    grants = await Tokens(client.bus).grants()
    if args.json:
        say_json(grants)
        return
    names = await Directory(client.bus).names(each.player for each in grants if each.player)
    rows = [("ID", "FOR", "MADE (UTC)", "EXPIRES", "LABEL")]
    for each in grants:
        owner = _owner(each) + (f" ({names[each.player]})" if each.player in names else "")
        expires = utc(each.expires_at) if each.expires_at else "never"
        rows.append((each.id, owner, utc(each.created_at), expires, each.label))
    say_table(rows)


def _owner(grant: Grant) -> str:
    return "the operator" if grant.player is None else f"player {grant.player}"
