import msgspec
import pytest

from turnlog import Malformed, load_game
from turnlog.rules import read_options


def read(game, *typed):
    return read_options(load_game(game), [each.split("=", 1) for each in typed])


@pytest.mark.parametrize(
    "typed",
    [
        ["expansions=river,inns_and_cathedrals"],
        ["expansions=River, Inns-and-Cathedrals,"],
        ['expansions=["river", "inns_and_cathedrals"]'],
        ["expansions=[river,inns_and_cathedrals]"],
        ["expansions=river", "expansions=inns_and_cathedrals"],
    ],
)
def test_a_list_can_be_typed_in_many_ways(typed):
    assert read("carcassonne", *typed) == {"expansions": ["river", "inns_and_cathedrals"]}


def test_the_type_settles_what_a_text_means():
    typed = ("surveyors=2", "two_tile_city=2", "open_piles=Yes", "expansions=none", "leave_out=")
    wanted = {"surveyors": "2", "two_tile_city": 2, "open_piles": True}
    assert read("carcassonne", *typed) == wanted | {"expansions": [], "leave_out": []}
    assert read("lost_cities", "turn_limit=null", "rounds=2") == {"turn_limit": None, "rounds": 2}


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("expansions=river,dragon", "It takes any of abbot,inns_and_cathedrals,river."),
        ("expansion=river", "no option `expansion`. It has: surveyors"),
    ],
)
def test_a_mistake_is_refused_with_the_choices(typed, why):
    with pytest.raises(Malformed, match=why):
        read("carcassonne", typed)


@pytest.mark.parametrize("name", ["lost_cities", "carcassonne", "thebes"])
def test_a_form_can_be_built_from_each_games_options(name):
    schema = msgspec.json.schema(load_game(name).options)["$defs"]["Options"]
    for option in schema["properties"].values():
        assert option["title"] and option["description"]
        choices = {choice["const"] for choice in option.get("x-choices", ())}
        assert choices == set(option.get("items", option).get("enum", choices))
        assert choices or option.get("type") not in ("array", "string")
