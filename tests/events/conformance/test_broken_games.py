"""The suite must fail, and name the fault, for each way in which a game can be broken."""

import dataclasses
from itertools import count
from typing import Any

import msgspec
import pytest

from turnlog import Event, IllegalMove, Step
from turnlog.conformance import check_game
from turnlog_lost_cities import GAME, Turn
from turnlog_lost_cities.hidden import Hidden

RULES = GAME.rules[1]
OPTIONS = {"rounds": 1, "turn_limit": 24}


class Noted(Event, tag="noted"):
    note: Any


def with_game(**changes):
    return dataclasses.replace(GAME, **changes)


def without_expert(game):
    """It would choke on a hand of another shape before the suite had found the leak in it."""
    return dataclasses.replace(game, bots={n: b for n, b in game.bots.items() if n != "expert"})


def with_rules(game=GAME, **changes):
    return dataclasses.replace(game, rules={1: dataclasses.replace(RULES, **changes)})


def noting(note, declared=True):
    """Each turn begins with an event that holds `note(hidden, seat)`."""

    def decide(table, hidden, seat, turn):
        events = RULES.decide(table, hidden, seat, turn)
        first = next(events)
        yield Noted(note(hidden, seat))
        yield first
        yield from events

    game = with_game(events=(*GAME.events, Noted) if declared else GAME.events, sentence=say)
    return with_rules(game, decide=decide)


def say(event, names):
    return "" if isinstance(event, Noted) else GAME.sentence(event, names)


def refusing(react):
    """`react(hidden, seat, turn, refusal)` runs on each refusal, and may raise another."""

    def decide(table, hidden, seat, turn):
        try:
            yield from RULES.decide(table, hidden, seat, turn)
        except IllegalMove as refusal:
            react(hidden, seat, turn, refusal)
            raise

    return with_rules(decide=decide)


def tell_who_holds_it(hidden, seat, turn, refusal):
    if turn.card in hidden.hands[1 - seat]:
        raise IllegalMove("Your opponent holds that card.")


def turn_the_deck(hidden, seat, turn, refusal):
    hidden.draw_pile.sort()


def drop_a_card(hidden, seat, turn, refusal):
    del hidden.hands[1 - seat][7:]


def listing(change):
    return with_rules(legal=lambda *position: change(RULES.legal(*position), position[1]))


def refuse_late(table, hidden, seat, turn):
    yield from RULES.decide(table, hidden, seat, turn)
    if turn.draw != "deck":
        raise IllegalMove("Too late.")


class Foreseeing(Hidden):
    def hand(self, seat):
        return [*self.hands[seat], self._chance.shuffle("later", self.hands[seat])[0]]


def view_with_a_memory(table, calls=count()):  # noqa: B008
    return msgspec.structs.replace(table.view(), rounds=next(calls))


def stepping(change):
    return with_game(steps=lambda turn, view: change(GAME.steps(turn, view), turn))


def picture(view, picked):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><text>{view.players[0]}</text></svg>'


