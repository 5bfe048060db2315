"""A tournament in process, with the conductor's steps taken by hand."""

import msgspec

from turnlog import LocalReferee
from turnlog import tournament_messages as messages
from turnlog.log import Signer, digest
from turnlog.tournament_messages import Entry, Outcome, Settings, tournament_in
from turnlog_tournaments import HANDLER, Bundle
from turnlog_tournaments.domain import pairing
from turnlog_tournaments.domain.orders import creation, orders, outcome_of

SHORT = {"rounds": 1, "turn_limit": 4}
NOW = 1_767_225_600_000
LEAGUE = {"format": "league", "ends": NOW + 3_600_000}


class Cup:
    """Seeds follow the order of entry. `players` is a count, or names with blanks between."""

    def __init__(self, players, game="lost_cities", start=True, version=msgspec.UNSET, **settings):
        names = players.split() if isinstance(players, str) else [f"p{n}" for n in range(players)]
        options = SHORT if game == "lost_cities" else {}
        settings = {"game": game, "seeding": "entry", "options": options, **settings}
        self.signer = Signer()
        self.pens = {
            name: Signer() for name in names if settings.get("signed") and name[:4] != "bot:"
        }
        self.time = NOW
        self.referee = LocalReferee(HANDLER, seed=1, signer=self.signer, now=lambda: self.time)
        self.matches = LocalReferee(game, seed=1, signer=self.signer, now=lambda: self.time)
        entrants = [Entry(name, key=self.key_of(name)) for name in names]
        self.send(messages.Create(msgspec.convert(settings, Settings), entrants, {}, version))
        if start:
            self.send(messages.Start())

    def key_of(self, player):
        return self.pens[player].public_key if player in self.pens else msgspec.UNSET

    def send(self, action, player=None, **options):
        return self.referee.send("cup", action, player=player, **options).unwrap()

    def refusal(self, action, player=None):
        before = self.view.version
        reply = self.referee.send("cup", action, player=player)
        assert not reply.ok and self.view.version == before
        return reply.error

    @property
    def view(self):
        return self.referee.view("cup")

    @property
    def now(self):
        return tournament_in(self.view)

    @property
    def tables(self):
        return [table for played in self.now.open_rounds for table in played.tables]

    @property
    def seats(self):
        return [" ".join(table.players) for table in self.tables]

    @property
    def ranking(self):
        return [(row.rank, row.player) for row in self.now.standings]

    def row(self, player):
        return next(row for row in self.now.standings if row.player == player)

    def table_of(self, player):
        return next(table for table in self.tables if player in table.players)

    def pair(self):
        now, tables = self.now, []
        if pairing.swiss_is_next(now):
            field = pairing.field_of(now)
            tables = field.by_seed(pairing.best(field))
        self.send(messages.Pair(len(now.rounds) + 1, tables))
        return self.seats

    def finish(self, score=None, **scores):
        """Reports every live match, by default as won by whoever starts."""
        outcomes = []
        for table in self.tables:
            if table.live:
                points = [
                    score(player) if score else scores.get(player, -seat)
                    for seat, player in enumerate(table.live.players)
                ]
                ranks = [1 + sum(other > own for other in points) for own in points]
                outcomes.append(Outcome(table.match_id, "0", "completed", ranks, points))
        if outcomes:
            self.send(messages.Report(outcomes))

    def no_show(self, *absent):
        table = self.table_of(absent[0])
        scores = [0] * len(table.live.players)
        self.send(messages.Report([Outcome(table.match_id, "0", "no_show", [], scores, absent)]))

    def run(self, score=None):
        while self.now.waiting_for == "pairing" or any(table.live for table in self.tables):
            if self.now.waiting_for == "pairing":
                self.pair()
            self.finish(score)

    def win(self, *winners):
        """Reports a game for each in turn: 10 to 4, or for None a draw at the first table."""
        for winner in winners:
            live = (self.table_of(winner) if winner else self.tables[0]).live
            scores = [4 if winner not in (None, player) else 10 for player in live.players]
            ranks = [1 + (score < 10) for score in scores]
            self.send(messages.Report([Outcome(live.match_id, "0", "completed", ranks, scores)]))

    def play_match(self, order, referee=None, **changes):
        """Plays an order as a real match, perhaps not as it was ordered. Gives its log."""
        referee, id = referee or self.matches, order.attempt.match_id
        create = creation(self.view, self.now.settings, order)
        referee.send(id, msgspec.structs.replace(create, **changes)).unwrap()
        for player in referee.view(id).awaiting:
            referee.send(id, {"type": "join", "entropy": player}, player=player).unwrap()
        if order.attempt.called_off:
            referee.send(id, {"type": "abort"}).unwrap()
        referee.play_out(id, dict.fromkeys(referee.view(id).players, "random"))
        return referee.export(id)

    @property
    def due(self):
        return [order for order in orders(self.now) if order.attempt.outcome is None]

    def count(self, log, **changes):
        outcome = msgspec.structs.replace(outcome_of(log.records[-1]), **changes)
        self.send(messages.Report([outcome]))

    def play_to_the_end(self):
        while self.due or self.now.waiting_for == "pairing":
            for order in self.due:
                self.count(self.play_match(order))
            if self.now.waiting_for == "pairing":
                self.pair()
        self.send(messages.Close())
        return self.bundle()

    def bundle(self):
        logs = [self.matches.export(order.attempt.match_id) for order in orders(self.now)]
        return Bundle(self.referee.export("cup"), logs)


def send_signed(referee, id, action, player, pen):
    log = referee.export(id)
    signed = pen.sign(log.game, id, player, digest(log.records[-1]), action)
    return referee.send(id, action, player=player, expect_version=len(log.records), signed=signed)


def paired(players=4, **settings):
    cup = Cup(players, **settings)
    cup.pair()
    return cup


def by_seed(player):
    """A score by which the earlier of p0, p1, ... always wins."""
    return -int(player[1:])
