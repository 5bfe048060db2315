"""A game's rules with no referee around them, for tests that arrange a table or play many games."""

from turnlog import Chance


class BareRules:
    """A subclass sets `rules`, so that an instance holds only state, and pickles."""

    def __init__(self, options, seats, seed, deal):
        self.table = self.rules.set_up(options, seats)
        self.piles = self.rules.hide(options, seats, Chance(str(seed).encode()), deal)
        self.events = []
        self.opening = self.apply(self.rules.start(self.table, self.piles))

    def apply(self, events):
        first = len(self.events)
        for event in events:
            self.rules.follow(self.piles, self.table, event)
            self.rules.evolve(self.table, event)
            self.events.append(event)
        return self.events[first:]

    def legal(self):
        return self.rules.legal(self.table, self.piles, self.table.to_move)

    def play(self, move):
        return self.apply(self.rules.decide(self.table, self.piles, self.table.to_move, move))
