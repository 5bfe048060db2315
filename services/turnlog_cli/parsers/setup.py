"""The commands that set things up: the signing key, tokens and the shell's completion."""

import os
from argparse import ArgumentParser, ArgumentTypeError

from turnlog_cli.parsers.common import add_actions, add_examples, add_json, add_settings

_KEY_ACTIONS = {
    "new": "make the signing key, unless there is one",
    "show": "print the public key, for `turnlog verify --key`",
    "rotate": "replace the signing key; running workers change over by themselves",
}


def key(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    for name, summary in _KEY_ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        if name == "show":
            action.add_argument("--all", action="store_true", help="also the retired keys")
        add_json(action)
        add_settings(action, "data", "key_file")
        add_examples(action, f"turnlog key {name}")
    add_examples(parser, "turnlog key new", "turnlog key show --all > server.pub")


def token(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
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


def completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"))
    add_examples(parser, "turnlog completion bash > ~/.turnlog.bash    (source it in ~/.bashrc)")
