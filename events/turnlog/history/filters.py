"""Reads what a question is asked with: filters, times, limits and cursors."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from itertools import combinations
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from turnlog.bus import MAX_PAGE
from turnlog.history.answers import Result
from turnlog.protocol import (
    JSON_ERRORS,
    MAX_LABELS,
    SLUG,
    Malformed,
    check_labels,
    check_name,
    check_slug,
)

T = TypeVar("T")

Time = int | str | date
Labels = str | Iterable[str] | Mapping[str, str]

Whole = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Id = Annotated[str, msgspec.Meta(pattern=rf"^{SLUG}\Z")]
Player = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*\Z")]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]").search


class Filter(NamedTuple):
    game: str | None
    tags: list[str]
    since: int
    until: int


def tags_of(result: Result) -> Iterator[str]:
    yield from (_tag("player", player) for player in result.players)
    yield from (_tag("pair", *pair) for pair in combinations(sorted(result.players), 2))
    yield from (_tag("label", *label) for label in result.labels.items())
    if result.tournament:
        yield _tag("tournament", result.tournament)


def _tag(*parts: str) -> str:
    return "\n".join(parts)  # No name or label holds a line break.


def read_filter(
    game: str | None,
    player: str | None,
    opponent: str | None,
    tournament: str | None,
    label: Labels,
    since: Time | None,
    until: Time | None,
) -> Filter:
    tags = [_tag("label", *each) for each in _labels(label)]
    if game is not None:
        check_slug("game", game)
    if tournament is not None:
        check_slug("tournament", tournament)
        tags.append(_tag("tournament", tournament))
    if player is not None:
        check_players(player, opponent=opponent)
        tags.append(
            _tag("pair", *sorted((player, opponent))) if opponent else _tag("player", player)
        )
    elif opponent is not None:
        raise Malformed("`opponent` needs a `player`.")
    start = 0 if since is None else _milliseconds("since", since)
    end = 2**53 if until is None else _milliseconds("until", until, whole_day=True)
    if start > end:
        raise Malformed("`since` is later than `until`.")
    return Filter(game, tags, start, end)


def check_players(player: str, **others: str | None) -> None:
    for field, value in {"player": player, **others}.items():
        if value is not None:
            check_name(field, value)
            _check_encoding(field, value)
    for field, value in others.items():
        if value == player:
            raise Malformed(f"`{field}` is the player themselves.")


def _check_encoding(field: str, value: str) -> None:
    if _HALF_A_CHARACTER(value):
        raise Malformed(f"`{field}` is not valid UTF-8.")


def _labels(given: Labels) -> Iterator[tuple[str, str]]:
    if isinstance(given, Mapping):
        given = [f"{name}:{value}" for name, value in given.items()]
    texts = [given] if isinstance(given, str) else list(given)
    if len(texts) > MAX_LABELS:
        raise Malformed(f"There are {len(texts)} labels; the limit is {MAX_LABELS}.")
    for text in texts:
        name, colon, value = text.partition(":")
        if not colon:
            raise Malformed("`label` must be NAME:VALUE, such as season:2026.")
        check_labels({name: value})
        _check_encoding("label", value)
        yield name, value


def _milliseconds(field: str, time: Time, whole_day: bool = False) -> int:
    text = time.isoformat() if isinstance(time, date) else str(time)
    # Fewer digits are a year or a date without dashes, far likelier than a moment in 1970.
    is_number = re.fullmatch("[0-9]{1,15}" if isinstance(time, int) else "0|[0-9]{11,15}", text)
    if is_number:
        return int(text)
    try:
        if "-" not in text:
            raise ValueError
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise Malformed(
            f"`{field}` must be a date such as 2026-03-01, a time such as 2026-03-01T19:30Z, "
            "or milliseconds since 1970."
        ) from None
    elapsed = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
    if whole_day and _DAY(text):
        elapsed += timedelta(days=1)
    return max(0, elapsed // timedelta(milliseconds=1))


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_PAGE:
        raise Malformed(f"`limit` must be from 1 to {MAX_PAGE}.")


def write_cursor(*place: Any) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(place)).decode().rstrip("=")


def read_cursor(after: str | None, kind: type[T]) -> T | None:
    if after is None:
        return None
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(after + "=="), type=kind)
    except (ValueError, *JSON_ERRORS):
        raise Malformed("`after` must be the `next` of an earlier page.") from None
