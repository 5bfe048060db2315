"""A slow second referee. It searches the map afresh for every question, and takes nothing from
the engine but the file of tile designs."""

import json
import math
from collections import Counter

from tests.support.shared import ROOT

DESIGNS = {
    design["letter"]: design
    for design in json.loads((ROOT / "services/turnlog_carcassonne/data/tiles.json").read_text())
}
OFFSETS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
PLURALS = {"city": "cities", "road": "roads", "field": "fields"}


class FloodFill:
    """A piece is (x, y, type, index)."""

    def __init__(self, seats, rings):
        self.tiles = {(0, 0): ("D", 0, 0)}
        self.meeples = {}
        self.scores = [0] * seats
        self.rings = rings
        self.advances = 0
        self.used = set()

    def supply(self):
        return [7 - list(self.meeples.values()).count(seat) for seat in range(len(self.scores))]

    def design(self, square):
        return DESIGNS[self.tiles[square][0]]

    def pieces(self, x, y):
        design = self.design((x, y))
        found = [(x, y, kind, i) for kind, key in PLURALS.items() for i in range(len(design[key]))]
        return found + [(x, y, "monastery", 0)] * design["monastery"]

    def printed(self, piece):
        return self.design(piece[:2])[PLURALS[piece[2]]][piece[3]]

    def rim(self, piece):
        rotation = self.tiles[piece[:2]][2]
        if piece[2] == "field":
            return [(half + 2 * rotation) % 8 for half in self.printed(piece)["halves"]]
        return [(edge + rotation) % 4 for edge in self.printed(piece)["edges"]]

    def fill(self, start):
        """All pieces of a feature, and whether it is closed."""
        x, y, kind, _ = start
        if kind == "monastery":
            return {start}, len(self.block(x, y)) == 9
        found, waiting, closed = {start}, [start], kind != "field"
        while waiting:
            piece = waiting.pop()
            for place in self.rim(piece):
                edge, facing = (place // 2, place ^ 5) if kind == "field" else (place, place ^ 2)
                beyond = (piece[0] + OFFSETS[edge][0], piece[1] + OFFSETS[edge][1])
                if beyond not in self.tiles:
                    closed = False
                    continue
                (met,) = (p for p in self.pieces(*beyond) if p[2] == kind and facing in self.rim(p))
                if met not in found:
                    found.add(met)
                    waiting.append(met)
        return found, closed

    def block(self, x, y):
        around = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        return [square for square in around if square in self.tiles]

    def squares(self, pieces):
        x, y, kind, _ = next(iter(pieces))
        return self.block(x, y) if kind == "monastery" else {piece[:2] for piece in pieces}

    def pennants(self, pieces):
        return sum(self.printed(piece)["pennants"] for piece in pieces if piece[2] == "city")

    def fits(self, letter, x, y, rotation):
        touches = False
        for edge, (dx, dy) in enumerate(OFFSETS):
            if other := self.tiles.get((x + dx, y + dy)):
                touches = True
                theirs = DESIGNS[other[0]]["edges"][(edge + 2 - other[2]) % 4]
                if theirs != DESIGNS[letter]["edges"][(edge - rotation) % 4]:
                    return False
        return touches

    def legal(self, seat, letter):
        moves = set()
        empty = {(x + dx, y + dy) for x, y in self.tiles for dx, dy in OFFSETS} - set(self.tiles)
        for x, y in empty:
            for rotation in range(DESIGNS[letter]["orientations"]):
                if not self.fits(letter, x, y, rotation):
                    continue
                moves.add((x, y, rotation, None))
                self.tiles[x, y] = (letter, 0, rotation)
                for piece in self.pieces(x, y) if self.supply()[seat] else ():
                    if not self.fill(piece)[0] & set(self.meeples):
                        moves.add((x, y, rotation, piece[2:]))
                del self.tiles[x, y]
        return moves

    def play(self, seat, letter, copy, x, y, rotation, meeple):
        self.tiles[x, y] = (letter, copy, rotation)
        if meeple:
            self.meeples[x, y, *meeple] = seat
        scored = False
        for pieces, closed in self.claimed():
            if closed:
                scored = True
                kind = next(iter(pieces))[2]
                value = len(self.squares(pieces)) + self.pennants(pieces)
                value *= 2 if kind == "city" else 1
                ring = self.rings.get(kind)
                tile = ring[self.advances % len(ring)] if ring else ""
                self.used.add(tile)
                self.pay(pieces, self.surveyed(tile, value, pieces), tile.endswith("jury"))
        self.advances += scored

    def claimed(self):
        for piece in list(self.meeples):
            if piece in self.meeples:
                yield self.fill(piece)

    def pay(self, pieces, points, everyone=False):
        present = Counter(self.meeples.pop(piece) for piece in pieces if piece in self.meeples)
        for seat, count in present.items():
            if everyone or count == max(present.values()):
                self.scores[seat] += points

    def surveyed(self, tile, value, pieces):
        squares = self.squares(pieces)
        art = [self.design(square)["copies"][self.tiles[square][1]] for square in squares]
        edges = [self.design(square)["edges"] for square in squares]
        caps = sum(self.tiles[square][0] in "DEHIJKL" for square in squares)
        sheds = art.count("cowshed") + art.count("pigsty") + art.count("donkey_stable")
        return {
            "": value,
            "citizens_jury": value,
            "bad_neighbourhood": value - 2 * caps,
            "siege": value + self.pennants(pieces),
            "wealth": value + 3,
            "poverty": value - 3,
            "highway": 5,
            "privilege": 5,
            "plague": math.ceil(value / 2),
            "street_fair": 2 * value,
            "peasant_uprising": value - art.count("farmhouse"),
            "farmers_market": value + sheds,
            "hermit": value - sum("C" in each for each in edges),
            "pilgrimage": value + sum("R" in each for each in edges),
        }[tile.partition("_")[2]]

    def finish(self):
        for pieces, _ in self.claimed():
            if next(iter(pieces))[2] != "field":
                self.pay(pieces, len(self.squares(pieces)) + self.pennants(pieces))
                continue
            beside = [(*p[:2], "city", i) for p in pieces for i in self.printed(p)["cities"]]
            cities = {frozenset(city) for city, closed in map(self.fill, beside) if closed}
            self.pay(pieces, 3 * len(cities))
