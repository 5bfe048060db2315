"""Finds the command, runs it, and turns errors into a message and an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from turnlog.protocol import Refusal, TurnlogError, Unreadable

# Name -> (module in `commands`, summary). Only the one asked for is imported, to start quickly.
COMMANDS = {
    "demo": ("demo", "play every game over the bus, then export and verify"),
    "up": ("up", "run Redis and all services"),
    "play": ("play", "play in the terminal, against a bot or a person"),
    "send": ("send", "send one command to a match"),
    "show": ("show", "show a match as it stands"),
    "list": ("list", "list matches, the newest first"),
    "watch": ("watch", "follow a match, or all matches of a game"),
    "export": ("export", "write a match's log"),
    "replay": ("replay", "step through a log or a match"),
    "verify": ("verify", "check exported logs, offline"),
    "tournament": ("tournament", "run a tournament, or audit one"),
    "key": ("key", "make or rotate the signing key, or print the public key"),
    "worker": ("worker", "run one game's worker"),
    "chat": ("chat", "play in Discord, Telegram or a console chat"),
    "bots": ("bots", "play every seat named bot:NAME"),
    "gateway": ("gateway", "serve HTTP, event streams and the web page"),
    "token": ("token", "make, list and revoke the gateway's tokens"),
    "status": ("status", "show workers, leases, lag, dead letters and memory"),
    "import": ("import_", "load finished matches from files"),
    "archive": ("archive", "move ended matches from Redis to files"),
    "backup": ("backup", "copy everything to one file, during play"),
    "restore": ("restore", "load a backup into an empty Redis"),
    "rebuild": ("rebuild", "remake views, lists and results from the logs"),
}

_START_HERE = """start here:
  turnlog demo               see it all work
  turnlog play lost_cities   play against a bot
  turnlog COMMAND --help     a command's flags and examples"""

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed, as by `>&-`.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("TURNLOG_DEBUG"):
            raise
        return _report(error)


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="turnlog",
        description="A referee for board games that other software talks to by messages.",
        epilog=_START_HERE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    name = words[0] if words else "--help"
    if name in COMMANDS:
        module_name, summary = COMMANDS[name]
        module = import_module(f"turnlog_cli.commands.{module_name}")
        command = argparse.ArgumentParser(prog=f"turnlog {name}", description=summary)
        module.configure(command)
        # Intermixed: flags may stand between a command's words, as in `send A/B --as ann take 1`.
        parse = command.parse_args if command._subparsers else command.parse_intermixed_args
        return int(module.run(parse(words[1:])) or 0)
    if name == "--version":
        from importlib.metadata import version

        print(f"turnlog {version('turnlog')}")
        return 0
    if name not in ("-h", "--help", "help"):
        raise Unreadable(_no_such_command(name))
    if words[1:]:
        return _run([*words[1:], "--help"])
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.print_help(sys.stdout if words else sys.stderr)
    return 0 if words else 2


def _no_such_command(name: str) -> str:
    from difflib import get_close_matches

    if name.startswith("-"):
        return "The command comes first, then its flags. `turnlog --help` lists the commands."
    near = get_close_matches(name, COMMANDS, 1)
    hint = f"Did you mean `{near[0]}`?" if near else "`turnlog --help` lists them."
    return f"There is no command {name[:40]!r}. {hint}"


def _report(error: Exception) -> int:
    from turnlog_cli.terminal import warn

    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TurnlogError):
        warn(f"turnlog: {error}")
        unknown_game = isinstance(error, Refusal) and error.code == "unknown_game"
        return 2 if unknown_game or isinstance(error, Unreadable) else 1
    _drop_output()
    if isinstance(error, OSError) and error.strerror:
        warn(f"turnlog: {error.strerror}{f': {error.filename}' if error.filename else ''}.")
        return 2 if error.filename else 1
    # Not its text, which could quote a password or a hidden card.
    warn(f"turnlog: failed on an unexpected {type(error).__name__}. TURNLOG_DEBUG=1 shows where.")
    return 1


def _drop_output() -> None:
    """Python flushes again as it exits, and would complain of an output that takes no more."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
