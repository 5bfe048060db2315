"""The flags for the settings that most commands share."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turnlog.settings import Settings

_FLAGS = {
    "redis_url": ("URL", "the Redis to use; default: that of the data folder's `turnlog up`"),
    "data": ("DIR", "the data folder"),
    "key_file": ("FILE", "the signing key; default: signing.key in the data folder"),
    "partitions": ("N", "partitions for a game that has none yet; default: 1"),
    "wait_replicas": ("N", "hand on nothing before N replicas hold it; default: 0"),
    "max_backlog": ("N", "refuse to queue a command behind N others; default: 10000"),
    "feed_length": ("N", "records kept in each partition's feed; default: 50000"),
}


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings (also as TURNLOG_REDIS_URL and so on)")
    for name, (metavar, text) in _FLAGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=text)


def settings_from(args: Namespace) -> "Settings":
    from turnlog.settings import Settings

    return Settings.read(**{name: getattr(args, name, None) for name in _FLAGS})
