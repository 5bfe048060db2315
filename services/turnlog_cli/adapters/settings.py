"""What the flags, the environment and the login say."""

import getpass
from argparse import Namespace

from turnlog.runtime import Settings


def settings_from(args: Namespace) -> Settings:
    return Settings.read(**{name: getattr(args, name, None) for name in Settings.model_fields})


def player_from(args: Namespace) -> str:
    """Whoever `--as` names, or else the login name."""
    try:
        return getpass.getuser() if args.player is None else str(args.player)
    except (KeyError, OSError):
        return "guest"
