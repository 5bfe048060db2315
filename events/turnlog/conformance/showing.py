"""At one position: the text board, the steps for buttons and the picture."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from turnlog.conformance.trial import Trial, doing, require, written
from turnlog.protocol import AnyView
from turnlog.rules import Dice, Step

_KEY = re.compile("[A-Za-z0-9_,.-]{1,16}")
_LONGEST_LABEL = 60

Keys = tuple[str, ...]


def check_showing(trial: Trial, dice: Dice) -> None:
    public = trial.typed_view()
    own = trial.typed_view(trial.match.to_move or trial.match.players[0])
    for view in (public, own):
        with doing("the text board"):
            require(trial.game.board(view).strip(), "the text board is empty")
    runs = _check_steps(trial, own)
    picked = dice.choice(runs) if runs else ()
    _check_picture(trial, public, ())
    _check_picture(trial, own, picked[: dice.below(len(picked) + 1)])


def _check_steps(trial: Trial, view: AnyView) -> list[Keys]:
    """Gives each legal move's keys."""
    if trial.game.steps is None:
        return []
    moves: dict[Keys, str] = {}
    known: dict[Keys, Step] = {}
    for move in trial.legal():
        name = written(move)
        with doing(f"the steps of {name}"):
            steps = trial.game.steps(move, view)
        require(steps, f"{name} has no steps")
        keys: Keys = ()
        for step in steps:
            keys += (step.key,)
            if keys not in known:
                _check_step(step)
            other = known.setdefault(keys, step)
            require(other.label == step.label, f"the steps {keys} have two different labels")
        require(keys not in moves, f"{name} and {moves.get(keys)} have the same steps")
        moves[keys] = name
    for keys in known:
        require(keys[:-1] not in moves, f"the steps {keys[:-1]} are a move and the start of one")
    return list(moves)


def _check_step(step: Step) -> None:
    require(_KEY.fullmatch(step.key), f"the step key {step.key!r} does not fit {_KEY.pattern}")
    require(step.prompt, f"the step {step.key!r} has no prompt")
    require(
        0 < len(step.label) <= _LONGEST_LABEL,
        f"the step label {step.label!r} must have 1 to {_LONGEST_LABEL} characters",
    )


def _check_picture(trial: Trial, view: AnyView, picked: Sequence[str]) -> None:
    if trial.game.picture is None:
        return
    with doing("drawing the picture"):
        picture = trial.game.picture(view, picked)
    with doing("reading the picture as XML"):
        root = ElementTree.fromstring(picture)
    require(root.tag == "{http://www.w3.org/2000/svg}svg", "the picture is not an SVG document")
