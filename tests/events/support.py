import json

import rfc8785

from turnlog import LocalReferee, Log
from turnlog.log import digest

COLOURS = "YBWGR"
DECK = [colour + rank for colour in COLOURS for rank in [*"III23456789", "10"]]
"""Unshuffled: ann holds yellow investments and 2 to 6; bob yellow 7 to 10, then blue."""


def discard(card):
    return {"type": "turn", "action": "discard", "card": card, "draw": "deck"}


class Table:
    """One match in process, with a clock that the test moves."""

    def __init__(self, game="lost_cities", match_id="m", **referee):
        self.now = 1_000_000
        self.match_id = match_id
        self.referee = LocalReferee(game, seed=1, now=lambda: self.now, **referee)

    def send(self, command, player=None, **envelope):
        command = {"type": command} if isinstance(command, str) else command
        return self.referee.send(self.match_id, command, player=player, **envelope)

    def ok(self, command, player=None, **envelope):
        return self.send(command, player, **envelope).unwrap()

    def code(self, command, player=None, **envelope):
        """The code of the refusal that the command must get, which must change nothing."""
        before = self.send("view").head
        reply = self.send(command, player, **envelope)
        assert not reply.ok
        assert self.send("view").head == before
        return reply.error.code

    def create(self, player=None, **fields):
        self.ok({"type": "create", **fields}, player)
        return self

    def move(self, **envelope):
        player = self.view().to_move
        legal = self.ok("view", player, include=["legal"]).legal
        return self.send(legal[0], player, **envelope)

    def view(self, player=None):
        return self.referee.view(self.match_id, player)

    def log(self):
        return self.referee.export(self.match_id)


def dealt(**fields):
    deal = {"decks": [DECK]}
    return Table().create(players=["ann", "bob"], options={"rounds": 1}, deal=deal, **fields)


def finished(table):
    table.referee.play_out(table.match_id, dict.fromkeys(table.view().players, "sensible"))
    return table


def forged(log, signer, change):
    """What a dishonest server would publish: records changed, then hashed and signed again."""
    records = [json.loads(record) for record in log.records]
    change(records)
    lines, head = [], None
    for version, record in enumerate(records, 1):
        lines.append(rfc8785.dumps(record | {"version": version, "prev": head}))
        head = digest(lines[-1])
    return Log(lines, signer.seal(head))
