"""Plays the matches whose exports a release is held to, and notes what they show."""

import json
from itertools import count

import msgspec

from tests.promises.releases import pack
from tests.services.carcassonne.foreign_files import bga_log, bga_notes, bga_result, imported, move
from tests.services.carcassonne.matches import stack
from turnlog import Chance, LocalReferee, Replay, load_game, verify
from turnlog.log import Signer
from turnlog_tournaments import Bundle, audit

PLAYERS = ["ann", "Zoë Müller", "irc:bob", "李雷", "eve", "web:abcdefghijkl"]
EXPANSIONS = ["river", "abbot", "inns_and_cathedrals"]
CLOCK = {"seconds": 900, "increment": 5}


class Match:
    """Each command comes a second or so after the last."""

    def __init__(self, game, id, signer):
        self.game, self.id, self.at = load_game(game), id, 1_800_000_000_000
        self.referee = LocalReferee(game, seed=id, signer=signer, now=lambda: self.at)
        self.dice, self.ids = Chance(id.encode()).dice("moves"), count(1)
        self.receipt, self.keys = None, {}

    def send(self, type, player=None, outages=(), via=None, **fields):
        self.at += 700 + self.dice.below(900)
        command = {"id": f"c{next(self.ids)}", "match_id": self.id, "player": player}
        command |= {"command": {"type": type, **fields}, "include": ["receipt"]}
        if via:
            command["via"] = via
        elif key := self.keys.get(player):
            head = self.receipt["head"]
            signed = key.sign(self.game.name, self.id, player, head, command["command"])
            command["signed"] = msgspec.to_builtins(signed)
            command["expect_version"] = self.receipt["version"]
        reply = json.loads(self.referee.handle(json.dumps(command).encode(), outages))
        assert reply["ok"], reply
        self.receipt = reply["receipt"]
        return self

    def start(self, seats, **fields):
        self.send("create", players=PLAYERS[:seats], check_in=600, **fields)
        for player in PLAYERS[:seats]:
            self.send("join", player, entropy=f"{self.dice.below(2**32):08x}")
        return self

    def look(self):
        """As the player to move."""
        player = self.referee.view(self.id).to_move
        return self.referee.send(self.id, {"type": "view"}, player=player, include=["legal"])

    def play(self, turns=10_000, outages=()):
        """Mostly sensible moves, which score, and some at random. Every third is typed,
        unless it is to be signed."""
        for turn in range(turns):
            if (player := self.referee.view(self.id).to_move) is None:
                break
            seen = self.look()
            view, legal = self.game.typed(seen.view), self.game.typed_moves(seen.legal)
            chosen = self.game.bots["sensible" if turn % 4 else "random"](view, legal, self.dice)
            typed = {"type": "say", "text": self.game.notate(chosen, view)}
            types = turn % 3 == 0 and player not in self.keys
            command = typed if types else msgspec.to_builtins(chosen)
            self.send(player=player, outages=outages, **command)
        return self

    def suffer(self):
        """An outage longer than any clock, then the arbiter's pause and gift of time."""
        down = self.at + 1
        self.at += 3_600_000
        self.play(1, outages=[(down, self.at)])
        self.send("pause", reason="A fire drill").send("resume")
        return self.send("add_time", who=PLAYERS[0], seconds=60)

    def time_out(self):
        self.at += 8 * 24 * 3_600_000
        return self.send("timeout")


