"""What the flags, the environment and the login say."""

import getpass
import os
from argparse import Namespace

from turnlog.log import Signer
from turnlog.protocol import Unreadable
from turnlog.runtime import Settings


def settings_from(args: Namespace) -> Settings:
    return Settings.read(**{name: getattr(args, name, None) for name in Settings.model_fields})


def keys_from(args: Namespace, player: str | None) -> dict[str, Signer] | None:
    """The key that `--sign` names, as a client takes it."""
    if args.sign is not None and player is None:
        raise Unreadable("Only a player's command can be signed. Say whose with --as PLAYER.")
    name = os.environ.get("TURNLOG_SIGN") or None if args.sign is None else args.sign
    return None if name is None or player is None else {player: player_key(name)}


def player_key(name: str) -> Signer:
    if not os.path.exists(name):
        raise Unreadable(f"There is no key at {name!r}. Make one with `turnlog key new FILE`.")
    if name.endswith(".pub"):  # It would be read as a secret key, and one that everybody knows.
        raise Unreadable(f"{name} is named like a public key. Give the secret key's file.")
    return Signer.load(name)


def player_from(args: Namespace) -> str:
    """Whoever `--as` names, or else the login name."""
    try:
        return getpass.getuser() if args.player is None else str(args.player)
    except (KeyError, OSError):
        return "guest"
