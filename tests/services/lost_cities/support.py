"""Matches with chosen cards, played in notation. Ann has seat 0, and Bob seat 1."""

from turnlog import LocalReferee
from turnlog_lost_cities import GAME
from turnlog_lost_cities.cards import FIVE_COLOURS, SIX_COLOURS, full_deck

PLAYERS = ["ann", "bob"]


def deck(ann="", bob="", draws="", colours=FIVE_COLOURS):
    """A whole deck that begins as told. Other cards fill the gaps, yellow ones first."""
    ann, bob, draws = ann.split(), bob.split(), draws.split()
    rest = list(full_deck(colours))
    for card in ann + bob + draws:
        rest.remove(card)
    for hand in (ann, bob):
        hand += [rest.pop(0) for _ in range(8 - len(hand))]
    return ann + bob + draws + rest


class Match:
    def __init__(self, decks=None, seed=0, **options):
        self.referee = LocalReferee(GAME, seed=seed)
        deal = None if decks is None else {"decks": decks}
        create = {"type": "create", "players": PLAYERS, "options": options, "deal": deal}
        self.created = self.referee.send("m", create)

    def view(self, player=None):
        return GAME.typed(self.referee.view("m", player))

    @property
    def table(self):
        return self.view().table

    def send(self, move, player=None, include=()):
        command = {"type": "say", "text": move} if isinstance(move, str) else move
        return self.referee.send(
            "m", command, player=player or self.view().to_move, include=include
        )

    def turns(self, *moves):
        """Gives the last turn's events."""
        return [self.send(move).unwrap() for move in moves][-1].events

    def refusal(self, move, player=None):
        before = [self.view(name) for name in PLAYERS]
        error = self.send(move, player).error
        assert error, f"{move} was accepted"
        assert [self.view(name) for name in PLAYERS] == before
        return error

    def legal(self):
        return self.send({"type": "view"}, include=["text"]).text.moves

    def pass_turns(self, count):
        """Discards and draws from the deck."""
        for _ in range(count):
            events = self.turns(f"discard {self.view(self.view().to_move).hand[0]} draw deck")
        return events


def dealt(ann="", bob="", draws="", **options):
    colours = SIX_COLOURS if options.get("sixth_colour") else FIVE_COLOURS
    return Match([deck(ann, bob, draws, colours)] * options.get("rounds", 3), **options)


def margins(bot, against, seat, deals):
    """By how much a bot in that seat leads another after one round of each deal."""
    bots = {PLAYERS[seat]: bot, PLAYERS[1 - seat]: against}
    ends = (Match(seed=deal, rounds=1).referee.play_out("m", bots) for deal in range(deals))
    return [end.scores[seat] - end.scores[1 - seat] for end in ends]
