"""Reports our own faults without giving anything away."""

import logging
import traceback

from turnlog.protocol.errors import Refusal, TurnlogError

logger = logging.getLogger("turnlog.bugs")


class Bug(TurnlogError):
    """Stands for another error, in words that are safe to log."""


def described(error: BaseException) -> str:
    """Where an exception arose, but not its text, which could name a hidden card."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    return str(error) if isinstance(error, Bug) else f"{type(error).__name__} raised\n{stack}"


def log_bug(where: str, error: BaseException) -> None:
    logger.error("%s: %s", where, described(error))


def internal(where: str, error: BaseException) -> Refusal:
    """Logs a bug, and gives the refusal for the command that met it."""
    log_bug(where, error)
    return Refusal("internal", "The referee failed on this command; nothing was changed.")
