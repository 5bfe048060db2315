"""Records and ratings as text."""

from collections.abc import Mapping

from turnlog.history import GameRecord, Leaderboard, RatingPoint
from turnlog_chat.domain.names import Names

_PROVISIONAL = "? marks a rating that rests on few matches."


def record(heading: str, games: Mapping[str, GameRecord]) -> str:
    """`games` are by title."""
    lines = [heading]
    for title, each in games.items():
        line = f"{title}: {each.won} won, {each.drawn} drawn, {each.lost} lost"
        if each.rating is not None:
            line += f" · rating {_rating(each.rating, each.provisional)}"
        lines.append(line)
    unsure = any(each.provisional and each.rating is not None for each in games.values())
    return "\n".join(lines + [_PROVISIONAL] * unsure)


def leaders(boards: Mapping[str, Leaderboard], names: Names) -> str:
    """`boards` are by title."""
    lines, unsure = [], False
    for title, board in boards.items():
        lines.append(f"{title}:")
        for each in board.players:
            rating = _rating(each.rating, each.provisional)
            lines.append(f"{each.rank}. {names(each.player)} {rating} ({each.played} played)")
            unsure |= each.provisional
    return "\n".join(lines + [_PROVISIONAL] * unsure)


def changes(points: Mapping[str, RatingPoint], names: Names) -> str:
    return "Ratings: " + ", ".join(
        f"{names(player)} {_rating(each.rating, each.provisional)} ({each.change:+z.1f})"
        for player, each in points.items()
    )


def _rating(rating: float, provisional: bool) -> str:
    return f"{rating:z.1f}" + "?" * provisional
