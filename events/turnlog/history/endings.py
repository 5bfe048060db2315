"""What history takes from an ended log: its result, whether that is rated, and a copy."""

import re
import zlib
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from turnlog.history.answers import Result, Unrated
from turnlog.log import Log, digest, read_line
from turnlog.match import TOURNAMENT_PREFIX
from turnlog.protocol import JSON_ERRORS, MatchCreated, MatchEnded, Unreadable
from turnlog.rules import is_bot

_TABLE = re.compile(rf"{re.escape(TOURNAMENT_PREFIX)}(.+)\.\d+\.\d+\.\d+").fullmatch

_read_result = msgspec.json.Decoder(Result).decode


class Copy(NamedTuple):
    """An ended log, compressed."""

    game: str
    match_id: str
    head: str
    log: bytes

    @classmethod
    def of(cls, log: Log) -> "Copy":
        return cls(log.game, log.match_id, digest(log.records[-1]), zlib.compress(log.dump(), 3))

    def opened(self) -> Log:
        try:
            return Log.from_lines(zlib.decompress(self.log).splitlines())
        except zlib.error:
            raise Unreadable(f"History's copy of {self.game}/{self.match_id} is damaged.") from None


def is_intact(log: Log, head: str) -> bool:
    """Whether these are all the records that lead to this head, unchanged."""
    hashes = [None, *map(digest, log.records)]
    try:
        return [*(read_line(record).prev for record in log.records), head] == hashes
    except Unreadable:
        return False


def result_of(last: bytes, first: bytes | None) -> Result:
    """From a log's last record, and its first if that can be had. Raises `Unreadable`."""
    record = Log([last]).record(1)
    try:
        end = msgspec.convert(record.event("match_ended"), MatchEnded)
        created = None
        if first:
            created = msgspec.convert(Log([first]).record(1).event("match_created"), MatchCreated)
    except JSON_ERRORS as error:
        raise Unreadable(f"This is no ended match: {error}.") from None
    if len(end.ranks) not in (0, len(set(end.players))):
        raise Unreadable("Its ranks do not fit its players.")
    table, unrated = _TABLE(record.match_id), _why_unrated(end, created)
    return Result(
        game=record.game,
        match_id=record.match_id,
        players=end.players,
        names=[],
        scores=end.scores,
        ranks=end.ranks,
        winners=end.winners,
        reason=end.reason,
        ended_at=record.at,
        options=created.options if created else None,
        labels=end.labels,
        tournament=table[1] if table else None,
        rated=unrated is None,
        unrated=unrated,
        version=record.version,
        head=digest(last),
    )


def _why_unrated(end: MatchEnded, created: MatchCreated | None) -> Unrated | None:
    reasons: dict[Unrated, bool] = {
        "aborted": not end.ranks,
        "imported": bool(created and created.imported_from),
        "fixed_deal": end.deal is not None,
        "bot": any(map(is_bot, end.players)),
        "label": end.labels.get("rated") == "no",
        "alone": len(end.players) < 2,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def as_ruled(result: Result, set_aside: bool) -> Result:
    """An aborted match has no result to set aside."""
    if not (set_aside and result.ranks):
        return result
    return replace(result, set_aside=True, rated=False, unrated=result.unrated or "set_aside")


def stored_result(stored: bytes, set_aside: bool) -> Result:
    return as_ruled(_read_result(stored), set_aside)
