"""Finds the command, runs it, and turns errors into a message and an exit code."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from turnlog.errors import TurnlogError, Unreadable

# Name -> (module in `commands`, summary). Only the one asked for is imported, to start quickly.
COMMANDS = {
    "worker": ("worker", "run one game's worker"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="turnlog", description="A referee for board games.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"turnlog_cli.commands.{module_name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args) or 0)
    except TurnlogError as error:
        print(f"turnlog: {error}", file=sys.stderr)
        return 2 if isinstance(error, Unreadable) else 1
