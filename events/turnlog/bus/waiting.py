"""Finds whom matches wait for, for the services that call on players."""

from collections.abc import AsyncIterator, Iterable, Sequence

from turnlog.bus.client import Client
from turnlog.bus.lists import MAX_PAGE, Summary
from turnlog.protocol import Record, Status


async def open_matches(
    client: Client,
    games: Iterable[str],
    *,
    status: Sequence[Status] = ("lobby", "playing"),
    player: str | None = None,
    page_size: int = MAX_PAGE,
) -> AsyncIterator[Summary]:
    """Every match in `status`, by default those that have not ended, the newest first."""
    games, after = list(games), None
    while True:
        page = await client.matches(
            games, status=status, player=player, limit=page_size, after=after
        )
        for match in page.matches:
            yield match
        if (after := page.next) is None:
            return


def reserved_in(record: Record) -> list[str]:
    """Who must check in, if this is the record that created a match."""
    created = record.event("match_created") or {}
    return list(created.get("players", ())) if created.get("check_in") else []
