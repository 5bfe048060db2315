"""The `turnlog` command: the one place that wires the services together."""

from turnlog_cli.app import main

__all__ = ["main"]
