"""Nothing public goes away, is renamed or comes to need more. Additions pass."""

import json
import re
import shutil
from importlib import import_module

import msgspec
import pytest

import turnlog
from tests.promises import surface
from tests.promises.releases import CURRENT, ROOT, holding
from tests.promises.surface import command_line, messages, python
from turnlog_cli import parsers
from turnlog_cli.parsers import common, services
from turnlog_gateway.web import openapi


@pytest.fixture(scope="module")
def now():
    return surface.current()


@pytest.mark.parametrize("release", holding(surface.FILE), ids=lambda release: release.name)
def test_all_that_a_release_promised_is_still_there(release, now):
    assert surface.broken(surface.read(release), now) == []


def test_docs_and_examples_import_only_public_names():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.py")]
    used = set()
    for text in (path.read_text("utf-8") for path in files):
        for module, names in re.findall(r"from (turnlog[\w.]*) import (\([^)]*|.*)", text):
            used |= {(module, name) for name in re.findall(r"\w+", names)}
        assert not re.search(r"\bclient\.bus\b", text)
    public = {(module, name) for module in python.PUBLIC for name in import_module(module).__all__}
    assert ("turnlog", "Client") in used
    assert {each for each in used if each[0] != "turnlog_scoop"} - public == set()


def breaks(part, change):
    """What the guard says of one part of the real surface once `change` has been made."""

    def read():
        found = {}
        for subject, aspects in part():
            found.setdefault(subject, {}).update(aspects)
        return found

    then = read()
    change()
    now = read()
    assert now != then
    return "; ".join(surface.broken(then, now))


async def wider(self, game, match_id, player=None, version=None, quietly=False) -> turnlog.View: ...
async def renamed(self, game, id, player=None, version=None): ...
async def needier(self, game, match_id, player=None, version=None, *, token): ...
async def stricter(self, game, match_id, *, player=None, version=None): ...
def blocking(self, game, match_id, player=None, version=None): ...


@pytest.mark.parametrize(
    ("method", "said"),
    [
        (wider, "^$"),
        (renamed, "no longer takes match_id"),
        (needier, r"^turnlog.Client.view\(\) now needs token$"),
        (stricter, "no longer starts with game, match_id, player, version"),
        (blocking, "had call 'await'"),
        (None, r"Client.view\(\) is gone"),
    ],
)
def test_the_guard_tells_a_changed_method_from_a_wider_one(method, said, monkeypatch):
    found = breaks(python.surface, lambda: monkeypatch.setattr(turnlog.Client, "view", method))
    assert re.search(said, found)


def test_the_guard_misses_no_name_or_field(monkeypatch):
    def change():
        monkeypatch.setattr(turnlog, "__all__", [n for n in turnlog.__all__ if n != "verify"])
        bare = msgspec.defstruct("Button", ["label", "style"], module="turnlog_chat")
        monkeypatch.setattr("turnlog_chat.Button", bare)

    said = breaks(python.surface, change)
    assert "turnlog.verify() is gone" in said
    assert "Button no longer has data" in said and "Button() now needs style" in said


def test_the_guard_misses_no_command_flag_or_variable(monkeypatch):
    def change():
        monkeypatch.delitem(parsers.COMMANDS, "watch")
        monkeypatch.delitem(common._FLAGS, "feed_length")
        monkeypatch.delitem(services.GATEWAY_LIMITS, "burst")

    said = breaks(command_line.surface, change)
    assert "$ turnlog watch is gone" in said and "TURNLOG_GATEWAY_BURST" in said
    assert "$ turnlog worker no longer takes --feed-length X" in said


def test_the_guard_misses_no_route_or_parameter(monkeypatch):
    def change():
        del document["paths"]["/v1/me"]
        listing = document["paths"]["/v1/matches"]["get"]
        listing["parameters"] = [p for p in listing["parameters"] if p["name"] != "after"]
        listing["security"].remove({})

    document = messages.quietly(openapi.document)
    monkeypatch.setattr(openapi, "document", lambda: document)
    said = breaks(messages.routes, change)
    assert "GET /v1/me is gone" in said and "GET /v1/matches now needs a token" in said
    assert "GET /v1/matches no longer takes query after" in said


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda d: d["Turn"]["properties"].update(note={"type": "string"}), "^$"),
        (lambda d: d["Options"]["properties"]["rounds"].update(maximum=99), "^$"),
        (lambda d: d["Options"]["properties"]["rounds"].update(maximum=9), "had maximum 50"),
        (lambda d: d["Options"]["properties"]["rounds"].update(default=1), "had default 3"),
        (lambda d: d["Command"]["required"].append("player"), "Command now needs player"),
        (lambda d: d["Command"]["properties"]["player"]["anyOf"].pop(), "no longer takes null"),
        (lambda d: d["Turn"]["properties"]["draw"]["enum"].remove("red"), "the values red"),
        (lambda d: d["Turn"]["properties"]["type"].update(enum=["go"]), "`turn` is gone"),
        (lambda d: d["MatchEnded"]["properties"].pop("ranks"), "no longer has ranks"),
        (lambda d: d["Record"]["required"].remove("at"), "no longer always has at"),
        (lambda d: d["View"]["properties"].update(version={"type": "string"}), "gives string"),
    ],
)
def test_the_guard_tells_a_changed_message_from_a_wider_one(edit, said, monkeypatch, tmp_path):
    def change():
        schema = json.loads((tmp_path / "lost_cities.schema.json").read_bytes())
        edit(schema["$defs"])
        (tmp_path / "lost_cities.schema.json").write_text(json.dumps(schema))

    for name in ("lost_cities.schema.json", "asyncapi.json"):
        shutil.copy(messages.SCHEMAS / name, tmp_path)
    monkeypatch.setattr(messages, "SCHEMAS", tmp_path)
    assert re.search(said, breaks(messages.schemas, change))


@pytest.mark.parametrize(("what", "said"), [("pin", "x is gone"), ("goldens", "has its goldens")])
def test_no_pin_or_golden_is_written_over_unasked(what, said, now, monkeypatch):
    from tests.promises.__main__ import main

    monkeypatch.setattr(surface, "read", lambda release: {"x": {}})
    monkeypatch.setattr(surface, "current", lambda: now)
    monkeypatch.setattr(surface, "write", pytest.fail)
    monkeypatch.setattr("sys.argv", ["promises", what])
    assert CURRENT in holding(surface.FILE)
    with pytest.raises(SystemExit, match=said):
        main()
