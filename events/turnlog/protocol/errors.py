"""What can go wrong, in forms fit to show a person."""

from typing import Any


class TurnlogError(Exception):
    """The base of every error that turnlog raises on purpose. Its text names the cause."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would call `__init__` with the text alone, and subclasses take more.
        return _bare, (type(self), self.args), vars(self)


def _bare(kind: type[TurnlogError], args: tuple[Any, ...]) -> TurnlogError:
    return kind.__new__(kind, *args)


class Refusal(TurnlogError):
    """A command that changes nothing. The message is shown to players, so it holds no secret."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class IllegalMove(Refusal):
    """A well-formed move that the rules forbid here.

    Rules know seats, not names: with `seat`, that player's name replaces `{player}` in the message.
    """

    def __init__(self, message: str, *, seat: int | None = None) -> None:
        super().__init__("illegal_move", message)
        self.seat = seat


class Malformed(Refusal):
    """A command, option, deal or typed move that cannot be understood."""

    def __init__(self, message: str) -> None:
        super().__init__("malformed", message)


class Ambiguous(Refusal):
    """Typed text that could mean more than one move."""

    def __init__(self, message: str) -> None:
        super().__init__("ambiguous", message)


class BadSignature(Refusal):
    """A command that lacks the signature it needs, or has a wrong one."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_signature", message)


class Unreadable(TurnlogError):
    """A file, key or stored log that cannot be read."""


class Unavailable(TurnlogError):
    """The bus could not take or serve a request just now."""


class NoReply(Unavailable):
    """No reply came in time, so the outcome is unknown. Sending the same id again is safe."""
