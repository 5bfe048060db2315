"""Reports our own faults without giving anything away."""

import logging
import traceback

from turnlog.protocol.errors import Refusal

logger = logging.getLogger("turnlog.bugs")


def log_bug(where: str, error: BaseException) -> None:
    """Logs where an exception arose, but not its text, which could name a hidden card."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s: %s raised\n%s", where, type(error).__name__, stack)


def internal(where: str, error: BaseException) -> Refusal:
    """Logs a bug, and gives the refusal for the command that met it."""
    log_bug(where, error)
    return Refusal("internal", "The referee failed on this command; nothing was changed.")
