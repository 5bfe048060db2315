"""What an author is told when a game cannot be taken on."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from msgspec import Struct

from tests.events.conformance.race import RACE, RULES, Walk, Walked
from tests.outside_game.support import register
from tests.services.cli.support import environment
from tests.support.shared import ROOT
from turnlog import Action, Event
from turnlog.conformance import check_game
from turnlog_gateway.gateway import ROUTE_NAMES
from turnlog_gateway.web.openapi import document


class Join(Action, tag="join"):
    pass


class Ended(Event, tag="match_ended"):
    pass


class Stride(Action, tag="walk"):
    pass


class Opaque:
    pass


class Lax(Struct):
    pass


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "My Game"}, "lower-case letters"),
        ({"name": "a}:b"}, "lower-case letters"),
        ({"name": "tournaments"}, "is reserved"),
        ({"name": "gateway"}, "is reserved"),
        ({"seats": (2, 3)}, "`seats` must be a range"),
        ({"seats": range(2, 2)}, "`seats` must be a range"),
        ({"rules": RULES}, "`rules` must map"),
        ({"options": None}, "`options` must be a msgspec Struct"),
        ({"options": Lax}, "a typo would be ignored"),
        ({"bots": {}}, "`bots` is empty"),
        ({"moves": Walk}, "`moves` must be a tuple"),
        ({"moves": (Walked,)}, "subclasses of `Action`"),
        ({"moves": (Walk, Join)}, r"its own use for the types \['join'\]"),
        ({"events": (Walked, Ended)}, r"its own use for the types \['match_ended'\]"),
        ({"moves": (Walk, Stride)}, "two of its `moves` have the type 'walk'"),
        ({"table_view": Opaque}, "`table_view` has no form in JSON.*Opaque"),
    ],
)
def test_a_badly_described_game_is_refused_with_the_cause(change, cause):
    with pytest.raises(AssertionError, match=cause):
        check_game(replace(RACE, **change))


@pytest.mark.filterwarnings("ignore:.*Reserved kwarg")
def test_the_gateway_knows_which_names_its_routes_take():
    firsts = {path.split("/")[2] for path in document()["paths"] if path.startswith("/v1/")}
    assert firsts - {"{game}", "tournaments"} == ROUTE_NAMES


RACE_WITH = """
from dataclasses import replace
from tests.events.conformance.race import RACE, Walk
from turnlog import Action, Importer
class Envelope(Action, tag="envelope"): pass
class Create(Action, tag="make"): pass
class Failure(Action, tag="fail"): pass
CLUMSY = Importer('clumsy', lambda document: document['absent'], None)
GAME = replace(RACE, {})
"""
# Package -> (the name that it registers, its source, what is wrong).
PACKAGES = {
    "typo": ("typo", "def (", "raised SyntaxError"),
    "quitter": ("quitter", "raise SystemExit('no')", "raised SystemExit: no"),
    "empty": ("empty", "", "raised AttributeError"),
    "number": ("number", "GAME = 5", "not a `turnlog.Game`"),
    "alias": ("alias", RACE_WITH.format(""), "must have the game's own name, 'race'"),
    "cups": ("tournaments", RACE_WITH.format("name='tournaments'"), "is reserved"),
    "first": ("twice", RACE_WITH.format("name='twice'"), "has that name too"),
    "second": ("twice", RACE_WITH.format("name='twice'"), "has that name too"),
}
# It sorts first, its classes are named like ours, and its importer fails on any file.
AWKWARD = (
    "name='awkward', moves=(Walk, Envelope, Create, Failure), importers=[Importer('x', abs, 0)]"
)
REPORT = """
import json, sys
from tests.services.carcassonne.foreign_files import imported, jcloisterzone_save, move
from turnlog import Refusal, game_names, load_game
from turnlog.match import registered_names
from turnlog.runtime import Settings
from turnlog_gateway.access.limits import Limits
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.web.openapi import document

said = {}
for name in registered_names():
    try:
        said[name] = load_game(name).title
    except Refusal as refusal:
        said[name] = refusal.message
served = Gateway(Settings(redis_url=sys.argv[1]), Limits()).games
document(served)
source = imported(jcloisterzone_save([move(0, "U", 1, 0, 1)])).source
print(json.dumps([game_names(), served, said, source]))
"""


def test_broken_packages_are_left_out_and_each_is_named_once(tmp_path):
    for package, (name, source, _) in PACKAGES.items():
        register(tmp_path, package, name, source)
    register(tmp_path, "usurper", "thebes", RACE_WITH.format("name='thebes'"))
    register(tmp_path, "awkward", "awkward", RACE_WITH.format(AWKWARD))
    register(tmp_path, "tokens", "tokens", RACE_WITH.format("name='tokens'"))
    env = environment(PYTHONPATH=tmp_path)
    done = subprocess.run(
        [sys.executable, "-c", REPORT, f"unix://{tmp_path}/unused.sock"],
        env=env,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    names, served, said, source = json.loads(done.stdout)
    assert {"awkward", "carcassonne", "lost_cities", "thebes"} <= set(names)
    assert (said["thebes"], source) == ("Thebes", "jcloisterzone")
    assert set(names) - set(served) == {"tokens"}
    assert done.stderr.count("'tokens' is not served: /v1/tokens is another route") == 1
    for name, _, cause in PACKAGES.values():
        assert name not in names and cause in said[name]
        assert done.stderr.count(said[name]) == 1