def matches(signer):
    def new(game, id):
        return Match(game, id, signer)

    short = {"rounds": 2, "sixth_colour": True, "turn_limit": 20}
    yield new("lost_cities", "classic").start(2).play()
    yield new("lost_cities", "clocked").start(2, options=short, clock=CLOCK).play(5).suffer().play()
    yield new("lost_cities", "resigned").start(2).play(3).send("resign", "ann")
    yield new("lost_cities", "no-show").send("create", players=PLAYERS[:2], check_in=60).time_out()
    lobby = new("lost_cities", "expired").send("create", "ann", labels={"channel": "#games"})
    yield lobby.send("join", "eve").send("leave", "eve").time_out()
    deck = [colour + value for colour in "YBWGR" for value in [*"III23456789", "10"]]
    fixed = {"players": PLAYERS[:2], "options": {"rounds": 1}, "deal": {"decks": [deck]}}
    yield new("lost_cities", "fixed-deal").send("create", **fixed).play()
    capped = CLOCK | {"max_seconds": 905}
    yield new("lost_cities", "capped").start(2, options=short, clock=capped, rules_version=1).play()
    lobby = new("lost_cities", "declined").send("create", players=PLAYERS[:2], check_in=60)
    yield lobby.send("leave", "ann", decline=True)
    lobby = new("lost_cities", "called").send("create", players=PLAYERS[:2], check_in=60)
    yield lobby.send("pause").send("resume").send("end_check_in", reason="The hall closes")

    yield new("carcassonne", "classic").start(2).play()
    match = new("carcassonne", "surveyors").start(3, options={"surveyors": "original"}, clock=CLOCK)
    yield match.play(10).suffer().send("resign", PLAYERS[1]).play()
    options = {"surveyors": "2", "open_piles": True, "two_tile_city": 2}
    match = new("carcassonne", "surveyors-2").start(5, options=options, clock={"move_seconds": 60})
    yield match.play(10).time_out().play(10).send("forfeit", who="eve", reason="Left").play()
    yield new("carcassonne", "surveyors-2-543").start(2, options={"surveyors": "2-543"}).play()
    yield new("carcassonne", "aborted").start(2).play(4).send("abort", reason="Wrong table")
    # Once the first city is closed, the second tile fits nowhere.
    match = new("carcassonne", "discard").start(2, deal={"tiles": stack("E C")})
    yield match.send("say", "ann", text="0,-1 r2").play()
    for expansion in EXPANSIONS:
        yield new("carcassonne", expansion).start(2, options={"expansions": [expansion]}).play()
    options = {"surveyors": "2", "expansions": EXPANSIONS}
    yield new("carcassonne", "everything").start(6, options=options).play()

    options = {"early_exhibitions_for_two": True, "may_stop": True}
    yield new("thebes", "classic").start(3).play()
    yield new("thebes", "clocked").start(2, options=options, clock=CLOCK).play(5).suffer().play()
    yield new("thebes", "four").start(4).play(20).send("resign", PLAYERS[2]).play()
    yield new("thebes", "on-time").start(2, clock=CLOCK).play(6).time_out()
    match = new("thebes", "stopped").start(2, options=options)
    while {"type": "stop"} not in match.look().legal:
        match.play(1)
    yield match.send("stop", match.look().player).play()
    # One seat has a key, one signs unasked, and the operator resigns for the third.
    match = new("thebes", "signed")
    match.keys = {player: Signer() for player in PLAYERS[:2]}
    match.start(3, keys=[match.keys["ann"].public_key, None, None]).play(10)
    yield match.send("resign", PLAYERS[2], via="operator").play()


def as_if_from_elsewhere(log):
    moves, discarded = [], []
    for record in map(json.loads, log.records):
        for event in record["events"]:
            if event["type"] == "tile_discarded":
                discarded.append(event["tile"])
            elif event["type"] == "tile_placed":
                place = [event[key] for key in ("seat", "tile", "x", "y", "rotation")]
                moves.append(move(*place, record["command"].get("meeple"), discarded))
                discarded = []
    result = bga_result(*({"score": score} for score in Replay(log).view().scores))
    return imported(bga_log([*bga_notes(moves, discarded), result])).log


def shown(log, keys):
    """All that must come out the same in every later release."""
    replay, middle = Replay(log), (len(log.records) + 1) // 2
    last, players = replay.view(), replay.view(middle).players
    verdict = msgspec.to_builtins(verify(log, keys if log.seal else ()))
    del verdict["ignored"]
    views = [replay.view(middle, player) for player in (None, *players)]
    return json.loads(msgspec.json.encode({"verdict": verdict, "last": last, "middle": views}))


def audited(bundle, keys):
    found = json.loads(msgspec.json.encode(audit(bundle, keys)))
    for each in (*found["rulings"], *found["incidents"]):
        del each["detail"]  # Words may change.
    return found


def make(release, bundles, bundles_key):
    signer = Signer()
    keys = [signer.public_key, bundles_key]
    played = list(matches(signer))
    logs = [match.referee.export(match.id) for match in played]
    logs.append(as_if_from_elsewhere(next(log for log in logs if log.game == "carcassonne")))
    expected = {"keys": keys, "matches": {}, "tournaments": {}}
    expected["receipts"] = {f"{match.game.name}-{match.id}": match.receipt for match in played}
    for log in logs:
        name = f"{log.game}-{log.match_id}"
        expected["matches"][name] = shown(log, keys)
        assert expected["matches"][name]["verdict"]["ok"], name
        pack(release / "exports" / f"{name}.jsonl.gz", log.dump())
    for name, data in bundles.items():
        expected["tournaments"][name] = audited(Bundle.parse(data), keys)
        assert expected["tournaments"][name]["ok"], name
        pack(release / "exports" / f"{name}.jsonl.gz", data)
    pack(release / "exports.json.gz", expected)
