"""What history answers with. Times are in milliseconds since 1970. A player who has no display
name is named by their id. Pass a page's `next` as `after` for the following one."""

from typing import Any, Literal

from msgspec import Struct

Unrated = Literal["aborted", "imported", "fixed_deal", "bot", "label", "alone", "set_aside"]


class Result(Struct, kw_only=True):
    """How a match ended. `names`, `scores` and `ranks` follow `players`; an aborted match has no
    ranks. `version` and `head` are those of its last record."""

    game: str
    match_id: str
    players: list[str]
    names: list[str]
    scores: list[int]
    ranks: list[int]
    winners: list[str]
    reason: str
    ended_at: int
    options: dict[str, Any] | None
    """Null if the log was archived before history saw it."""
    labels: dict[str, str]
    tournament: str | None
    rated: bool
    unrated: Unrated | None
    """Why it is not rated."""
    set_aside: bool = False
    """A tournament's ruling took its place, or called it off."""
    version: int
    head: str


class ResultPage(Struct):
    results: list[Result]
    next: str | None


class Arrival(Struct):
    id: str
    result: Result


class RatedPlayer(Struct):
    """`rating` is `mu` less three `sigma`. `played` counts rated matches."""

    rank: int
    player: str
    name: str
    rating: float
    mu: float
    sigma: float
    played: int
    provisional: bool


class Leaderboard(Struct):
    players: list[RatedPlayer]
    next: str | None


class GameRecord(Struct):
    """Counts finished matches, rated or not, but none that was set aside."""

    played: int
    won: int
    drawn: int
    lost: int
    rating: float | None
    """Null before the first rated match."""
    provisional: bool


class PlayerRecord(Struct):
    player: str
    name: str
    games: dict[str, GameRecord]


class RatingPoint(Struct):
    """A player's rating after a match, and what that match added to it."""

    match_id: str
    ended_at: int
    rating: float
    change: float
    mu: float
    sigma: float
    played: int
    provisional: bool


class RatingPage(Struct):
    ratings: list[RatingPoint]
    next: str | None
