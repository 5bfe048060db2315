import pytest

from tests.services.carcassonne.matches import Match, turn
from turnlog import Chance
from turnlog_carcassonne import GAME
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.spots import spot_name
from turnlog_carcassonne.tiles import FACES


def parsed(tile, text):
    return GAME.parse(text, GAME.typed(Match(tile).view))


@pytest.mark.parametrize(
    "text",
    [
        "0,-1 r2 city south",
        "0 -1 2 city",
        "(0, −1) R2 City S",
        "place at 0,-1 rotation 180 with a knight",
        "0,-1 180° meeple in the south city.",
        "0,-1 city0",
        "0,-1 c",
        "0,-1r2city",
        "0,-1 r2-city",
        "`0,-1 r2 city`",
        "x=0 y=-1 rotated 180 city",
        "lay E at 0,-1 r2 city",
        "0,-1 city south r2",
    ],
)
def test_a_move_can_be_typed_in_many_ways(text):
    assert parsed("E", text) == Turn(0, -1, 2, ("city", 0))


@pytest.mark.parametrize(
    "text", ["0,-1", "0,-1 r2", "0,-1 r2 none", "0,-1 r2 no meeple", "0,-1 without a meeple"]
)
def test_no_spot_means_no_meeple(text):
    assert parsed("E", text) == Turn(0, -1, 2)


def test_directions_go_by_the_tile_as_it_lies():
    assert parsed("W", "1,0 r1 road north").meeple == ("road", 2)
    assert parsed("W", "1,0 r1 field south-west").meeple == ("field", 1)
    assert parsed("W", "1,0 r1 field bottom left").meeple == ("field", 1)


def test_every_spot_of_every_tile_has_a_name_of_its_own():
    for faces in FACES.values():
        for face in faces:
            assert len({spot_name(face, spot) for spot in face.spots}) == len(face.spots)


@pytest.mark.parametrize(
    ("text", "code", "why"),
    [
        ("", "malformed", ""),
        ("hello", "malformed", "That is not a move"),
        ("9" * 400 + ",0", "malformed", "That is not a move"),
        ("1,0 r0 road east r1", "malformed", "two rotations"),
        ("lay E at 1,0 r0", "illegal_move", "The tile in hand is W, not E"),
        ("1,0 r7", "malformed", "not 7"),
        ("1,0 r0 castle", "malformed", "A spot is"),
        ("1,0 r0 road sideways", "malformed", "A spot is"),
        ("1,0", "ambiguous", "add r0 or r1 or r2"),
        ("1,0 r0 meeple", "ambiguous", "Where does the meeple go?"),
        ("1,0 r0 with a meeple", "ambiguous", "Where does the meeple go?"),
        ("1,0 r0 road", "ambiguous", "say road east or road south or road west"),
        ("1,0 r0 field south", "ambiguous", "field southeast or field southwest"),
        ("1,0 r0 road north", "illegal_move", "has no road north. It has: road east"),
        ("1,0 r3 road", "illegal_move", "its west edge is field"),
        ("0,-1", "illegal_move", "in no rotation"),
        ("5,5", "illegal_move", "touches no tile"),
    ],
)
def test_malformed_ambiguous_and_illegal_text_are_kept_apart(text, code, why):
    error = Match("W").refusal(text)
    assert error.code == code
    assert why in error.message


def test_a_move_is_three_steps():
    steps = GAME.steps(Turn(0, -1, 2, ("city", 0)), GAME.typed(Match("E").view))
    assert [step.key for step in steps] == ["0,-1", "r2", "city0"]
    assert steps[2].label == "city south"


def test_the_text_map_has_coordinates_meeples_and_the_open_squares():
    match = Match("M A Q")
    board = match.play("0,-1 r1 city", turn(1, 0, 1, ["monastery", 0])).text.board
    assert board.splitlines()[:10] == [
        "y\\x   -1    0     1     2",
        "",
        " -2        0,-2",
        "",
        "          .....",
        " -1 -1,-1 ..##1  1,-1",
        "          .#*##",
        "          .###. .....",
        "  0       ----- --M2.  2,0",
        "          ..... .....",
    ]
    assert "0,-2(r0) -1,-1(r3)" in board
    assert "Ann to lay" in board


def test_with_surveyors_the_board_says_which_road_tiles_have_farmhouses_and_sheds():
    tiles, moves = "U6 U7 B2", ("1,0 r1", "-1,0 r1", "0,1")
    board = Match(tiles, surveyors="2").play(*moves).text.board.splitlines()
    assert "Road tiles with a farmhouse: 1,0" in board
    assert "Road tiles with a shed: -1,0" in board
    assert "Road tiles" not in Match(tiles).play(*moves).text.board


def test_help_fits_in_a_chat_message():
    assert len(GAME.help) < 1900


def test_the_greedy_bot_takes_four_points_and_minds_the_scoring_tile():
    def choice(match):
        view = GAME.typed(match.view)
        legal = [GAME.parse(text, view) for text in match.ask("text", "legal").text.moves]
        return GAME.bots["greedy"](view, legal, Chance(b"").dice("bot"))

    assert choice(Match("E")) == Turn(0, -1, 2, ("city", 0))
    for tile, points in (("road_street_fair", 6), ("road_poverty", 0)):
        match = Match("W W", active=[tile])
        match.play("1,0 r0")
        match.play(choice(match))
        assert (match.view.scores[1], match.table["supply"][1]) == (points, 7 if points else 6)


def test_the_greedy_bot_beats_the_random_one():
    for seed in range(2):
        match = Match(seed=seed)
        assert match.referee.play_out("m", {"Ann": "random", "Bob": "greedy"}).winners == ["Bob"]
