import dataclasses

import msgspec
import pytest

from tests.events.drawing.scenes import called, pixels, positions, words
from turnlog.drawing import png_of, svg_of
from turnlog.offline.local import LocalReferee
from turnlog.protocol import ClockView
from turnlog_lost_cities import GAME


def lobby():
    referee = LocalReferee(GAME)
    referee.send("m1", {"type": "create", "players": ["ann"], "seats": 2}).unwrap()
    return referee


def test_a_lobby_shows_who_has_come_and_the_open_seat():
    shown = words(svg_of(GAME, lobby().view("m1")))
    assert {"ann", "open seat", "Waiting for 1 more player"} <= set(shown)


def test_a_match_called_off_in_its_lobby_says_so():
    referee = lobby()
    referee.send("m1", {"type": "abort"}).unwrap()
    assert "This match ended before it started" in words(svg_of(GAME, referee.view("m1")))


def test_a_view_from_the_bus_is_drawn_like_a_typed_one_and_a_resignation_is_named():
    referee = lobby()
    referee.send("m1", {"type": "join"}, player="bob").unwrap()
    referee.send("m1", {"type": "resign"}, player="bob").unwrap()
    view = referee.view("m1", "ann")
    assert isinstance(view.table, dict)
    assert svg_of(GAME, view) == svg_of(GAME, GAME.typed(view))
    assert {"Finished by resignation", "winner"} <= set(words(svg_of(GAME, view)))


def test_a_game_without_a_picture_gets_its_text_board():
    plain = dataclasses.replace(GAME, picture=None, board=lambda view: "X│<\n\n─┼─\n" + "o" * 500)
    svg = svg_of(plain, positions("lost_cities")[0].view)
    assert words(svg)[-3:] == ["X|<", "-+-", "o" * 119 + "…"]
    assert pixels(svg).width == 400


def test_a_long_name_does_not_shrink_a_text_board():
    plain = dataclasses.replace(GAME, picture=None, board=lambda view: view.players[0])
    view = called(positions("lost_cities")[0].view, "n" * 128)
    assert words(svg_of(plain, view))[-1] == "n" * 23 + "…"


def test_clocks_are_shown_beside_the_players():
    clock = ClockView([754_000, 3_725_000], as_of=0, paused=True, deadline=None)
    view = msgspec.structs.replace(positions("lost_cities")[0].view, clock=clock)
    assert {"your turn", "12:34", "1:02:05", "Paused · Round 1 of 2"} <= set(
        words(svg_of(GAME, view))
    )


@pytest.mark.parametrize("width", [-1, 0, 15, 4001])
def test_a_png_of_an_unreasonable_width_is_refused(width):
    with pytest.raises(ValueError, match="16 to 4000 pixels wide"):
        png_of(svg_of(GAME, lobby().view("m1")), width)
