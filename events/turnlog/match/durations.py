"""Durations and clocks as people type and read them: `1h30m`, `10m+5s`, `2d/move`."""

import re
from decimal import Decimal

from msgspec import UNSET

from turnlog.match.clock import check_time_control
from turnlog.protocol import MAX_SECONDS, Malformed, TimeControl

_SECONDS = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
_UNIT = r"w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?"
_NUMBER = r"\d{1,12}(?:\.\d{1,20})?"
_PART = re.compile(rf"({_NUMBER}) ?({_UNIT}) ?")
_CLOCK = re.compile(r"([^+/]+)(?:/ ?(move)|\+([^+/]+)(?:/ ?max([^+/]+))?)?")
_FORMS = "15m, 10m+5s, 3d+1d/max7d, 2d/move or none"
_LONGEST_TEXT = 100


def parse_duration(text: str, bare: str = "") -> int:
    """In milliseconds. `bare` is the unit of a number that has none; without it, one is needed."""
    typed = text.strip().lower()
    if re.fullmatch(_NUMBER, typed):
        typed += "s" if typed == "0" else bare
    if not typed or len(typed) > _LONGEST_TEXT or _PART.sub("", typed):
        raise Malformed(f"{text[:40]!r} is not a duration, such as 90s, 15m, 1h30m, 2d or 1w.")
    parts = _PART.findall(typed)
    return int(1000 * sum(Decimal(number) * _SECONDS[unit[0]] for number, unit in parts))


def parse_seconds(text: str, bare: str = "s", least: int = 1) -> int:
    """A duration that a command may hold: whole seconds, up to a year."""
    seconds, rest = divmod(parse_duration(text, bare), 1000)
    if rest or not least <= seconds <= MAX_SECONDS:
        span = f"from {format_seconds(least)} to {format_seconds(MAX_SECONDS)}"
        raise Malformed(f"{text[:40]!r} is not a whole number of seconds {span}.")
    return seconds


def parse_clock(text: str, bare: str = "s") -> TimeControl | None:
    """None for `none`. `bare` is for the budget and its cap: the other parts are in seconds."""
    typed = text.strip().lower()
    if typed == "none":
        return None
    if not (parts := _CLOCK.fullmatch(typed)):
        raise Malformed(f"{text[:40]!r} is not a clock, such as {_FORMS}.")
    time, each_move, increment, cap = parts.groups()
    if each_move:
        return TimeControl(move_seconds=parse_seconds(time))
    control = TimeControl(
        parse_seconds(time, bare),
        parse_seconds(increment or "0", least=0),
        max_seconds=parse_seconds(cap, bare) if cap else UNSET,
    )
    check_time_control(control)
    return control


def format_seconds(seconds: int) -> str:
    """Such as `1h30m`, which `parse_seconds` reads."""
    parts = []
    for unit in "dhms":
        count, seconds = divmod(seconds, _SECONDS[unit])
        parts += [f"{count}{unit}"] if count else []
    return "".join(parts) or "0s"


def format_clock(control: TimeControl | None) -> str:
    """What `parse_clock` reads."""
    if control is None:
        return "none"
    if control.move_seconds:
        return f"{format_seconds(control.move_seconds)}/move"
    increment = f"+{format_seconds(control.increment)}" if control.increment else ""
    cap = f"/max{format_seconds(control.max_seconds)}" if control.max_seconds else ""
    return format_seconds(control.seconds or 0) + increment + cap


def duration(ms: int) -> str:
    """As on a clock's face, such as `14:05`. From a day on, to the minute: `1d23h59m`."""
    minutes, seconds = divmod(ms // 1000, 60)
    if minutes >= 24 * 60:
        return format_seconds(60 * minutes)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
