"""At one position: the listed moves are accepted, as sent and as typed, and no others are."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from turnlog.conformance.trees import as_json, differences, first_difference
from turnlog.conformance.trial import Fault, Trial, doing, require, written
from turnlog.protocol import Action, Refusal
from turnlog.rules import Dice

# Making a move in full means playing the match again up to it, so only some are.
_MADE_IN_FULL = 3
_TYPED = 100


class MoveChecks:
    """Looks at a trial without moving it on."""

    def __init__(self, trial: Trial, dice: Dice) -> None:
        self._trial, self._dice = trial, dice
        self._legal = trial.legal()
        self._as_found = self._snapshot()
        self._outcomes: dict[str, Any] = {}

    def check_listed(self) -> None:
        trial, legal = self._trial, self._legal
        require(len(set(map(written, legal))) == len(legal), "a legal move is listed twice")
        for move in legal:
            with doing(f"the listed move {written(move)}"):
                sent = trial.handler.read_action(msgspec.json.encode(move))
                if refusal := trial.refusal(trial.mover, sent):
                    raise refusal
        for move in self._dice.shuffle(legal)[:_MADE_IN_FULL]:
            self._outcome(move)

    def check_notation(self) -> None:
        game, view = self._trial.game, self._trial.typed_view(self._trial.mover)
        for move in self._dice.shuffle(self._legal)[:_TYPED]:
            with doing(f"notating {written(move)}"):
                text = game.notate(move, view)
            with doing(f"the notation {text!r}"):
                parsed = game.parse(text, view)
            require(
                parsed == move or self._outcome(parsed) == self._outcome(move),
                f"the notation {text!r} of {written(move)} is read as {written(parsed)}",
            )
            cut = self._dice.below(len(text) + 1)
            for typo in (text[:cut], f"{text[:cut]}{self._dice.choice('9-x²é( ')}{text[cut:]}"):
                with doing(f"parsing {typo!r}"), suppress(Refusal):
                    self._trial.refusal(self._trial.mover, game.parse(typo, view))

    def check_unlisted(self, strays: Sequence[Action]) -> None:
        trial = self._trial
        accepted = [move for move in strays if trial.refusal(trial.mover, move) is None]
        difference = first_difference(self._as_found, self._snapshot())
        require(not difference, f"a refusal changed the match: {difference}")
        for move in accepted[:_MADE_IN_FULL]:
            outcome, alike = self._outcome(move), self._most_like(move)
            if all(self._outcome(listed) != outcome for listed in alike):
                raise Fault(
                    f"{written(move)} is accepted, but is not listed, and no listed move leads "
                    f"to the same views. Against {written(alike[0])}, "
                    f"{first_difference(outcome, self._outcome(alike[0]))}"
                )

    def _snapshot(self) -> dict[str, Any]:
        return self._trial.views() | {"legal": as_json(self._trial.legal())}

    def _most_like(self, move: Action) -> list[Action]:
        fields = as_json(move)
        return sorted(self._legal, key=lambda other: len([*differences(fields, as_json(other))]))

    def _outcome(self, move: Action) -> Any:
        key = written(move)
        if key not in self._outcomes:
            with doing(f"the move {key}"):
                after = self._trial.again()
                after.send(after.mover, move)
            self._outcomes[key] = after.views()
        return self._outcomes[key]
