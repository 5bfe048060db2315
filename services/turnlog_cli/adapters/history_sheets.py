"""History's answers as rows under a header: few for a terminal, or in `full` for a spreadsheet."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from itertools import zip_longest
from typing import Any

from turnlog import listed
from turnlog.history import PlayerRecord, RatedPlayer, RatingPoint, Result
from turnlog_cli.adapters.terminal import say, say_table, write

Rows = list[list[Any]]


def show(rows: Rows, as_csv: bool, nothing: str) -> None:
    if as_csv:
        from turnlog_tournaments.text.sheets import Sheet

        write("-", Sheet(rows[0], rows[1:]).csv())
    elif rows[1:]:
        say_table([[name.upper() for name in rows[0]], *([*map(str, row)] for row in rows[1:])])
    else:
        say(nothing)


def results(found: Iterable[Result], full: bool) -> Rows:
    """In full, a row for each seat, so that tables of any size share the columns."""
    if not full:
        return [["ended (UTC)", "match", "players", ""], *map(_line, found)]
    header = "ended_at game match_id player name score rank reason tournament rated set_aside"
    rows: Rows = [header.split()]
    for each in found:
        match = _time(each.ended_at), each.game, each.match_id
        facts = each.reason, each.tournament or "", _yes(each.rated), _yes(each.set_aside)
        seats = zip_longest(each.players, each.names, each.scores, each.ranks, fillvalue="")
        rows += [[*match, *seat, *facts] for seat in seats]
    return rows


def _line(result: Result) -> list[str]:
    names = dict(zip(result.players, result.names, strict=True))
    seats = zip_longest(result.names, result.scores if result.ranks else [], fillvalue="")
    notes = [f"won by {listed(names[each] for each in result.winners)}"] if result.winners else []
    if len(result.winners) == len(result.players) > 1:
        notes = ["drawn"]
    if result.reason != "completed":
        notes.append(result.reason)
    if result.ranks and not result.rated:
        notes.append("set aside by a ruling" if result.set_aside else "not rated")
    players = ", ".join(f"{name} {score}".rstrip() for name, score in seats)
    return [
        _time(result.ended_at)[:16],
        f"{result.game}/{result.match_id}",
        players,
        "; ".join(notes),
    ]


def leaderboards(boards: Mapping[str, list[RatedPlayer]], full: bool) -> Rows:
    entries = [(game, each) for game, board in boards.items() for each in board]
    if full:
        return [["game", "rank", "player", "name", *_SKILL]] + [
            [game, each.rank, each.player, each.name, *_skill(each)] for game, each in entries
        ]
    rows = [["game", "rank", "player", "rating", "played", ""]] + [
        [game, each.rank, each.name, f"{each.rating:6.2f}", each.played, _mark(each.provisional)]
        for game, each in entries
    ]
    return rows if len(boards) > 1 else [row[1:] for row in rows]


def record(found: PlayerRecord, full: bool) -> Rows:
    header = ["game", "played", "won", "drawn", "lost", "rating", "provisional" if full else ""]
    rows: Rows = [header]
    for game, each in found.games.items():
        rating: list[object] = ["", ""]
        if each.rating is not None and full:
            rating = [each.rating, _yes(each.provisional)]
        elif each.rating is not None:
            rating = [f"{each.rating:6.2f}", _mark(each.provisional)]
        rows.append([game, each.played, each.won, each.drawn, each.lost, *rating])
    return rows


def ratings(points: Iterable[RatingPoint], full: bool) -> Rows:
    if full:
        return [["ended_at", "match_id", "change", *_SKILL]] + [
            [_time(each.ended_at), each.match_id, each.change, *_skill(each)] for each in points
        ]
    return [["ended (UTC)", "match", "rating", "change", ""]] + [
        [
            _time(p.ended_at)[:16],
            p.match_id,
            f"{p.rating:6.2f}",
            f"{p.change:+.2f}",
            _mark(p.provisional),
        ]
        for p in points
    ]


_SKILL = ("rating", "mu", "sigma", "played", "provisional")


def _skill(each: RatedPlayer | RatingPoint) -> list[object]:
    return [each.rating, each.mu, each.sigma, each.played, _yes(each.provisional)]


def _time(milliseconds: int) -> str:
    """In UTC, in a form that spreadsheets take for a time."""
    try:
        return f"{datetime.fromtimestamp(milliseconds // 1000, UTC):%Y-%m-%d %H:%M:%S}"
    except (OverflowError, OSError, ValueError):
        return str(milliseconds)  # An imported log may claim any time.


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"


def _mark(provisional: bool) -> str:
    return "provisional" if provisional else ""
