"""The commands that let people in: invitations, members and tokens."""

import os
from argparse import ArgumentParser, ArgumentTypeError

from turnlog_cli.parsers import times
from turnlog_cli.parsers.common import (
    add_actions,
    add_examples,
    add_json,
    add_repeated,
    add_settings,
    whole,
)
from turnlog_cli.parsers.tournament_settings import add_roster_flags

_SIGN_UP = ("invite", "open", "off")
_MEMBER_ACTIONS = {
    "rename": "give a player a display name",
    "forget": "drop a player's name, and revoke their tokens and links",
    "ban": "revoke a player's tokens and links, and refuse them in chat",
    "unban": "lift a ban",
}


def invite(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    new = actions.add_parser("new", help="make an invitation, and its link")
    add = new.add_argument
    add("--uses", type=whole(1, 100_000), default=1, metavar="N", help="default: 1")
    add("--expires", type=times.lifetime, default="7d", metavar="TIME", help="default: 7d")
    add("--friends", action="store_true", help="who joins by it may invite to their lobbies")
    add("--label", default="", metavar="TEXT", help="a note for the list")
    add_url(new)
    listing = actions.add_parser("list", help="list those that can still be used")
    revoke = actions.add_parser("revoke", help="revoke an invitation")
    revoke.add_argument("id", metavar="ID", help="its id, or the code itself")
    _add_common(new, listing, revoke)
    add_examples(parser, "turnlog invite new", "turnlog invite new --uses 300 --expires 30d")


def member(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    _add_common(actions.add_parser("list", help="list all who have a name, a token or a ban"))
    for name, summary in _MEMBER_ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument("player", metavar="ID", help="a player's id, as `member list` has it")
        if name == "rename":
            action.add_argument("name", metavar="NAME")
        _add_common(action)
    add_examples(parser, "turnlog member list", "turnlog member rename web:qhzvkcmrtwxa 'Ann Lee'")


def token(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    new = actions.add_parser("new", help="make a token, and a player's own link")
    owner = new.add_mutually_exclusive_group(required=True)
    owner.add_argument("player", nargs="?", metavar="PLAYER", help="whom it speaks for")
    owner.add_argument("--operator", action="store_true", help="it may do anything")
    add_roster_flags(new, owner)
    add = new.add_argument
    add("--csv", action="store_true", help="print a roster's links as CSV, safe for a spreadsheet")
    add("--expires", type=times.lifetime, metavar="TIME", help="such as 30d; default: never")
    add("--label", default="", metavar="TEXT", help="a note for the list")
    add_url(new)
    listing = actions.add_parser("list", help="list the tokens' ids and owners")
    revoke = actions.add_parser("revoke", help="revoke a token, and end its streams")
    revoke.add_argument("id", metavar="ID", help="its id, or the token itself")
    _add_common(new, listing, revoke)
    add_examples(
        parser,
        "turnlog token new ann",
        "turnlog token new --roster players.csv --csv --expires 30d > links.csv",
        "OPERATOR=$(turnlog token new --operator)",
    )


def add_admission(parser: ArgumentParser) -> None:
    """For the gateway."""
    parser.add_argument(
        "--sign-up",
        type=_sign_up,
        choices=_SIGN_UP,
        default=os.environ.get("TURNLOG_SIGN_UP") or "invite",
        help="who may sign up (also as TURNLOG_SIGN_UP); default: invite",
    )
    add_url(parser, "--public-url")
    add_repeated(
        parser,
        "--allow-origin",
        "ORIGIN",
        "a site that may call the API and frame /embed/ (also as TURNLOG_ALLOW_ORIGIN)",
    )


def _add_common(*actions: ArgumentParser) -> None:
    for action in actions:
        add_json(action)
        add_settings(action, "redis_url", "data")


def add_url(parser: ArgumentParser, flag: str = "--url") -> None:
    parser.add_argument(
        flag,
        dest="url",
        type=_address,
        default=os.environ.get("TURNLOG_PUBLIC_URL") or None,
        help="where players reach the gateway (also as TURNLOG_PUBLIC_URL), for links",
    )


def _sign_up(text: str) -> str:
    """argparse holds only a flag to its choices, and not a default from the environment."""
    if text not in _SIGN_UP:
        raise ArgumentTypeError(f"{text[:40]!r} is none of {', '.join(_SIGN_UP)}")
    return text


def _address(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise ArgumentTypeError(f"{text!r} makes no link: start it with https:// or http://")
    return text
