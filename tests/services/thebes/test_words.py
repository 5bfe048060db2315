"""Notation, buttons, sentences and the text board."""

import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.services.thebes.position import NAMES, BareGame, alone
from turnlog.protocol import Refusal
from turnlog_thebes import GAME, Dig, Exchange, Exhibit, Stop, Take
from turnlog_thebes import messages as m
from turnlog_thebes.bags import Tokens


def position():
    position = alone("rome", "book_crete_3 rumor_crete shovel assistant zeppelin")
    position.show("book_crete_2_paris zeppelin_vienna book_crete_1_berlin car_moscow")
    position.table.exhibitions = ["small_paris", "large_london", "small_london"]
    return position


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("take 2", Take(2)),
        ("  TAKE slot 2. ", Take(2)),
        ("t2", Take(2)),
        ("take 4 by zeppelin", Take(4, zeppelin=True)),
        ("take 4 zep", Take(4, zeppelin=True)),
        ("take zeppelin", Take(2)),
        ("take the vienna zeppelin", Take(2)),
        ("take zeppelin by zeppelin", Take(2, zeppelin=True)),
        ("take a car", Take(4)),
        ("take 4 car", Take(4)),
        ("take 3) 1 Crete book", Take(3)),
        ("`take #3`", Take(3)),
        ("take 3 by land", Take(3)),
        ("take 3 by z", Take(3, zeppelin=True)),
        ("take a car with a zeppelin", Take(4, zeppelin=True)),
        ("dig crete 6 with a", Dig("crete", 6, assistant=True)),
        ("dig crete 6 r a sh", Dig("crete", 6, True, True, True)),
        ("dig crete 6 with an assistant", Dig("crete", 6, assistant=True)),
        ("take 2 crete books", Take(1)),
        ("take crete book in berlin", Take(3)),
        ("exchange", Exchange()),
        ("exchange the display in Warsaw by zeppelin", Exchange(zeppelin=True)),
        ("dig crete 6", Dig("crete", 6)),
        ("dig crete 6 with rumor", Dig("crete", 6, rumor=True)),
        ("excavate for 6 weeks in Crete with a rumour", Dig("crete", 6, rumor=True)),
        ("d meso 12w", Dig("mesopotamia", 12)),
        ("dig crete 1 with shovel, assistant and zeppelin", Dig("crete", 1, False, *[True] * 3)),
        ("exhibit paris", Exhibit("a")),
        ("exhibition in paris", Exhibit("a")),
        ("exhibit b", Exhibit("b")),
        ("exhibit small london by zeppelin", Exhibit("c", zeppelin=True)),
        ("stop", Stop()),
    ],
)
def test_a_move_can_be_typed_in_many_ways(text, move):
    assert GAME.parse(text, position().view) == move


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("", "malformed", "Try `take 2`"),
        ("dance", "malformed", "'dance' is not understood"),
        ("take", "malformed", "Name a card"),
        ("dig crete", "malformed", "one site and its weeks"),
        ("dig crete egypt 3", "malformed", "one site and its weeks"),
        ("dig crete 6.5", "malformed", "one site and its weeks"),
        ("dig crete 6 without rumor", "malformed", "'without' is not understood"),
        ("exchange 2", "malformed", "Say `exchange`"),
        ("stop digging", "malformed", "Say just `stop`"),
        ("take " + "9" * 5000, "malformed", "at most 200 characters"),
        ("ex", "ambiguous", "exchange or exhibit"),
        ("take crete", "ambiguous", "`take 1` (2 Crete books in Paris) or `take 3`"),
        ("exhibit london", "ambiguous", "`exhibit b` (large London exhibition) or `exhibit c`"),
        ("take 2 zeppelin", "ambiguous", "`take 2` or `take 2 by zeppelin`"),
        ("take 3 crete books", "illegal_move", "No such card is on display"),
        ("take 1 car", "illegal_move", "No such card is on display"),
        ("take moscow by car", "illegal_move", "You hold no car"),
        ("take shovel", "illegal_move", "No such card is on display"),
        ("exhibit berlin", "illegal_move", "No such exhibition is open"),
    ],
)
def test_text_that_is_not_one_move_is_refused_with_advice(text, code, message):
    refusal = position().refusal(text)
    assert refusal.code == code
    assert message in refusal.message


def test_a_car_or_zeppelin_is_told_apart_as_a_card_and_as_a_way_to_travel():
    view = alone("rome", "car").show("congress_moscow zeppelin_vienna car_moscow").view
    assert GAME.parse("take 2 zeppelin", view) == Take(2)
    assert GAME.parse("take congress by car", view) == Take(1)
    assert GAME.parse("take car by car", view) == Take(3)
    assert GAME.parse("dig crete 6 with a car", view) == Dig("crete", 6)


