"""What holds for every mix of expansions, and for none."""

import copy
import json
import pickle

import msgspec
import pytest

from tests.services.carcassonne.matches import ALL, BareGame, Match, create, turn
from turnlog import IllegalMove
from turnlog_carcassonne import GAME, Turn
from turnlog_carcassonne.rules import RULES


def test_with_none_no_new_field_is_written_even_if_it_is_sent():
    match = Match("E", expansions=[])
    match.play(turn(0, -1, 2, ["city", 0]) | {"figure": None, "recall": False})
    match.play({k: v for k, v in match.ask("legal").legal[0].items() if k != "meeple"})
    records = match.referee.export("m").records
    shown = [match.events, match.view.options, match.table, match.ask("legal").legal]
    written = b"".join(records[1:]).decode() + json.dumps(shown)
    new = (
        "expansions",
        "figure",
        "recall",
        "building",
        "buildings",
        "supply_large",
        "supply_abbot",
    )
    assert [name for name in new if f'"{name}":' in written] == []
    assert match.table["points"][0] == {"city": 4, "road": 0, "monastery": 0, "field": 0}
    assert json.loads(records[-1])["command"]["meeple"] is None


def test_a_mix_has_one_spelling_and_a_strange_name_is_refused_with_the_choices():
    assert Match(expansions=["abbot", "river", "abbot"]).view.options["expansions"] == ALL[:2]
    error = create(options={"expansions": ["inns"]})[1].error
    assert "It takes: abbot, inns_and_cathedrals, river." in error.message


def test_every_move_that_is_not_listed_is_refused():
    game = BareGame(3, seed=4, expansions=tuple(ALL))
    while game.table.to_move is not None:
        table, legal = game.table, set(game.legal())
        faces = table.landscape.faces(table.in_hand)
        near = table.landscape.gaps if len(table.laid) < 13 else [(m.x, m.y) for m in legal][:1]
        for x, y in list(near):
            for face in faces[: faces[0].kind.orientations]:
                for spot in (None, *face.spots):
                    for more in ((None, False), ("large", False), ("abbot", False), (None, True)):
                        if (move := Turn(x, y, face.rotation, spot, *more)) not in legal:
                            with pytest.raises(IllegalMove):
                                game.play(move)
        game.play(game.compact_move())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_copied_game_plays_on_alike_and_apart(clone):
    game = BareGame(3, seed=1, surveyors="2", expansions=tuple(ALL))
    for _ in range(50):
        game.play(game.compact_move())
    twin, before = clone(game), msgspec.json.encode(RULES.view(game.table))
    while twin.table.to_move is not None:
        twin.play(twin.compact_move())
    assert msgspec.json.encode(RULES.view(game.table)) == before
    while game.table.to_move is not None:
        game.play(game.compact_move())
    assert game.events == twin.events


def test_the_figure_is_a_step_only_where_there_is_a_choice():
    match = Match("E2 U B", expansions=ALL[1:])

    def steps(text):
        view = GAME.typed(match.view)
        return [(step.key, step.label) for step in GAME.steps(GAME.parse(text, view), view)[2:]]

    assert steps("0,1 r2 garden") == [("garden0", "garden (abbot)")]
    assert steps("0,1 r2 city") == [("city0", "city south"), ("meeple", "meeple")]
    assert steps("0,1 r2 large city") == [("city0", "city south"), ("large", "large meeple")]
    match.play("0,1 r2 abbot", "1,0 r1")
    assert steps("1,1 recall") == [("recall", "take the abbot back")]


@pytest.mark.parametrize(
    ("text", "code", "why"),
    [
        ("1,0 r0 large meeple", "ambiguous", "Where does the large meeple go?"),
        ("1,0 r0 road east large abbot", "malformed", "not both"),
        ("1,0 r0 road east recall", "malformed", "name no spot"),
        ("1,0 r0 abbot", "illegal_move", "no monastery or garden for the abbot"),
        ("lay IA at 1,0 r0", "illegal_move", "The tile in hand is IC, not IA"),
    ],
)
def test_a_figure_typed_wrongly_is_refused_by_cause(text, code, why):
    error = Match("IC", expansions=ALL[1:]).refusal(text)
    assert (error.code, why in error.message) == (code, True)


def test_the_text_board_tells_what_a_tile_has_no_room_for():
    match = Match("IC E2 IK", expansions=ALL[1:])
    board = match.play("1,0 r0 road west large", "0,1 r2 garden").text.board.splitlines()
    assert "Inns: 1,0 road east; 1,0 road west" in board and "Gardens: 0,1" in board
    assert (
        "1 Ann: 0 points, 7 meeples in supply, abbot in supply, large meeple at 1,0 (road)" in board
    )


def test_the_sensible_bot_uses_every_figure_and_beats_the_random_one():
    written = b""
    for seed in range(2):
        match = Match(seed=seed, expansions=ALL)
        assert match.referee.play_out("m", {"Ann": "random", "Bob": "sensible"}).winners == ["Bob"]
        records = map(json.loads, match.referee.export("m").records)
        written += json.dumps([r["command"] for r in records if r.get("player") == "Bob"]).encode()
    assert all(word in written for word in (b'"large"', b'"abbot"', b'"recall"'))
