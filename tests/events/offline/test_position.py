import json
import pickle
import random
from dataclasses import replace

import msgspec
import pytest

from tests.events.conformance.race import RACE
from tests.events.support import DECK, Table, dealt, discard
from tests.support.shared import ROOT
from turnlog import (
    Chance,
    IllegalMove,
    LocalReferee,
    Log,
    Malformed,
    Position,
    Refusal,
    Replay,
    Unreadable,
    load_game,
)
from turnlog.log import Secret
from turnlog.offline.local import seeded_secret
from turnlog_lost_cities import Turn

EVERYTHING = {"expansions": ["river", "abbot", "inns_and_cathedrals"], "surveyors": "2"}
CASES = [("lost_cities", 2, {"rounds": 2}), ("carcassonne", 3, EVERYTHING), ("thebes", 4, {})]
each_game = pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])


def advanced(position, moves=10**6, seed=0):
    dice = random.Random(seed)
    while moves and position.to_move is not None:
        position.play(dice.choice(position.legal()))
        moves -= 1
    return position


def views(position):
    return [position.view(seat) for seat in (None, *range(len(position.scores)))]


def future(position):
    ended = advanced(position.copy())
    return views(position), ended.history, views(ended)


@each_game
def test_a_position_plays_as_the_referee_does(case):
    name, seats, options = case
    position, referee = Position.start(*case, seed=7), LocalReferee(name, seed=7)
    players, game, dice = position.view().players, load_game(name), random.Random(1)
    referee.send("m1", {"type": "create", "players": players, "options": options}).unwrap()
    while (seat := position.to_move) is not None:
        reply = referee.send("m1", {"type": "view"}, player=players[seat], include=["legal"])
        assert position.view(seat) == game.typed(reply.view)
        assert position.legal() == game.typed_moves(reply.legal)
        position.play(move := dice.choice(position.legal()))
        referee.send("m1", move, player=players[seat]).unwrap()
    end = referee.view("m1")
    assert position.view() == game.typed(end)
    assert (position.scores, position.ranks, position.legal()) == (end.scores, end.ranks, [])
    assert len(end.ranks) == seats
    with pytest.raises(Refusal, match="over"):
        position.play(move)


@each_game
def test_copies_pickles_and_views_are_their_own_at_every_move(case):
    position, dice = Position.start(*case, seed=1), random.Random(2)
    while position.to_move is not None:
        shown, before = views(position), pickle.dumps(position)
        frozen, aside = msgspec.json.encode(shown), position.copy()
        advanced(position.copy(), 6, dice.random())
        advanced(position.sample(0, 1), 6, dice.random())
        assert pickle.dumps(position) == before
        position.play(dice.choice(position.legal()))
        assert msgspec.json.encode(shown) == frozen
        assert views(aside) == shown
        if dice.random() < 0.05:
            assert future(pickle.loads(before)) == future(aside)


