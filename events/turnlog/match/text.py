"""A match in words: sentences for events and a text board, for any game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from turnlog import protocol
from turnlog.log import type_of
from turnlog.match.durations import duration, format_clock
from turnlog.rules import Game

Show = Callable[[str], str]
"""Turns a player's id into the name that people see."""

_RETIRED = {"resigned": "resigns", "timeout": "runs out of time", "forfeit": "forfeits"}


def sentences(
    game: Game,
    events: Iterable[protocol.Event | dict[str, Any]],
    players: Sequence[str],
    show: Show = str,
) -> list[str]:
    """Events in words. They may be typed, or as they come in a reply or a record."""
    types = {type_of(kind): kind for kind in (*protocol.MATCH_EVENTS, *game.events)}
    names = [show(player) for player in players]
    said = []
    for event in events:
        if isinstance(event, dict):
            if (kind := types.get(event.get("type", ""))) is None:
                continue
            event = msgspec.convert(event, kind)
        said.append(_sentence(game, event, names, show))
    return [sentence for sentence in said if sentence]


def _sentence(game: Game, event: protocol.Event, names: Sequence[str], show: Show) -> str:
    match event:
        case protocol.MatchCreated():
            clock = f" The clock is {format_clock(event.clock)}." if event.clock else ""
            return f"A match of {game.title} for {event.seats} players is created.{clock}"
        case protocol.PlayerJoined(player):
            return f"{show(player)} joins."
        case protocol.PlayerLeft(player):
            return f"{show(player)} leaves."
        case protocol.MatchStarted(players):
            return f"The match starts: {listed(map(show, players))}."
        case protocol.PlayerRetired(_, player, reason):
            return f"{show(player)} {_RETIRED.get(reason, 'is out')}."
        case protocol.MatchEnded():
            return outcome(event, event.absent, show)
        case protocol.ClockPressed():
            return ""
        case protocol.ClockPaused():
            return "The clocks are paused."
        case protocol.ClockResumed():
            return "The clocks run again."
        case protocol.TimeAdded(seat, ms):
            return f"{names[seat]} is given {duration(ms)} more."
        case protocol.TimeCredited(seat, ms):
            who = "The check-in" if seat is None else names[seat]
            return f"{who} gets back {duration(ms)} lost to an outage."
    return game.sentence(event, names)


def outcome(
    end: protocol.MatchEnded | protocol.AnyView, absent: Sequence[str] = (), show: Show = str
) -> str:
    if end.reason == "no_show":
        return f"The match is called off: {listed(map(show, absent))} did not check in."
    if end.reason == "declined":
        return f"The match is called off: {listed(map(show, absent))} declined."
    if end.reason == "expired":
        return "The match is called off: its seats were not filled in time."
    if not end.winners:
        return "The match is called off."
    scores = ", ".join(f"{show(p)} {n}" for p, n in zip(end.players, end.scores, strict=True))
    verb = "wins" if len(end.winners) == 1 else "tie for first"
    how = {"resigned": " by resignation", "timeout": " on time", "forfeit": " by forfeit"}
    return f"{listed(map(show, end.winners))} {verb}{how.get(end.reason or '', '')} ({scores})."


def renamed(view: protocol.AnyView, show: Show) -> protocol.AnyView:
    """The view with players under the names that people see."""
    return msgspec.structs.replace(
        view,
        players=[show(player) for player in view.players],
        to_move=view.to_move and show(view.to_move),
        winners=[show(player) for player in view.winners],
        awaiting=[show(player) for player in view.awaiting],
        retired=[show(player) for player in view.retired],
    )


def named(view: protocol.AnyView, names: Mapping[str, str]) -> protocol.AnyView:
    """`renamed`, for display names by id. Anyone else keeps their id."""
    return renamed(view, lambda player: names.get(player, player))


def status_line(view: protocol.AnyView) -> str:
    """Whose turn it is, what the lobby waits for, or how the match ended."""
    if view.status == "playing":
        return "Paused." if view.clock and view.clock.paused else f"{view.to_move} to move."
    if view.status != "lobby":
        return outcome(view, view.awaiting)
    free = view.seats - len(view.players)
    wanted = [f"{listed(view.awaiting)} to check in"] if view.awaiting else []
    if free:
        wanted.append(counted(free, "more player"))
    return f"Waiting for {' and for '.join(wanted)}."


def board(game: Game, view: protocol.AnyView) -> str:
    """The text board for a view, typed or as it comes from the bus."""
    if view.table is None:
        lines = [f"{game.title}: {listed(view.players) or 'no players yet'}"]
    else:
        lines = [game.board(game.typed(view)).rstrip("\n")]
    if view.clock:
        times = zip(view.players, view.clock.remaining_ms, strict=True)
        lines.append("Clocks: " + ", ".join(f"{name} {duration(ms)}" for name, ms in times))
    return "\n".join([*lines, status_line(view)])


def listed(items: Iterable[str], word: str = "and") -> str:
    """Such as "a, b and c"."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 tile" or "2 tiles". Give `many` where adding an s will not do."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
