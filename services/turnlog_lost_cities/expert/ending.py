"""The last turns of a round, when few cards are unseen and the score decides what to risk.

The network plays for points. Here its likeliest turns are each played out on the same sampled
deals, and in a match's last round the one that wins most often is chosen.
"""

import numpy as np

from turnlog import Budget
from turnlog_lost_cities.cards import HAND_SIZE
from turnlog_lost_cities.expert import policy
from turnlog_lost_cities.expert.features import Features
from turnlog_lost_cities.expert.knowledge import Knowledge
from turnlog_lost_cities.expert.policy import Network
from turnlog_lost_cities.expert.rounds import Array, Rounds, Turns

TURNS = 6
"""It begins with so many left, both seats' counted together."""
_PUT_DOWNS = 4
_DEALS = 32
# Takes can prolong a round, so a play-out is scored as it stands after this many turns.
_HORIZON = 12
# What a win is worth, in points, beyond its margin.
_WIN = 25


def best_by_play_outs(
    network: Network, knowledge: Knowledge, rng: np.random.Generator, budget: Budget
) -> Turns | None:
    """None if the budget runs out."""
    candidates = _candidates(network, knowledge.round)
    count = len(candidates.slot)
    rounds = knowledge.samples(_DEALS, rng)[np.tile(np.arange(_DEALS), count)]
    rounds.play(Turns(*(part.repeat(_DEALS) for part in candidates)))
    worth = _play_out(network, rounds, budget)
    if worth is None:
        return None
    if knowledge.lead is not None:
        worth += _WIN * np.sign(worth + knowledge.lead)
    best = worth.reshape(count, _DEALS).mean(1).argmax()
    return Turns(*(part[[best]] for part in candidates))


def _candidates(network: Network, round: Rounds) -> Turns:
    """The best put-downs, each with the deck and with its best pile. The favourite is first."""
    features = Features(round)
    ratings = network(features.of_cards())
    put_downs = policy.put_down_ratings(features, ratings)[:, 0]
    tried = 2 * HAND_SIZE if round.turns_left[0] == 1 else _PUT_DOWNS
    found = []
    for put_down in np.argsort(-put_downs)[:tried]:
        if put_downs[put_down] > policy.FORBIDDEN:
            draws = policy.draw_ratings(features, ratings, put_down[None])[:, 0]
            for draw in np.argsort(-draws):
                if draw in (0, 1 + draws[1:].argmax()) and draws[draw] > policy.FORBIDDEN:
                    found.append((put_down, draw))
    return policy.turns_of(*np.transpose(found))


def _play_out(network: Network, rounds: Rounds, budget: Budget) -> Array | None:
    """Each round's final margin, for the seat that has just moved."""
    margins: Array = -rounds.margins().sum(0)
    going = np.arange(len(rounds))
    for turn in range(_HORIZON):
        unfinished = np.flatnonzero(rounds.turns_left)
        if not len(unfinished):
            break
        if not budget.left():
            return None
        rounds, going = rounds[unfinished], going[unfinished]
        rounds.play(policy.best_turns(network, rounds))
        margins[going] = rounds.margins().sum(0) * (-1) ** turn
    return margins