@pytest.mark.parametrize("name", ["lost_cities-classic", "carcassonne-surveyors", "thebes-classic"])
def test_any_version_of_an_ended_log_plays_on_to_its_end(name):
    log = Log.parse((ROOT / "seeds" / f"{name}.jsonl").read_bytes())
    game, end = load_game(log.game), Position.from_log(log)
    assert end.to_move is None and end.ranks == Replay(log).view().ranks
    last = len(log.records)
    for version in (last // 3, last - 1):
        position = Position.from_log(log, version)
        for later in range(version + 1, last + 1):
            position.play(log.record(later).command)
        assert position.view().table == game.typed(Replay(log).view()).table
        assert (position.ranks, position.history) == (end.ranks, end.history)


def test_a_resignation_counts_in_a_position():
    table = Table("thebes").create(players=["a", "b", "c"])
    table.ok("resign", "a")
    table.ok("resign", "c")
    assert Position.from_log(table.log()).ranks == [3, 1, 2]
    assert Position.from_log(table.log()).to_move is None
    assert advanced(Position.from_log(table.log(), 2)).ranks[0] == 3
    assert Position.from_log(table.log(), 1).ranks == []


def test_a_log_that_gives_no_position_says_why():
    table = Table().create(seats=2)
    with pytest.raises(Refusal, match="has not ended"):
        Position.from_log(table.log())
    for command, player in [("join", "a"), ("join", "b"), ("resign", "a")]:
        table.ok(command, player)
    log = table.log()
    with pytest.raises(Refusal, match="had not started at version 2"):
        Position.from_log(log, 2)
    with pytest.raises(Refusal, match="versions 1 to 4"):
        Position.from_log(log, 5)
    del log.records[1]
    with pytest.raises(Unreadable, match="damaged: record 2"):
        Position.from_log(log)


@each_game
def test_a_seat_gets_the_same_position_from_any_form_of_what_it_was_told(case):
    name, seats, options = case
    table = Table(name).create(players=list("abcd"[:seats]), options=options)
    for _ in range(20):
        table.move()
    view = table.view("b")
    table.move()
    table.ok("abort")
    log = table.log()
    truth = Position.from_log(log, view.version)
    lines = [json.loads(line) for line in log.records]
    wanted = future(truth.sample(1, seed=3))
    for seen, history in [
        (truth.view(1), truth.history),
        (view, log),
        (view, [log.record(version) for version in range(1, view.version + 1)]),
        (json.loads(msgspec.json.encode(view)), lines),
        (view, [event for line in lines[: view.version] for event in line["events"]]),
    ]:
        assert future(Position.seen(seen, history, seed=3)) == wanted
    for history in ((), truth.history[1:], truth.history[:-2]):
        with pytest.raises(Malformed, match="does not lead to the view"):
            Position.seen(view, history)


@each_game
def test_a_sample_holds_no_trace_of_the_seed(case):
    position = advanced(Position.start(*case, seed=5), 10)
    secret = seeded_secret(5, "m1")
    seed = Secret(secret).chance([])._seed
    assert (seed in pickle.dumps(position)) == (case[0] != "carcassonne")
    sample = position.sample(0, seed=5)
    assert seed not in pickle.dumps(sample) and secret.encode() not in pickle.dumps(sample)
    assert future(sample) != future(position)
    assert future(position.sample(0)) != future(position.sample(0))


def test_deals_that_a_seat_cannot_tell_apart_pickle_to_one_sample():
    other = DECK[:8] + DECK[8:][::-1]
    deals = [{"decks": [DECK, DECK]}, {"decks": [other, DECK[::-1]]}]
    one, two = (Position.start("lost_cities", 2, {"rounds": 2}, deal=deal) for deal in deals)
    assert pickle.dumps(one) != pickle.dumps(two)
    assert pickle.dumps(one.sample(0, 1)) == pickle.dumps(two.sample(0, 1))


@pytest.mark.parametrize(
    ("move", "kind", "words"),
    [
        (Turn("play", "R5", "deck"), IllegalMove, "You hold no red 5"),
        (Turn("burn", "Y2", "deck"), Malformed, "It takes: discard, play"),
        ({"type": "turn", "card": "Y2"}, Malformed, "missing required field"),
        (None, Malformed, "Expected `object`"),
        (object(), Malformed, "unsupported"),
        ("dance", Malformed, "."),
    ],
)
def test_a_bad_move_is_refused_and_changes_nothing(move, kind, words):
    position = Position.start("lost_cities", 2, {"rounds": 1}, deal={"decks": [DECK]})
    before = views(position)
    with pytest.raises(kind, match=words):
        position.play(move)
    assert views(position) == before


def test_a_move_may_be_json_or_notation():
    position = Position.start("lost_cities", 2, {"rounds": 1}, deal={"decks": [DECK]})
    position.play(discard("Y2"))
    position.play("play Y7 draw yellow")
    assert "Y2" in position.view(1).hand
    assert position.view(0).hand == dealt().ok(discard("Y2"), "ann", include=["view"]).view.hand


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Position.start("thebes", 9), "for 2 to 4 players, not 9"),
        (lambda: Position.start("thebes", options={"rounds": 1}), "unknown field `rounds`"),
        (lambda: Position.start("chess"), "No game is called"),
        (lambda: Position.start("thebes").view(-1), "seats are 0 to 1"),
        (lambda: Position.start("thebes").sample(2), "seats are 0 to 1"),
        (lambda: Position.start(RACE).sample(0), "have no `sample`"),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises(Refusal, match=words):
        make()


def test_a_strangers_game_needs_no_new_code_even_if_it_keeps_dice():
    rules = replace(RACE.rules[1], hide=lambda options, seats, chance, deal: chance.dice("all"))
    game = replace(RACE, rules={1: rules})
    position = advanced(Position.start(game, 3, seed=1), 2)
    assert future(position.copy()) == future(position)
    dice = Chance(b"").dice("kept")
    dice.below(6)
    assert pickle.loads(pickle.dumps(dice)).shuffle(range(20)) == dice.shuffle(range(20))
