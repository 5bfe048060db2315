"""Matches in process, with the first tiles and the active scoring tiles chosen by the test."""

import random
from collections import Counter

from tests.support.bare_rules import BareRules
from turnlog import LocalReferee
from turnlog_carcassonne import GAME
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.surveyors import SET_UPS, SURVEYED, candidates

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
ALL = ["river", "abbot", "inns_and_cathedrals"]


def stack(first="", expansions=()):
    """All tiles, starting with these. What is left of a river comes before the land."""
    names, options = first.split(), Options(expansions=tuple(expansions))
    named = Counter(name.rstrip("0123456789") for name in names)
    river, land = (
        list((Counter(letter for letter, _ in tiles) - named).elements())
        for tiles in (options.river_tiles, options.land_tiles)
    )
    return names + river + sorted(land, reverse=True)


def rings(*active, set_up="2"):
    """Full rings, with these ids on top."""
    return {
        feature: sorted(candidates(set_up, feature, ()), key=lambda tile: tile not in active)[
            : SET_UPS[set_up].sizes[feature]
        ]
        for feature in SURVEYED
    }


def create(players=2, seed=0, **fields):
    referee = LocalReferee("carcassonne", seed=seed)
    return referee, referee.send("m", {"type": "create", "players": NAMES[:players], **fields})


class Match:
    def __init__(self, first=None, *, players=2, active=(), seed=0, deal=None, **options):
        if first is not None:
            deal = {"tiles": stack(first, options.get("expansions", ()))}
        if active:
            options["surveyors"], deal["rings"] = "2", rings(*active)
        self.referee, reply = create(players, seed, options=options, deal=deal)
        self.events = reply.unwrap().events

    @property
    def view(self):
        return self.referee.view("m")

    @property
    def table(self):
        return self.view.table

    def ask(self, *include):
        return self.referee.send("m", {"type": "view"}, player=self.view.to_move, include=include)

    def send(self, command, player=None):
        """Text is notation, and a mapping is a command. The sender is the player to move."""
        if isinstance(command, str):
            command = {"type": "say", "text": command}
        player = player or self.view.to_move
        reply = self.referee.send("m", command, player=player, include=["view", "text"])
        self.events += reply.events or []
        return reply

    def play(self, *moves):
        return [self.send(move).unwrap() for move in moves][-1]

    def refusal(self, move):
        before = self.view
        error = self.send(move).error
        assert error is not None
        assert self.view == before
        return error

    def all(self, kind):
        return [event for event in self.events if event["type"] == kind]


def turn(x, y, rotation, meeple=None):
    return {"type": "turn", "x": x, "y": y, "rotation": rotation, "meeple": meeple}


class BareGame(BareRules):
    rules = GAME.rules[1]

    def __init__(self, seats=2, seed=0, deal=None, **options):
        super().__init__(GAME.options(**options), seats, seed, deal)
        self.random = random.Random(seed)

    def compact_move(self):
        """Random, but drawn to crowded squares, where features get completed and joined."""
        gaps = self.table.landscape.gaps
        legal = self.legal()
        weights = [
            12 ** -gaps[move.x, move.y].needs.count(".")
            * (0.15 if move.meeple and move.meeple[0] == "field" else 1)
            for move in legal
        ]
        return self.random.choices(legal, weights)[0]
