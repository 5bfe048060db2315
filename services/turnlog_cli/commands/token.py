import json
import os
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from turnlog_cli.options import USUAL_HTTP_PORT, add_examples, add_json, add_settings, settings_from

if TYPE_CHECKING:
    from turnlog_gateway.access.tokens import Grant, Issued


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="make a token, and a player's own link")
    owner = new.add_mutually_exclusive_group(required=True)
    owner.add_argument("player", nargs="?", metavar="PLAYER", help="whom it speaks for")
    owner.add_argument("--operator", action="store_true", help="it may do anything")
    new.add_argument("--label", default="", metavar="TEXT", help="a note for the list")
    new.add_argument(
        "--url",
        type=_address,
        default=os.environ.get("TURNLOG_PUBLIC_URL") or None,
        help="where players reach the gateway (also as TURNLOG_PUBLIC_URL), for the link",
    )
    listing = actions.add_parser("list", help="list the tokens' ids and owners")
    revoke = actions.add_parser("revoke", help="revoke a token, and end its streams")
    revoke.add_argument("id", metavar="ID", help="its id, or the token itself")
    for action in (new, listing, revoke):
        add_json(action)
        add_settings(action, "redis_url", "data")
    add_examples(parser, "turnlog token new ann", "OPERATOR=$(turnlog token new --operator)")


def _address(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise ArgumentTypeError(f"{text!r} makes no link: start it with https:// or http://")
    return text


def run(args: Namespace) -> None:
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import say_json, say_lines, say_table
    from turnlog_gateway.access.tokens import Tokens

    if args.action == "new":
        wish = {"operator": args.operator, "label": args.label}
        _show(with_client(args, lambda client: Tokens(client.bus).issue(args.player, **wish)), args)
    elif args.action == "list":
        grants = with_client(args, lambda client: Tokens(client.bus).grants())
        if args.json:
            say_json(grants)
        else:
            say_table([("ID", "FOR", "MADE (UTC)", "LABEL"), *map(_row, grants)])
    else:
        grant = with_client(args, lambda client: Tokens(client.bus).revoke(args.id))
        if args.json:
            say_json(grant)
        else:
            say_lines([f"Revoked the token {grant.id} of {_owner(grant)}."])


def _show(issued: "Issued", args: Namespace) -> None:
    from msgspec.structs import asdict

    from turnlog_cli.terminal import say, say_json, warn

    # In the fragment, which a browser sends to no server and so to no log.
    link = None if issued.operator else f"{_gateway_url(args).rstrip('/')}/#token={issued.token}"
    if args.json:
        say_json(asdict(issued) | {"link": link})
        return
    warn(f"Made the token {issued.id} for {_owner(issued)}. It is shown only this once:")
    say(issued.token)
    if link:
        warn(f"Their own link, which is as secret as the token:\n{link}")


def _gateway_url(args: Namespace) -> str:
    usual = f"http://127.0.0.1:{USUAL_HTTP_PORT}"
    try:
        return str(
            args.url or json.loads(settings_from(args).up_path.read_bytes())["http_url"] or usual
        )
    except (OSError, ValueError, KeyError, TypeError):
        return usual


def _owner(grant: "Grant") -> str:
    return "the operator" if grant.player is None else f"player {grant.player}"


def _row(grant: "Grant") -> tuple[str, ...]:
    made = time.strftime("%Y-%m-%d %H:%M", time.gmtime(grant.created_at / 1000))
    return grant.id, _owner(grant), made, grant.label
