"""A match as a page shows it: each version's sentences and scores, and one version's scene."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from turnlog import Game, Log, Replay, Step, plain
from turnlog.drawing import seat_colours, svg_of
from turnlog.match import named, renamed, sentences, status_line
from turnlog.protocol import AnyView

Names = Mapping[str, str]
"""Display names by player id. Anyone else is shown by their id."""
_NO_NAMES: Names = {}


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
    names: dict[str, str] | UnsetType = UNSET
    """Of the players who have a display name. The sentences use them."""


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
    names: dict[str, str] | UnsetType = UNSET
    """Of the players who have a display name. `view` has ids."""
    head: str | UnsetType = UNSET
    """For a player in a match that goes on: the hash of the latest record, which they sign."""


def story_of(
    game: Game, log: Log, replay: Replay, after: int = 0, names: Names = _NO_NAMES
) -> Story:
    beats = list(_beats(game, log, replay, after, names))
    players = replay.view().players
    colours = [seat_colours(seat)[0] for seat in range(len(players))]
    hands = replay.shows_hands and any(replay.view(None, each).hand is not None for each in players)
    return Story(game.title, players, colours, hands, beats, dict(names) or UNSET)


def _beats(game: Game, log: Log, replay: Replay, after: int, names: Names) -> Iterator[Beat]:
    for version in range(after + 1, len(replay) + 1):
        view, record = replay.view(version), log.record(version)
        said = sentences(game, record.events, view.players, _shown(names))
        if record.player is None and (reason := record.command.get("reason")):
            said.append(f"Reason: {_apart(plain(reason))}")
        yield Beat(version, record.at, record.player, said, view.scores)


def scene_of(
    game: Game, view: AnyView, legal: Sequence[dict[str, Any]] = (), names: Names = _NO_NAMES
) -> Scene:
    typed = game.typed(view)
    moves = [
        Choice(command, [Pick(*step) for step in _steps(game, move, typed, number)])
        for number, (command, move) in enumerate(zip(legal, game.typed_moves(legal), strict=True))
    ]
    status, svg = status_line(renamed(view, _shown(names))), svg_of(game, named(typed, names))
    return Scene(view, status, svg, moves, names=dict(names) or UNSET)


def notation_of(game: Game, view: AnyView, legal: Sequence[dict[str, Any]]) -> list[str]:
    typed = game.typed(view)
    return [game.notate(move, typed) for move in game.typed_moves(legal)]


def _shown(names: Names) -> Callable[[str], str]:
    return lambda player: _apart(names.get(player, player))


def _apart(name: str) -> str:
    """Keeps a right-to-left name from reordering the sentence around it."""
    return name if name.isascii() else f"\u2068{plain(name)}\u2069"


def _steps(game: Game, move: Any, view: AnyView, number: int) -> Sequence[Step]:
    if game.steps is None:
        return [Step("Which move?", f"move-{number}", game.notate(move, view))]
    return game.steps(move, view)
