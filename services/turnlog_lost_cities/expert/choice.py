"""From a seat's view to its turn: the network's, unless the round's end can be counted exactly."""

from collections.abc import Sequence

from turnlog_lost_cities.cards import COLOUR
from turnlog_lost_cities.expert.knowledge import known_round
from turnlog_lost_cities.expert.policy import best_turns, trained_network
from turnlog_lost_cities.expert.rounds import DECK
from turnlog_lost_cities.messages import LostCitiesEvent, Source, Turn
from turnlog_lost_cities.scoring import expedition_score
from turnlog_lost_cities.view import LostCitiesView


def choose(view: LostCitiesView, legal: Sequence[Turn], history: Sequence[LostCitiesEvent]) -> Turn:
    assert view.hand is not None
    round = known_round(view, history)
    slot, plays, source = (part[0] for part in best_turns(trained_network(), round))
    draw: Source = "deck" if source == DECK else list(view.table.discards)[source]
    turn = Turn("play" if plays else "discard", view.hand[slot], draw)

    at_limit, last_card = round.turns_allowed[0] == 1, round.deck_size[0] == 1
    endings = [each for each in legal if at_limit or (last_card and each.draw == "deck")]
    if endings:
        best = max(endings, key=lambda each: _lead_after(view, each))
        wins = view.table.round == view.table.rounds and _lead_after(view, best) > 0
        if wins or turn in endings:
            return best
    return turn


def _lead_after(view: LostCitiesView, turn: Turn) -> int:
    """In the match, if the round ends with this turn."""
    assert view.seat is not None
    table, seat = view.table, view.seat
    totals = [past + now for past, now in zip(view.scores, table.round_scores, strict=True)]
    if turn.action == "play":
        expedition = table.expeditions[seat][COLOUR[turn.card]]
        totals[seat] += expedition_score([*expedition, turn.card]) - expedition_score(expedition)
    return totals[seat] - totals[1 - seat]
