"""Positions to draw, and ways to read a picture back."""

import io
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec
from PIL import Image

import turnlog_carcassonne
import turnlog_lost_cities
import turnlog_thebes
from turnlog.drawing import png_of
from turnlog.offline.local import LocalReferee
from turnlog.rules import Chance

SVG = "{http://www.w3.org/2000/svg}"
TABLES = {
    "lost_cities": (turnlog_lost_cities.GAME, 2, {"rounds": 2}),
    "carcassonne": (turnlog_carcassonne.GAME, 5, {"surveyors": "2"}),
    "expansions": (
        turnlog_carcassonne.GAME,
        6,
        {"surveyors": "2", "expansions": ["river", "abbot", "inns_and_cathedrals"]},
    ),
    "thebes": (turnlog_thebes.GAME, 4, {}),
}
NAMES = {
    "script": "<script>",
    "cdata": ']]> &lt; "',
    "hebrew": "שלום עולם",
    "arabic": "ann مرحبا",
    "emoji": "🎲👍",
    "chinese": "漢字",
    "not_xml": "a\x00\uffff\ud800",
    "override": "\u202eann",
    "unseen": "\u200b",
    "accents": "Z" + "\u0301" * 127,
    "wide": "W" * 128,
    "wide_chinese": "漢" * 128,
    "widest": "﷽" * 128,
}


class Position(NamedTuple):
    view: object
    """As the player to move sees it, or the public once the match is over."""
    paths: list[tuple[str, ...]]
    """The keys of each legal move's steps."""


@cache
def positions(name):
    """Each position of one match between sensible bots."""
    game, seats, options = TABLES[name]
    referee, found = LocalReferee(game, seed=3), []
    players = ["ann", "bob", "cy", "di", "eve", "flo"][:seats]
    create = {"type": "create", "players": players, "options": options}
    view = referee.send("m1", create, include=["view"]).unwrap().view
    dice = Chance(b"pictures").dice(name)
    while player := view.to_move:
        reply = referee.send("m1", {"type": "view"}, player=player, include=["legal"])
        seen = game.typed(reply.view)
        legal = game.typed_moves(reply.legal)
        found.append(Position(seen, [tuple(s.key for s in game.steps(m, seen)) for m in legal]))
        move = game.bots["sensible"](seen, legal, dice)
        view = referee.send("m1", move, player=player, include=["view"]).unwrap().view
    return [*found, Position(game.typed(view), [])]


def called(view, name):
    """The view with its first player renamed."""
    to_move = name if view.to_move == view.players[0] else view.to_move
    return msgspec.structs.replace(view, players=[name, *view.players[1:]], to_move=to_move)


def elements(svg):
    return list(ElementTree.fromstring(svg).iter())


def words(svg):
    return [element.text or "" for element in elements(svg) if element.tag == f"{SVG}text"]


def picks(svg):
    return {element.get("data-pick") for element in elements(svg)} - {None}


def pixels(svg, width=400):
    return Image.open(io.BytesIO(png_of(svg, width))).convert("RGB")
