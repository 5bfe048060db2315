"""A turn as a run of questions, each with the answers that lead to a legal move."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog import Action, Game, Step
from turnlog.protocol import AnyView
from turnlog_chat.domain.buttons import digest

Picks = tuple[Step, ...]


def mark(picks: Picks) -> str:
    """Stands for any number of picks in a button."""
    return digest(*(step.key for step in picks)) if picks else ""


class Question(NamedTuple):
    picks: Picks
    """Those made so far, with any that had only one answer."""
    answers: list[Step]
    back: Picks | None


class Turn:
    """The legal moves of one position. A game with no `steps` has one question: which move?"""

    def __init__(self, game: Game, view: AnyView, legal: Sequence[Action]) -> None:
        self._answers: dict[tuple[str, ...], dict[str, Step]] = {}
        self._moves: dict[tuple[str, ...], Action] = {}
        self._picks: dict[tuple[str, ...], Picks] = {(): ()}
        for move in legal:
            if game.steps:
                path = tuple(game.steps(move, view))
            else:
                notation = game.notate(move, view)
                path = (Step("Which move?", digest(notation), notation),)
            keys = _keys(path)
            self._moves[keys] = move
            for depth, step in enumerate(path):
                self._answers.setdefault(keys[:depth], {}).setdefault(step.key, step)
                self._picks.setdefault(keys[: depth + 1], path[: depth + 1])

    def marked(self, wanted: str) -> Picks | None:
        return next((picks for picks in self._picks.values() if mark(picks) == wanted), None)

    def move(self, picks: Picks) -> Action | None:
        return self._moves.get(_keys(picks))

    def question(self, picks: Picks) -> Question:
        """Skips a step with one answer, unless it is the last: only a press makes a move."""
        while True:
            answers = list(self._answers[_keys(picks)].values())
            if len(answers) > 1 or self.move((*picks, answers[0])) is not None:
                break
            picks = (*picks, answers[0])
        earlier = (picks[:depth] for depth in reversed(range(len(picks))))
        back = next((each for each in earlier if len(self._answers[_keys(each)]) > 1), None)
        return Question(picks, answers, back)


def _keys(picks: Picks) -> tuple[str, ...]:
    return tuple(step.key for step in picks)
