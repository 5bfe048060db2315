"""Plays each seat named `bot:<name>` or `bot:<name>:<anything>`, as an ordinary client."""

from turnlog_bots.service import serve as serve

__all__: list[str] = []
