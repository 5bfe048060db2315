"""How a tournament is played. docs/organisers.md explains each choice."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from turnlog.protocol import Seconds, TimeControl

MAX_ID = 48
"""Leaves room for the rest of a match's id."""
MAX_ENTRANTS = 1024
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

TieBreak = Literal[
    "buchholz",
    "buchholz_cut",
    "sonneborn_berger",
    "head_to_head",
    "wins",
    "score_difference",
    "score",
    "games_won",
    "game_difference",
]
Format = Literal[
    "swiss", "round_robin", "double_round_robin", "knockout", "double_elimination", "league"
]
DrawnSeries = Literal["draw", "score", "extra_game"]
Unfinished = Literal["draw", "forfeit"]
BestOf = Annotated[int, Meta(ge=1, le=15)]
Award = Annotated[int, Meta(ge=0, le=100)]


class Points(Struct, frozen=True, forbid_unknown_fields=True):
    """Whole numbers, so by default half a win is 1. At a larger table each opponent counts."""

    win: Award = 2
    draw: Award = 1
    loss: Award = 0
    bye: Award = 2
    forfeit_win: Award = 2
    forfeit_loss: Award = 0
    missed: Award = 0
    """For each round before a late entry, or between a withdrawal and a return."""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    game: str
    title: str = ""
    format: Format = "swiss"
    rounds: Annotated[int, Meta(ge=1, le=30)] | None = None
    """Swiss rounds. Null: as many as halve the starting field down to one."""
    cut: Annotated[int, Meta(ge=2, le=MAX_ENTRANTS)] | None = None
    """So many go on to a knockout."""
    table_size: Annotated[int, Meta(ge=2, le=8)] = 2
    options: dict[str, Any] = {}
    """The game's own."""
    clock: TimeControl | None = TimeControl(seconds=900)
    check_in: Seconds | None = 600
    """Null: matches start at once, and no player adds entropy to the deal."""
    points: Points = Points()
    tie_breaks: tuple[TieBreak, ...] | None = None
    """Null: the format's usual ones, which the view then lists."""
    seeding: Literal["lot", "entry"] = "lot"
    pairing: Literal["balanced", "neighbours"] = "balanced"
    """`balanced` also avoids Swiss pairs in which both are owed, or both owe, a start."""
    bracket: Literal["seeded", "halves"] = "seeded"
    """Of eight, `seeded` opens with 1-8 and 2-7, and `halves` with 1-5 and 2-6."""
    third_place: bool = False
    knockout_tie: Literal["starter_loses", "better_seed"] = "starter_loses"
    open: bool = True
    """Whether players may `sign_up` themselves."""
    auto_rounds: bool = True
    """False: each round after the first waits for `next_round`."""
    auto_close: bool = False
    """True: it closes with its last result, which leaves no time for a ruling on that."""
    in_person: bool = False
    """True: no matches are created, and the arbiter enters each result."""
    best_of: BestOf | UnsetType = UNSET
    """A table of two is a series of up to so many games. Absent means 1."""
    best_of_knockout: BestOf | UnsetType = UNSET
    """Absent means `best_of`."""
    best_of_final: BestOf | UnsetType = UNSET
    """Absent means `best_of_knockout`."""
    drawn_series: DrawnSeries | UnsetType = UNSET
    """For a series that is level after its last game. Absent means `draw`."""
    groups: Annotated[int, Meta(ge=2, le=MAX_ENTRANTS // 2)] | UnsetType = UNSET
    """Round robins in so many seeded groups, from which `cut` players in all go on."""
    ends: Annotated[int, Meta(ge=1, lt=253_402_300_800_000)] | UnsetType = UNSET
    """A league's end, in milliseconds since 1970."""
    unfinished: Unfinished | UnsetType = UNSET
    """For a league's table that has no result at the end, though nobody failed to check in.
    Absent means `draw`."""
    signed: bool | UnsetType = UNSET
    """True: each entrant but a built-in bot has a key, which must sign their commands, here and
    in every match."""


PRESETS = {
    "world_championship": Settings(
        game="carcassonne",
        rounds=5,
        cut=8,
        clock=TimeControl(seconds=900),
        tie_breaks=("buchholz_cut", "score_difference"),
        pairing="neighbours",
        bracket="halves",
        third_place=True,
    )
}


def format_in_words(settings: Settings) -> str:
    """Such as "round robin, 4 groups, top 8, best of 3"."""
    facts = [
        settings.format.replace("_", " "),
        settings.ends
        and f"until {_EPOCH + timedelta(milliseconds=settings.ends):%Y-%m-%d %H:%M} UTC",
        settings.groups and f"{settings.groups} groups",
        settings.cut and f"top {settings.cut}",
        settings.best_of and f"best of {settings.best_of}",
        settings.best_of_knockout and f"knockout best of {settings.best_of_knockout}",
        settings.best_of_final and f"final best of {settings.best_of_final}",
        settings.signed and "signed",
    ]
    return ", ".join(str(fact) for fact in facts if fact)
