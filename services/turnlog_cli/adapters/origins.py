"""The other sites that `--allow-origin` names."""

import os
import re
from argparse import Namespace

from turnlog.protocol import Unreadable

_ORIGIN = re.compile(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?").fullmatch
_USUAL_PORTS = {"http": 80, "https": 443}


def origins_from(args: Namespace) -> list[str]:
    """The flags', or else the variable's, spelt as a browser sends them. Raises `Unreadable`."""
    inherited = os.environ.get("TURNLOG_ALLOW_ORIGIN", "").replace(",", " ").split()
    return list(dict.fromkeys(map(_origin, args.allow_origin or inherited)))


def _origin(text: str) -> str:
    parts = _ORIGIN(text.lower())
    if not parts or int(parts[3] or 0) > 65535:
        raise Unreadable(
            f"TURNLOG_ALLOW_ORIGIN (--allow-origin): {text[:80]!r} is not an origin such as "
            "https://club.example or http://localhost:3000. It has no path and no wildcard, "
            "and its host is in ASCII."
        )
    scheme, host, port = parts.groups()
    usual = port is None or int(port) == _USUAL_PORTS[scheme]
    return f"{scheme}://{host}" if usual else f"{scheme}://{host}:{int(port)}"