WORDS = "take dig exhibit exchange stop by with a zeppelin crete london small 2 -1 ² ٣ special é"


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=5).map(" ".join))
def test_any_text_is_a_legal_move_or_a_refusal(text):
    game = position()
    legal, view = game.legal(), game.view
    try:
        game.play(text)
    except Refusal as refusal:
        assert refusal.message.isprintable()
    else:
        assert GAME.parse(text, view) in legal


def rich():
    game = position().found("greece", 1, 1).found("egypt", 1, 1, 1).found("crete", 1)
    return game.give("book_mesopotamia_3 book_mesopotamia_3 special_permission")


def test_every_legal_move_reads_back_from_its_notation():
    game = rich()
    assert [GAME.parse(text, game.view) for text in game.moves] == game.legal()
    assert "dig crete 6 with rumor, assistant and shovel by zeppelin" in game.moves
    assert "exhibit london large" in game.moves


def test_buttons_lead_to_each_move_by_few_short_picks():
    game = rich()
    game.players[0].permissions = ()
    view, offered = game.view, defaultdict(dict)
    paths = [GAME.steps(move, view) for move in game.legal()]
    for path in paths:
        for at, step in enumerate(path):
            assert offered[tuple(path[:at])].setdefault(step.key, step) == step
            assert re.fullmatch(r"[\w,.-]{1,16}", step.key)
            assert len(step.label) <= 60
    assert len(set(map(tuple, paths))) == len(paths) > 200
    assert not set(map(tuple, paths)) & set(offered)
    assert max(map(len, offered.values())) == 12


def test_buttons_tell_the_cost_and_the_odds():
    view = position().view
    assert [step[1:] for step in GAME.steps(Dig("crete", 6, rumor=True), view)] == [
        ("dig", "Dig"),
        ("crete", "Crete: knowledge 3, 1 travel"),
        ("spend-r", "Spend rumor: knowledge 5"),
        ("w6", "6 weeks + 1 travel: 4 tokens, about 5.7 points"),
        ("land", "Over land: 7 weeks in all"),
    ]
    assert GAME.steps(Take(1), view)[1][1:] == (
        "slot1",
        "2 Crete books in Paris: 2 weeks + 1 travel",
    )


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (m.CardTaken(1, "assistant_rome", 2, 2), "Bob takes an assistant, which costs 2 weeks."),
        (m.CardSpent(0, "rumor_egypt_rome"), "Ann spends an Egypt rumor."),
        (m.Travelled(0, "rome", "egypt", 0, "zeppelin"), "Ann flies from Rome to Egypt."),
        (m.Stopped(1, 1, True), "Bob can do nothing more, and stops with 1 week unused."),
        (
            m.SiteExcavated(0, "crete", 4, 8, Tokens((2, 3), "greece", False, 2, 1)),
            "Ann digs in Crete for 4 weeks with knowledge 8, and draws 5 tokens: artifacts worth 2"
            " and 3; a book about Greece; 2 debris."
            " Being the first here earns an artifact worth 1.",
        ),
    ],
)
def test_events_are_told_in_words(event, words):
    assert GAME.sentence(event, NAMES) == words


def test_every_event_of_a_game_has_a_sentence():
    told = set()
    for seed in range(12):
        game = BareGame(4, seed)
        for _, _, events in game.random_turns(seed):
            assert all(GAME.sentence(event, NAMES).endswith(".") for event in events)
            told |= set(map(type, events))
    assert told == set(GAME.events) - {m.MarkerWithdrawn}


def test_the_board_shows_what_a_player_needs_to_choose():
    board = GAME.board(position().view).splitlines()
    assert board[:4] == [
        "> Ann: Rome, week 1 of 1901, 156 weeks left",
        "  5 points (artifacts 0, exhibitions 0, congresses 0, majorities 5)",
        "  Crete rumor, 1 assistant, 1 shovel, 1 zeppelin",
        "  Crete       3 books, knowledge 3",
    ]
    assert "  1) 2 Crete books        Paris  2+1" in board
    assert "  a) exhibit, 4 points    Paris  3+1  1 Palestine, 2 Mesopotamia" in board
    assert "Crete, 1 away         -  -  1  1  1  2  2  2  3  3  3  4  1.2 points a token" in board


def test_the_help_fits_in_a_chat_message_and_its_examples_parse():
    assert len(GAME.help) < 1900
    examples = re.findall(r"^  (\S.*?)  ", GAME.help, re.MULTILINE)
    assert [type(GAME.parse(text, position().view)) for text in examples] == list(GAME.moves)
