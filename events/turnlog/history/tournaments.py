"""Ended tournaments, as lines of a list. Redis's lists lose them once they are archived."""

import msgspec
from msgspec import UNSET
from sqlalchemy import Connection, select, tuple_

from turnlog.bus import Page, Summary
from turnlog.history.endings import result_of
from turnlog.history.filters import Id, Whole, read_cursor, write_cursor
from turnlog.history.tables import past
from turnlog.log import Log
from turnlog.protocol import JSON_ERRORS, Unreadable
from turnlog.tournament_messages import StandingsSettled, TournamentCreated

_read_summary = msgspec.json.Decoder(Summary).decode


def summary_of(last: bytes, first: bytes | None) -> Summary:
    """Without the first record it has no title, and is dated by its end. Raises `Unreadable`."""
    end = result_of(last, first)
    opening, closing = Log([first or last]).record(1), Log([last]).record(1)
    try:
        created = msgspec.convert(opening.event("tournament_created"), TournamentCreated | None)
        settled = msgspec.convert(closing.event("standings_settled"), StandingsSettled | None)
    except JSON_ERRORS as error:
        raise Unreadable(f"This is no ended tournament: {error}.") from None
    entered = {each.player: each.name for each in settled.standings} if settled else {}
    return Summary(
        *(end.game, end.match_id, closing.status, end.version, end.players),
        to_move=None,
        scores=end.scores,
        winners=end.winners,
        labels=end.labels,
        created_at=opening.at,
        title=(created and created.settings.title) or UNSET,
        names={each: entered[each] for each in end.winners if entered.get(each, each) != each},
    )


def find_past(connection: Connection, limit: int, after: str | None) -> Page:
    place = past.c.created_at, past.c.tournament
    query = select(past.c.summary).order_by(*(each.desc() for each in place)).limit(limit + 1)
    if start := read_cursor(after, tuple[Whole, Id]):
        query = query.where(tuple_(*place) < start)
    found = list(map(_read_summary, connection.scalars(query)))
    if len(found) <= limit:
        return Page(found, None)
    last = found[limit - 1]
    return Page(found[:limit], write_cursor(last.created_at, last.match_id))
