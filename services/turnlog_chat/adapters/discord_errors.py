"""What each of Discord's errors means for the bot. No URL is quoted: it may hold a token."""

from collections.abc import Iterator
from contextlib import contextmanager

import hikari

from turnlog import TurnlogError, Unavailable, Unreadable
from turnlog_chat import Busy, Rejected, Unreachable
from turnlog_chat.domain.names import one_line

_BAD_TOKEN = "Discord does not accept the bot token. Reset it on the application's Bot page."

_CLOSED = {
    10003,  # unknown channel
    10004,  # unknown guild
    10013,  # unknown user
    40007,  # banned from the server
    40058,  # a forum, which takes only posts
    50001,  # missing access
    50007,  # takes no direct messages
    50008,  # not a text channel
    50033,  # invalid recipient
    50083,  # archived thread
    50278,  # shares no server with the bot
    160005,  # locked thread
}
_PASSING = {
    20016,  # slow mode
    20028,  # the channel's rate of writing
    20029,  # the server's
    40003,  # opening direct messages too fast
    40004,  # sending is disabled for now
    40006,  # a feature is disabled for now
    40062,  # a service's rate limit
    40333,  # Cloudflare
    130000,  # overloaded
}
_EXPIRED = {
    10008,  # the response was dismissed
    10015,  # unknown webhook
    10062,  # unknown interaction
    40094,  # too many follow-ups
    50027,  # invalid webhook token
}
_PASSING_STATUSES = 401, 408, 429


class Expired(Unreachable):
    """The interaction takes no more answers."""


@contextmanager
def sending() -> Iterator[None]:
    try:
        yield
    except hikari.HikariError as error:
        raise _treatment(error) from None


@contextmanager
def connected() -> Iterator[None]:
    """hikari reconnects by itself after any close code that allows it."""
    try:
        yield
    except hikari.GatewayServerClosedConnectionError as error:
        if error.code == hikari.ShardCloseCode.AUTHENTICATION_FAILED:
            raise Unreadable(_BAD_TOKEN) from None
        reason = f"{error.code} {one_line(error.reason, 100)}"
        raise Unavailable(f"Discord has closed the connection for good ({reason}).") from None
    except hikari.UnauthorizedError:
        raise Unreadable(_BAD_TOKEN) from None
    except hikari.HikariError as error:
        raise Unavailable(f"Cannot reach Discord ({cause(error)}).") from None


def cause(error: hikari.HikariError) -> str:
    if not isinstance(error, hikari.HTTPResponseError):
        return type(error).__name__
    said = f", code {error.code}: {one_line(error.message, 200)}" if error.code else ""
    return f"HTTP {int(error.status)}{said}"


def _treatment(error: hikari.HikariError) -> TurnlogError:
    said = f"Discord: {cause(error)}"
    if isinstance(error, hikari.RateLimitTooLongError):
        return Busy(said, error.retry_after)
    if not isinstance(error, hikari.ClientHTTPResponseError) or error.code in _PASSING:
        return Busy(said)
    if error.code in _EXPIRED:
        return Expired(said)
    if error.code in _CLOSED:
        return Unreachable(said)
    # Missing permissions (50013) is among the rest: it may be only the right to attach files.
    return Busy(said) if error.status in _PASSING_STATUSES else Rejected(said)
