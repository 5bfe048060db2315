"""What a match is played with and when it is next due, in the words that `new` reads."""

from typing import Any

import msgspec

from turnlog import Game
from turnlog.bus import Summary
from turnlog.match import duration, format_clock
from turnlog.protocol import AnyView
from turnlog.runtime import now_ms
from turnlog_chat.domain.names import inert, one_line

_LONGEST_OPTIONS = 200


def terms(game: Game, match: Summary | AnyView) -> str:
    """Such as `rounds=1 · clock=10m+5s · 9:41 left to move`. Defaults go unsaid."""
    usual = {field.encode_name: field.default for field in msgspec.structs.fields(game.options)}
    options = " ".join(
        f"{name}={_typed(value)}"
        for name, value in (match.options or {}).items()
        if _typed(value) != _typed(usual.get(name))
    )
    parts = [inert(one_line(options, _LONGEST_OPTIONS))] if options else []
    if match.time_control:
        parts.append(f"clock={format_clock(match.time_control)}")
    if match.deadline:
        left = duration(max(0, match.deadline - now_ms()))
        parts.append(f"{left} left to {'join' if match.status == 'lobby' else 'move'}")
    elif isinstance(match, Summary) and match.paused:
        parts.append("paused")
    return " · ".join(parts)


def _typed(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ",".join(map(_typed, value)) or "none"
    return str(value)
