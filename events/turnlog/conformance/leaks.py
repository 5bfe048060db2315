"""At one position: nobody is shown anything that depends on what they have not seen."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.conformance.trees import Path, as_json, changed, differences, first_difference
from turnlog.conformance.trial import Fault, Trial, doing, require
from turnlog.protocol import Action, Refusal
from turnlog.rules import Dice

_TWINS = 40


def check_hidden_cards(
    trial: Trial, seat: int | None, probes: Sequence[Action], dice: Dice
) -> bool:
    """Plays the match again with unseen cards swapped. False if the game had none to swap."""
    deal, twins = twin_deals(trial, seat, dice)
    if not twins:
        return False
    with doing("playing again with the deal that `twin` gave as this match's"):
        shown = _shown(trial.again(deal=deal), seat, probes)

    # One swap seldom moves the very card that leaks, so many are first tried at once.
    try:
        if _shown(trial.again(deal=_combined(deal, twins)), seat, probes) == shown:
            return True
    except Exception:
        pass  # Swaps that are each sound need not be so together: only one alone proves a fault.
    for twin in twins:
        with doing("playing again with the swapped deal from `twin`"):
            difference = first_difference(shown, _shown(trial.again(deal=twin), seat, probes))
        if difference:
            raise Fault(f"a hidden card leaks to {_who(seat)}: of two deals, {difference}")
    return True


def check_chance_to_come(trial: Trial, probes: Sequence[Action]) -> None:
    one, other = trial.again(), trial.again()
    other.luck.turn()
    for seat in (None, *range(len(trial.match.players))):
        difference = first_difference(_shown(one, seat, probes), _shown(other, seat, probes))
        require(not difference, f"chance not yet drawn leaks to {_who(seat)}: {difference}")


def _who(seat: int | None) -> str:
    return "the public" if seat is None else f"seat {seat}"


def twin_deals(trial: Trial, seat: int | None, dice: Dice) -> tuple[Any, list[Any]]:
    match, twin = trial.match, trial.match.rules.twin
    with doing("`twin`"):
        pairs = [twin(match.table, match.hidden, seat, dice) for _ in range(_TWINS)] if twin else []
    deals = [as_json(pair) for pair in pairs if pair is not None]
    require(all(deal != other for deal, other in deals), "`twin` gave the same deal twice")
    return deals[0][0] if deals else None, [other for _, other in deals]


def _combined(deal: Any, twins: list[Any]) -> Any:
    """The deal with every twin's changes that do not clash with those of an earlier one."""
    swaps = [{path: new for path, _, new in differences(deal, twin)} for twin in twins]
    shared = {path for path, new in swaps[0].items() if all(s.get(path) == new for s in swaps)}
    changes: dict[Path, Any] = {}
    for swap in swaps:
        if (swap.keys() - shared).isdisjoint(changes):
            changes |= swap
    return changed(deal, changes)


def _shown(trial: Trial, seat: int | None, probes: Sequence[Action]) -> dict[str, Any]:
    """All that a seat can learn without moving, less the commitment and the hashes."""
    match = trial.match
    player = None if seat is None else match.players[seat]
    log = [msgspec.json.decode(record) | {"prev": None} for record in trial.records]
    log[0]["events"][0]["commitment"] = None
    view, legal = trial.typed_view(player), match.legal(player)
    shown = {"log": log, "view": as_json(view), "legal": as_json(legal)}
    with doing("making the text"):
        shown["text"] = as_json(match.text(view, trial.ledger.events, legal))
    if player is not None and player == match.to_move:
        shown["refusals"] = [_answer(trial.refusal(player, probe)) for probe in probes]
    return shown


def _answer(refusal: Refusal | None) -> str:
    return "accepted" if refusal is None else f"{refusal.code}: {refusal.message}"
