"""A match as a page shows it: each version's sentences and scores, and one version's scene."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from turnlog import Game, Log, Replay, Step, plain
from turnlog.drawing import seat_colours, svg_of
from turnlog.match import renamed, sentences, status_line
from turnlog.protocol import AnyView


class Beat(Struct):
    """One version in words, and the scores after it."""

    version: int
    at: int
    player: str | None
    sentences: list[str]
    scores: list[int]


class Story(Struct):
    """`colours` are those of the seats in the pictures. `hands` is true once anyone may see any
    player's hand."""

    title: str
    players: list[str]
    colours: list[str]
    hands: bool
    beats: list[Beat]


class Pick(Struct):
    """One click on the way to a move. A picture marks it with `data-pick="<key>"`."""

    prompt: str
    key: str
    label: str


class Choice(Struct):
    command: Any
    steps: list[Pick]


class Scene(Struct):
    """A view with its picture, its status in words, and the viewer's moves as clicks."""

    view: AnyView
    status: str
    svg: str
    moves: list[Choice]
    now: int = 0
    """The gateway's time in milliseconds, to run the clocks by."""


def story_of(game: Game, log: Log, replay: Replay, after: int = 0) -> Story:
    beats = list(_beats(game, log, replay, after))
    players = replay.view().players
    colours = [seat_colours(seat)[0] for seat in range(len(players))]
    hands = replay.shows_hands and any(replay.view(None, each).hand is not None for each in players)
    return Story(game.title, players, colours, hands, beats)


def _beats(game: Game, log: Log, replay: Replay, after: int) -> Iterator[Beat]:
    for version in range(after + 1, len(replay) + 1):
        view, record = replay.view(version), log.record(version)
        said = sentences(game, record.events, view.players, _apart)
        if record.player is None and (reason := record.command.get("reason")):
            said.append(f"Reason: {_apart(plain(reason))}")
        yield Beat(version, record.at, record.player, said, view.scores)


def scene_of(game: Game, view: AnyView, legal: Sequence[dict[str, Any]] = ()) -> Scene:
    typed = game.typed(view)
    moves = [
        Choice(command, [Pick(*step) for step in _steps(game, move, typed, number)])
        for number, (command, move) in enumerate(zip(legal, game.typed_moves(legal), strict=True))
    ]
    return Scene(view, status_line(renamed(view, _apart)), svg_of(game, typed), moves)


def notation_of(game: Game, view: AnyView, legal: Sequence[dict[str, Any]]) -> list[str]:
    typed = game.typed(view)
    return [game.notate(move, typed) for move in game.typed_moves(legal)]


def _apart(name: str) -> str:
    """Keeps a right-to-left name from reordering the sentence around it."""
    return name if name.isascii() else f"\u2068{plain(name)}\u2069"


def _steps(game: Game, move: Any, view: AnyView, number: int) -> Sequence[Step]:
    if game.steps is None:
        return [Step("Which move?", f"move-{number}", game.notate(move, view))]
    return game.steps(move, view)