BROKEN = {
    "an event shows the next card": (
        noting(lambda hidden, seat: hidden.draw_pile[-1]),
        "a hidden card leaks to the public.*`log",
    ),
    "a hand shows the bottom card": (
        with_rules(hand=lambda hidden, seat: [*hidden.hands[seat], *hidden.draw_pile[:1]]),
        "a hidden card leaks to seat .*`view.hand",
    ),
    "a hand shows the other hand": (
        with_rules(hand=lambda hidden, seat: hidden.hands[0] + hidden.hands[1]),
        "a hidden card leaks to seat",
    ),
    "a refusal tells where a card is": (
        refusing(tell_who_holds_it),
        "a hidden card leaks to seat .*Your opponent holds",
    ),
    "the order of legal moves depends on the deck": (
        listing(lambda turns, hidden: turns[::-1] if hidden.draw_pile[-1] < "R" else turns),
        "a hidden card leaks to seat .*`legal",
    ),
    "a hand shows chance to come": (
        with_rules(hide=Foreseeing, hand=Foreseeing.hand),
        "chance not yet drawn leaks to seat",
    ),
    "a legal move is missing": (
        listing(lambda turns, hidden: [turn for turn in turns if turn.draw != "red"]),
        '"draw":"red"} is accepted, but is not listed',
    ),
    "an illegal move is listed": (
        listing(lambda turns, hidden: [*turns, Turn("play", turns[0].card, "purple")]),
        "the listed move .*purple.* was refused",
    ),
    "a move is listed twice": (listing(lambda turns, hidden: turns + turns[:1]), "listed twice"),
    "no move is listed": (listing(lambda turns, hidden: []), "has no legal move"),
    "a refusal changes a hand": (refusing(drop_a_card), "a refusal changed the match"),
    "a refusal changes the deck": (refusing(turn_the_deck), "tried and refused|refusal changed"),
    "a bad move crashes": (refusing(lambda *_: {}["oops"]), "deciding .* raised KeyError"),
    "a refusal comes after an event": (with_rules(decide=refuse_late), "after its first event"),
    "the view is not made from events": (with_rules(view=view_with_a_memory), "replay differ"),
    "events are not repeatable": (
        noting(lambda hidden, seat, calls=count(): next(calls)),  # noqa: B008
        "the export does not verify",
    ),
    "an event holds a float": (noting(lambda *_: 0.5), "`events.0.note` is a float"),
    "an event holds a huge number": (noting(lambda *_: 2**53), r"is past 2\*\*53"),
    "an event has a foreign key": (noting(lambda *_: {"é": 1}), "not ASCII"),
    "an event is not declared": (noting(lambda *_: 1, declared=False), "Noted is not in `events`"),
    "an event has no sentence": (with_game(sentence=lambda *_: None), "sentence .* is not text"),
    "the notation drops the draw": (
        with_game(notate=lambda turn, view: f"{turn.action} {turn.card} draw deck"),
        "the notation .* is read as",
    ),
    "a typo crashes the parser": (
        with_game(parse=lambda text, view: text.split()[3] and GAME.parse(text, view)),
        "parsing .* raised IndexError",
    ),
    "the view does not fit its type": (with_game(hand_view=list[int]), "`hand_view`"),
    "two moves have the same steps": (stepping(lambda steps, _: steps[:2]), "the same steps"),
    "one move's steps begin another's": (
        stepping(lambda steps, turn: steps[:2] if turn.draw == "deck" else steps),
        "are a move and the start of one",
    ),
    "a step's key has a space": (
        stepping(lambda steps, _: [Step("?", "a b", "A"), *steps]),
        "the step key 'a b'",
    ),
    "a step's label is too long": (
        stepping(lambda steps, _: [Step("?", "a", "A" * 61), *steps]),
        "1 to 60 characters",
    ),
    "a bot cheats": (
        with_game(bots={"cheat": lambda *_: Turn("play", "P2", "deck")}),
        "the bot 'cheat' chose",
    ),
    "a picture does not escape names": (with_game(picture=picture), "picture as XML"),
    "hidden cards cannot be swapped": (with_rules(twin=None), "needs `twin`"),
    "nothing is ever swapped": (with_rules(twin=lambda *_: None), "never found two cards"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_the_suite_names_the_fault_when(fault):
    game, message = BROKEN[fault]
    with pytest.raises(AssertionError, match=message):
        check_game(without_expert(game), options=OPTIONS, matches=1)


def test_the_variants_pass_when_they_break_nothing():
    check_game(noting(lambda hidden, seat: seat), options=OPTIONS, matches=1)


def test_a_fault_says_where_to_find_it_again():
    game, _ = BROKEN["no move is listed"]
    with pytest.raises(
        AssertionError, match=r"^lost_cities, 2 seats, seed 7, match 1, version 1: "
    ):
        check_game(game, seed=7)


def test_a_run_that_would_check_nothing_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        check_game(GAME, matches=0)
