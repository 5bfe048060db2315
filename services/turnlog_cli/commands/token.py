import json
import time
from argparse import Namespace

from msgspec.structs import asdict

from turnlog.rules import BOT
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.adapters.terminal import say, say_json, say_lines, say_table, warn
from turnlog_cli.parsers.common import USUAL_HTTP_PORT
from turnlog_gateway.access.tokens import Grant, Issued, Tokens


def run(args: Namespace) -> None:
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


def _show(issued: Issued, args: Namespace) -> None:
    if issued.player and issued.player.startswith(BOT):
        warn(
            f"Warning: {issued.player} is a built-in bot's seat. This token sees that bot's hand, "
            "and can move for it, in everyone's matches. For a program of your own, take a name "
            f"without `{BOT}`, and run `turnlog token revoke {issued.id}`."
        )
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


def _owner(grant: Grant) -> str:
    return "the operator" if grant.player is None else f"player {grant.player}"


def _row(grant: Grant) -> tuple[str, ...]:
    made = time.strftime("%Y-%m-%d %H:%M", time.gmtime(grant.created_at / 1000))
    return grant.id, _owner(grant), made, grant.label
