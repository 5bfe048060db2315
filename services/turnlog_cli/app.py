"""Finds the command, runs it, and turns errors into a message and an exit code."""

import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from pkgutil import resolve_name

from turnlog_cli.parsers import COMMANDS, overview, parse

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
    name = words[0] if words else "--help"
    if name in COMMANDS:
        args = parse(name, words[1:])
        return int(resolve_name(f"turnlog_cli.commands.{args.run}")(args) or 0)
    if name == "--version":
        from importlib.metadata import version

        print(f"turnlog {version('turnlog')}")
        return 0
    if name not in ("-h", "--help", "help"):
        print(f"turnlog: {_no_such_command(name)}", file=sys.stderr)
        return 2
    if words[1:]:
        return _run([*words[1:], "--help"])
    overview().print_help(sys.stdout if words else sys.stderr)
    return 0 if words else 2


def _no_such_command(name: str) -> str:
    if name.startswith("-"):
        return "The command comes first, then its flags. `turnlog --help` lists the commands."
    near = get_close_matches(name, COMMANDS, 1)
    hint = f"Did you mean `{near[0]}`?" if near else "`turnlog --help` lists them."
    return f"There is no command {name[:40]!r}. {hint}"


def _report(error: Exception) -> int:
    # Here, since they take longer to load than all that `--help` needs.
    from turnlog.protocol import Refusal, TurnlogError, Unreadable
    from turnlog_cli.adapters.terminal import warn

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
