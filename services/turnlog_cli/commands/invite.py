from argparse import Namespace
from typing import Any

from turnlog import Client, Refusal, counted
from turnlog.members import Club, Code, Invitation, invitation_link
from turnlog.protocol import plain
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.links import gateway_url, utc
from turnlog_cli.adapters.terminal import say, say_json, say_table, warn


def run(args: Namespace) -> None:
    action = {"new": _new, "list": _list, "revoke": _revoke}[args.action]
    with_client(args, lambda client: action(client, args))


async def _new(client: Client, args: Namespace) -> None:
    invitations = Club(client.bus).invitations
    new = await invitations.new(args.uses, args.expires, friends=args.friends, label=args.label)
    link = invitation_link(gateway_url(args), new.code)
    if args.json:
        say_json(_facts(new) | {"code": new.code, "link": link})
        return
    terms = f"for {counted(new.uses, 'person', 'people')}, until {utc(new.expires_at)} UTC"
    warn(f"Made the invitation {new.id} {terms}. It is shown only this once:")
    say(new.code)
    warn(f"Its link, which is as secret as the code:\n{link}")


async def _list(client: Client, args: Namespace) -> None:
    club = Club(client.bus)
    codes = await club.invitations.pending()
    if args.json:
        say_json([_facts(code) for code in codes])
        return
    names = await club.directory.names(code.terms.host for code in codes if code.terms.host)
    rows = [("ID", "USES LEFT", "EXPIRES (UTC)", "FRIENDS", "LABEL")]
    for code in codes:
        terms, note = code.terms, code.terms.label
        if terms.host:
            note = f"from {names.get(terms.host, terms.host)} to {terms.game}/{terms.match_id}"
        rows.append((code.id, str(code.uses), utc(code.expires_at), "yes" * terms.friends, note))
    say_table(rows)


async def _revoke(client: Client, args: Namespace) -> None:
    if (code := await Club(client.bus).invitations.revoke(plain(args.id))) is None:
        raise Refusal("not_found", "No pending invitation has that id. See `turnlog invite list`.")
    if args.json:
        say_json(_facts(code))
    else:
        say(f"Revoked the invitation {code.id}, which had {counted(code.uses, 'use')} left.")


def _facts(code: Code[Invitation]) -> dict[str, Any]:
    terms = code.terms
    facts = {"id": code.id, "uses": code.uses, "expires_at": code.expires_at}
    lobby = {"host": terms.host, "game": terms.game, "match_id": terms.match_id}
    return facts | {"friends": terms.friends, "label": terms.label} | (lobby if terms.host else {})
