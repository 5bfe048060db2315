"""The flags that most commands share."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

USUAL_HTTP_PORT = 8000

_FLAGS = {
    "redis_url": ("URL", "the Redis to use; default: that of the data folder's `turnlog up`"),
    "data": ("DIR", "the data folder"),
    "database_url": ("URL", "history's PostgreSQL; default: history.sqlite in the data folder"),
    "key_file": ("FILE", "the signing key; default: signing.key in the data folder"),
    "partitions": ("N", "partitions for a game that has none yet; default: 1"),
    "wait_replicas": ("N", "hand on nothing before N replicas hold it; default: 0"),
    "max_backlog": ("N", "refuse to queue a command behind N others; default: 10000"),
    "feed_length": ("N", "records kept in each partition's feed; default: 50000"),
    "lease_ms": ("MS", "a worker's lease, the same for all and for a restore; default: 2000"),
}

_QUOTAS = {
    "max_open_matches": "open matches that one player has created; default: 250",
    "max_open_bytes": "bytes that creating those took; default: 2000000",
    "max_daily_bytes": "bytes that one player may store in a day; default: 32000000",
    "max_waiting_reads": "slow views that one player may wait for; default: 10000",
    "memory_percent": "players create no match past this share of maxmemory; default: 80",
}


def add_actions(parser: ArgumentParser, **options: Any) -> Any:
    """For a command whose first word is an action, with flags of its own."""
    parser.set_defaults(has_actions=True)
    return parser.add_subparsers(metavar="ACTION", required=True, **options)


def add_settings(parser: ArgumentParser, *only: str, database: bool = False) -> None:
    """Adds the flags of the settings named, or of all: history's only with `database`."""
    group = parser.add_argument_group("settings (also as TURNLOG_REDIS_URL and so on)")
    for name, (metavar, text) in _FLAGS.items():
        if name in only or (not only and (database or name != "database_url")):
            group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=text)


def add_quotas(parser: ArgumentParser) -> None:
    """The settings that only workers read."""
    group = parser.add_argument_group("quotas (also as TURNLOG_MAX_OPEN_MATCHES and so on)")
    for name, text in _QUOTAS.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=text)


def add_monitoring(parser: ArgumentParser) -> None:
    """For a long-lived service. `run_service` reads them."""
    group = parser.add_argument_group("monitoring (also as TURNLOG_HEALTH_PORT and so on)")
    group.add_argument("--health-port", metavar="N", help="serve /healthz, /readyz and /metrics")
    group.add_argument("--health-host", metavar="HOST", help="default: 127.0.0.1")
    group.add_argument("--log-format", metavar="FORMAT", help="text (the default) or json")
    group.add_argument("--log-level", metavar="LEVEL", help="info (the default), warning or error")


def add_repeated(parser: Any, flag: str, metavar: str, text: str) -> None:
    text += "; may be repeated"
    parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text)


def add_games(parser: ArgumentParser, default: str = "every installed game") -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help=f"default: {default}")


def add_evidence(parser: ArgumentParser) -> None:
    add_repeated(parser, "--key", "KEY", "a public key that you trust, or a file of them")
    add_repeated(parser, "--receipt", "FILE", "signed receipts that the logs must agree with")
    add_repeated(
        parser, "--player", "NAME=KEY", "a public key, or a file of them, that must sign for NAME"
    )


def add_json(parser: ArgumentParser, what: str = "JSON") -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what}")


def add_player(parser: ArgumentParser, text: str) -> None:
    parser.add_argument("--as", "--player", dest="player", metavar="PLAYER", help=text)


def add_signing(parser: ArgumentParser) -> None:
    text = "sign with the key in this file, from `turnlog key new FILE`; also TURNLOG_SIGN"
    parser.add_argument("--sign", metavar="FILE", help=text)


def add_examples(parser: ArgumentParser, *lines: str) -> None:
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "\n  ".join(["examples:" if len(lines) > 1 else "example:", *lines])


def whole(least: int, most: int = 2**53 - 1) -> Callable[[str], int]:
    """An argument type: a whole number within bounds."""

    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            span = f"from {least} to {most}" if most < 2**53 - 1 else f"of {least} or more"
            raise ArgumentTypeError(f"{text[:40]!r} is not a whole number {span}")
        return int(text)

    return read


def add_position(parser: ArgumentParser) -> None:
    """The flags that choose a view of a match, and its form."""
    parser.add_argument("--at", type=whole(1), metavar="N", help="the version; default: the last")
    add_player(parser, "through this player's eyes, hand included")
    add_json(parser, "the view as JSON")
    parser.add_argument("--picture", type=_picture, metavar="FILE", help="write a .svg or .png")
    parser.add_argument("--width", type=whole(16, 4000), metavar="N", help="of a PNG, in pixels")


def _picture(text: str) -> str:
    if not text.lower().endswith((".svg", ".png")):
        raise ArgumentTypeError("the file's name must end in .svg or .png")
    return text
