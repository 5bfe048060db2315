"""All that lies face up, and how each event changes it."""

from copy import copy

from turnlog_lost_cities import messages
from turnlog_lost_cities.cards import BELOW, COLOUR, Card, Colour
from turnlog_lost_cities.scoring import expedition_score
from turnlog_lost_cities.view import LastTurn, PastRound, TableView

SEATS = (0, 1)


class Table:
    """The public state. `scores` are the totals of finished rounds."""

    def __init__(self, options: messages.Options, seats: int = len(SEATS)) -> None:
        self.options = options
        self.to_move: int | None = 0
        self.scores = [0] * seats
        self.past_rounds: list[PastRound] = []
        self.round = 0
        self.draw_pile = 0
        self._clear()

    def _clear(self) -> None:
        colours = self.options.colours
        self.expeditions: list[dict[Colour, list[Card]]] = [
            {colour: [] for colour in colours} for _ in SEATS
        ]
        self.discards: dict[Colour, list[Card]] = {colour: [] for colour in colours}
        self.expedition_scores = [dict.fromkeys(colours, 0) for _ in SEATS]
        self.round_scores = [0 for _ in SEATS]
        self.turns_played = 0
        self.last_turn: LastTurn | None = None
        # The piles with cards, and what each seat can only discard. If `legal` looked for these in
        # each turn, play would be a tenth slower.
        self.open_piles: frozenset[Colour] = frozenset()
        self.too_low: list[set[Card]] = [set() for _ in SEATS]
        self._put_down: tuple[messages.PutDown, Card] = ("play", "")

    def __deepcopy__(self, memo: object) -> "Table":
        """By hand, since search copies often. What events only replace is shared."""
        new = copy(self)
        new.past_rounds, new.round_scores = self.past_rounds.copy(), self.round_scores.copy()
        new.discards, *new.expeditions = (
            {colour: pile.copy() for colour, pile in piles.items()}
            for piles in (self.discards, *self.expeditions)
        )
        new.expedition_scores = [scores.copy() for scores in self.expedition_scores]
        new.too_low = [cards.copy() for cards in self.too_low]
        return new

    def evolve(self, event: messages.LostCitiesEvent) -> None:
        # Not `match`: its class patterns cost several times as much, and this runs on every move.
        if type(event) is messages.CardDiscarded:
            colour = COLOUR[event.card]
            pile = self.discards[colour]
            if not pile:
                self.open_piles |= {colour}
            pile.append(event.card)
            self._put_down = ("discard", event.card)
        elif type(event) is messages.CardPlayed:
            self._extend_expedition(event.seat, event.card)
            self._put_down = ("play", event.card)
        elif type(event) is messages.CardDrawn:
            self.draw_pile -= 1
            self._end_turn(event.seat, "deck", None)
        elif type(event) is messages.CardTaken:
            colour = COLOUR[event.card]
            pile = self.discards[colour]
            self._end_turn(event.seat, colour, pile.pop())
            if not pile:
                self.open_piles -= {colour}
        elif type(event) is messages.RoundStarted:
            self._clear()
            self.round, self.to_move, self.draw_pile = event.round, event.first, event.draw_pile
        elif type(event) is messages.RoundEnded:
            self.past_rounds.append(PastRound(self._in_board_order(event), event.scores))
            self.scores = list(event.totals)
            if self.round == self.options.rounds:
                self.to_move = None

    def _extend_expedition(self, seat: int, card: Card) -> None:
        colour = COLOUR[card]
        expedition, scores = self.expeditions[seat][colour], self.expedition_scores[seat]
        expedition.append(card)
        self.too_low[seat] |= BELOW[card]
        score = expedition_score(expedition)
        self.round_scores[seat] += score - scores[colour]
        scores[colour] = score

    def _in_board_order(self, event: messages.RoundEnded) -> list[dict[Colour, int]]:
        # An event read back from the log has its colours in alphabetical order.
        colours = self.options.colours
        return [{colour: seat[colour] for colour in colours} for seat in event.expedition_scores]

    def _end_turn(self, seat: int, draw: messages.Source, taken: Card | None) -> None:
        action, card = self._put_down
        self.last_turn = LastTurn(seat, action, card, draw, taken)
        self.turns_played += 1
        self.to_move = 1 - seat

    def face_up(self) -> list[Card]:
        places = (self.discards, *self.expeditions)
        return [card for piles in places for pile in piles.values() for card in pile]

    def view(self) -> TableView:
        return TableView(
            self.round,
            self.options.rounds,
            self.turns_played,
            self.draw_pile,
            self.expeditions,
            self.discards,
            self.expedition_scores,
            self.round_scores,
            self.past_rounds,
            self.last_turn,
        )
