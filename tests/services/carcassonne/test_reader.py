import msgspec
import pytest

from tests.events.offline.test_position import advanced
from tests.services.carcassonne.matches import ALL
from turnlog import Malformed, Position, View
from turnlog_carcassonne import read_features, read_tile
from turnlog_carcassonne.messages import FeatureScored


def test_a_tile_is_read_as_it_lies():
    tile = read_tile("D", 1)
    assert (read_tile("D").edges, tile.edges) == ("CRFR", "RCRF")
    city, road, *fields = tile.segments
    assert (city.spot, city.edges, road.edges) == (("city", 0), (1,), (0, 2))
    assert {field.halves: field.cities for field in fields} == {
        (1, 4): (("city", 0),),
        (0, 5, 6, 7): (),
    }


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("Z",), "'Z' is no tile"), (("D", 4), "0 to 3, not 4"), (("D", -1), "not -1")],
)
def test_what_is_no_tile_is_refused(arguments, words):
    with pytest.raises(Malformed, match=words):
        read_tile(*arguments)


@pytest.mark.parametrize("options", [{"two_tile_city": 2}, {"expansions": ALL}])
@pytest.mark.parametrize("seed", range(3))
def test_features_agree_with_the_rules_scoring(options, seed):
    position = advanced(Position.start("carcassonne", 4, options, seed), seed=seed)
    view = position.view()
    features = read_features(view)
    assert features == read_features(msgspec.json.decode(msgspec.json.encode(view), type=View))
    at = {part: feature for feature in features for part in feature.parts}
    for laid in view.table.tiles:
        garden = "expansions" in options and laid.illustration == "garden"
        for segment in read_tile(laid.tile, laid.rotation, garden=garden).segments:
            assert at[(laid.x, laid.y), segment.spot].type == segment.spot[0]
    scored = [e for e in position.history if isinstance(e, FeatureScored) and not e.recall]
    assert len(scored) > 10
    for event in scored:
        meeple = event.meeples[0]
        feature = at[(meeple.x, meeple.y), (meeple.feature, meeple.segment)]
        assert (feature.value, sorted(feature.squares)) == (event.value, event.tiles)
        assert feature.complete != event.final
        assert list(feature.holders) == (event.seats if event.final else [])
        assert sum(features[city].complete for city in feature.cities) == event.cities
