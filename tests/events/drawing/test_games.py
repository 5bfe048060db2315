import re
from xml.etree import ElementTree

import msgspec
import pytest

from tests.events.drawing.scenes import SVG, TABLES, elements, picks, pixels, positions, words
from turnlog.drawing import LAST, svg_of

SAFE = {"svg", "defs", "g", "use", "path", "rect", "circle", "text", "clipPath"}
ONLY_BUTTONS = {"zeppelin", "land"}

every_game = pytest.mark.parametrize("name", TABLES)


def drawn(name, view, picked=()):
    return svg_of(TABLES[name][0], view, picked)


@every_game
def test_all_the_pictures_of_a_match_can_share_a_page_under_a_strict_policy(name):
    meanings = {}
    for position in positions(name):
        svg = drawn(name, position.view)
        found = elements(svg)
        assert {element.tag.removeprefix(SVG) for element in found} <= SAFE
        assert not [key for e in found for key in e.attrib if key == "style" or key[:2] == "on"]
        own = {e.get("id"): ElementTree.tostring(e) for e in found if e.get("id")}
        assert set(re.findall(r'(?:href="|url\()([^")]*)', svg)) <= {f"#{id}" for id in own}
        for id, markup in own.items():
            assert meanings.setdefault(id, markup) == markup


@every_game
def test_each_step_of_a_legal_move_can_be_clicked(name):
    for view, paths in positions(name)[:-1:5]:
        for path in (paths[0], paths[len(paths) // 2], paths[-1]):
            for count in range(len(path)):
                choices = {other[count] for other in paths if other[:count] == path[:count]}
                assert choices - ONLY_BUTTONS <= picks(drawn(name, view, path[:count]))


@pytest.mark.parametrize("name", ["carcassonne", "expansions"])
def test_carcassonne_offers_just_the_spots_that_are_free(name):
    for view, paths in positions(name)[:-1:3]:
        square, rotation, *_ = paths[-1]
        offered = {key for key in picks(drawn(name, view, paths[-1][:2])) if "," not in key}
        assert offered == {path[2] for path in paths if path[:2] == (square, rotation)}


@every_game
def test_a_pick_is_previewed_and_a_senseless_one_ignored(name):
    view, paths = positions(name)[4]
    plain = drawn(name, view)
    assert drawn(name, view, paths[0][:2]) != plain
    assert drawn(name, view, ["<x>", "99,99", ""]) == plain


@every_game
def test_the_last_move_is_marked_once_there_is_one(name):
    first, second = (drawn(name, position.view) for position in positions(name)[:2])
    assert LAST not in first
    assert LAST in second


@every_game
def test_a_finished_match_shows_its_scores_and_its_winner(name):
    view = positions(name)[-1].view
    svg = drawn(name, view)
    assert {str(score).replace("-", "−") for score in view.scores} <= set(words(svg))
    assert sum(line.endswith("winner") for line in words(svg)) == len(view.winners)
    assert pixels(svg).height > 400


def test_a_hand_is_drawn_only_for_a_view_that_has_one():
    view = positions("lost_cities")[0].view
    public = msgspec.structs.replace(view, seat=None, hand=None)
    assert set(view.hand) <= set(words(drawn("lost_cities", view)))
    assert not set(view.hand) & set(words(drawn("lost_cities", public)))
    assert drawn("lost_cities", public, [view.hand[0], "discard"]) == drawn("lost_cities", public)
