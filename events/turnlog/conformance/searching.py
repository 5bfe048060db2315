"""`Position` agrees with the match, and a sample fits all that a seat knows and nothing more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from turnlog.conformance.leaks import twin_deals
from turnlog.conformance.playing import MOST_MOVES
from turnlog.conformance.trees import as_json, dotted, first_difference, leaves
from turnlog.conformance.trial import Fault, Trial, doing, require
from turnlog.match import history_in
from turnlog.offline import Position, position_of
from turnlog.protocol import Action, Refusal
from turnlog.rules import Chance, Dice

_GLANCE, _THOROUGH = 12, 300
_TRIES_FOR_EACH = 20
_MOVES_WATCHED = 3
_DOUBTFUL = 0.9
"""What is in all of `_THOROUGH` hands is not, by luck, in fewer than this share of as many more."""

_Fact = tuple[str, Any, int]
"""Where in a hand, what, and which copy of it."""


def check_searching(played: Trial, version: int, dice: Dice) -> None:
    trial = played.again(version)
    seats = range(len(trial.match.players))
    with doing("copying a `Position`"):
        _check_copy(played, version)
    with doing("`sample`"):
        for seat in (None, dice.choice(seats)):
            _check_sample(trial, seat, dice)
        if trial.match.rules.hand is None:
            _check_deal(trial, dice)
            return
        position = _position(trial).copy()
        for _, move in played.commands[version : version + _MOVES_WATCHED]:
            mover = position.to_move
            assert mover is not None
            for other in dice.shuffle(seat for seat in seats if seat != mover)[:1]:
                _check_memory(position, move, seat=other, holder=mover)
                _check_memory(position, move, seat=mover, holder=other)
            position.play(move)


def _position(trial: Trial) -> Position:
    """It shares the trial's state, so play on in copies of it only."""
    return position_of(trial.match, trial.version, history_in(trial.handler, trial.records))


def _views(position: Position) -> list[Any]:
    return [as_json(position.view(seat)) for seat in (None, *range(len(position.scores)))]


def _future(position: Position) -> dict[str, Any]:
    """All that comes to light if a copy is played out, always with the same dice."""
    position, dice = position.copy(), Chance(b"").dice("future")
    now = _views(position)
    for _ in range(MOST_MOVES):
        if position.to_move is None:
            break
        position.play(dice.choice(position.legal()))
    return {"views": now, "events": as_json(position.history), "end": _views(position)}


def _check_copy(played: Trial, version: int) -> None:
    position = _position(played.again(version))
    before = _views(position)
    _future(position)
    changed = first_difference(before, _views(position))
    for each in (position.copy(), position):
        for _, move in played.commands[version:]:
            each.play(move)
        changed = changed or first_difference(list(played.views().values()), _views(each))
    require(not changed, f"a copy of the table or the hidden part is not its own: {changed}")


def _check_sample(trial: Trial, seat: int | None, dice: Dice) -> None:
    position, seed = _position(trial), dice.below(2**32)
    sample, view = position.sample(seat, seed), position.view(seat)
    difference = first_difference(as_json(view), as_json(sample.view(seat)))
    require(not difference, f"a sample does not show its seat the same view: {difference}")
    if seat == position.to_move:
        require(list(sample.legal()) == trial.legal(), "a sample gives its seat other moves")

    _, others = twin_deals(trial, seat, dice)
    other = trial.again(deal=others[0] if others else None)
    other.luck.turn()
    future = _future(sample)
    seen = Position.seen(view, position.history, seed, game=trial.game)
    for alike in (_position(other).sample(seat, seed), seen):
        difference = first_difference(future, _future(alike))
        require(not difference, f"a sample depends on what its seat has not seen: {difference}")
    if len({repr(deal) for deal in others}) > _GLANCE:
        afresh = (_future(position.sample(seat, n)) != future for n in range(_GLANCE))
        require(any(afresh), "samples are all alike, whatever their seed")


def _check_deal(trial: Trial, dice: Dice) -> None:
    """With no hands, a sample is a deal that starts with the cards already turned up."""
    rules, table = trial.match.rules, trial.match.table
    assert rules.sample is not None
    chance = Chance(str(dice.below(2**32)).encode())
    hidden = rules.sample(table, history_in(trial.handler, trial.records), None, None, chance)
    if rules.twin and (deals := rules.twin(table, hidden, None, dice)):
        with doing("playing again with a sample's deal"):
            again = trial.again(deal=as_json(deals[0]))
        difference = first_difference(*(as_json(_position(t).history) for t in (trial, again)))
        require(not difference, f"the match would not have gone so in a sample: {difference}")


def _check_memory(before: Position, move: Action, seat: int, holder: int) -> None:
    """Sampling and then seeing a move must leave as much known of the holder's hand as seeing it
    and then sampling. Move by move, that is all that the seat can know."""
    after = before.copy()
    after.play(move)
    for count in (_GLANCE, _THOROUGH):
        carried = list(islice(_carried(before, move, after, seat, count), count))
        if len(carried) < count:
            return  # The move is too rare among samples to tell.
        earlier = _shares(carried, holder)
        later = _shares((after.sample(seat, f"later {n}") for n in range(count)), holder)
        forgotten = [fact for fact in earlier if earlier[fact] == 1 and later[fact] < _DOUBTFUL]
        invented = [fact for fact in later if later[fact] == 1 and earlier[fact] < _DOUBTFUL]
        if not (forgotten or invented):
            return
    where, what, _ = (forgotten or invented)[0]
    fault = "forgets" if forgotten else "takes it for certain"
    raise Fault(
        f"at version {after.view().version}, a sample for seat {seat} {fault} that seat {holder} "
        f"has {what!r} in `{where}`"
    )


def _carried(
    before: Position, move: Action, after: Position, seat: int, count: int
) -> Iterator[Position]:
    """Samples from before the move in which it then looks to the seat as it really did."""
    shown = after.view(seat)
    for number in range(count * _TRIES_FOR_EACH):
        sample = before.sample(seat, f"earlier {number}")
        try:
            sample.play(move)
        except Refusal:
            continue
        if sample.view(seat) == shown:
            yield sample


def _shares(samples: Iterable[Position], seat: int) -> defaultdict[_Fact, float]:
    hands = [_facts(as_json(sample.view(seat).hand)) for sample in samples]
    counts = Counter(fact for hand in hands for fact in hand)
    return defaultdict(float, {fact: count / len(hands) for fact, count in counts.items()})


def _facts(hand: Any) -> list[_Fact]:
    """Places in a list are left out, since a sorted hand shifts."""
    held = Counter(
        (dotted(("hand", *(key for key in path if isinstance(key, str)))), str(value))
        for path, value in leaves(hand)
    )
    return [(*item, copy) for item, count in held.items() for copy in range(count)]
