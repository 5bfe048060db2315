"""What each of Telegram's errors means for the bot. No URL is quoted: it holds the token."""

from aiogram import exceptions

from turnlog import TurnlogError
from turnlog_chat import Busy, Rejected, Unreachable
from turnlog_chat.domain.names import one_line

BAD_TOKEN = "Telegram does not accept the bot token. Copy it again from @BotFather."
TOKEN_ERRORS = exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound

# The Bot API server turns a 403 whose text is a bare code into a 400.
_CLOSED = (
    "channel_private",
    "chat not found",
    "chat_admin_required",
    "chat_forbidden",
    "chat_restricted",
    "chat_send_plain_forbidden",
    "chat_write_forbidden",
    "deactivated",
    "need administrator rights",
    "no rights to send a message",
    "peer_id_invalid",
    "rights to send text",
    "thread not found",
    "topic_closed",
    "topic_deleted",
    "user not found",
    "user_banned_in_channel",
    "user_is_bot",
)
_PASSING = "flood", "slowmode_wait", "too many requests"


def cause(error: exceptions.AiogramError) -> str:
    if isinstance(error, exceptions.TelegramConflictError):
        return "The token has a webhook, or another bot uses it."
    if isinstance(error, exceptions.TelegramBadRequest | exceptions.TelegramForbiddenError):
        return one_line(error.message or "", 200)
    return type(error).__name__


def treatment(error: exceptions.AiogramError) -> TurnlogError:
    said = f"Telegram: {cause(error)}"
    if isinstance(error, exceptions.TelegramForbiddenError):
        return Unreachable(said)
    if isinstance(error, exceptions.TelegramEntityTooLarge):
        return Rejected(said)
    if not isinstance(error, exceptions.TelegramBadRequest) or _has(said, _PASSING):
        return Busy(said)
    return Unreachable(said) if _has(said, _CLOSED) else Rejected(said)


def _has(text: str, causes: tuple[str, ...]) -> bool:
    return any(each in text.lower() for each in causes)
