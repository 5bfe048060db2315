"""A small neural network that rates each card on offer, and the turns that follow from it."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from turnlog_lost_cities.cards import HAND_SIZE
from turnlog_lost_cities.expert.features import Features
from turnlog_lost_cities.expert.rounds import NO_CARD, Array, Rounds, Turns

WEIGHTS = Path(__file__).with_name("weights.json")

# The network's outputs for a card.
DISCARD, PLAY, TAKE_AFTER_DISCARD, TAKE_AFTER_PLAY = range(4)
FORBIDDEN = np.float32(-1e9)

# Once a round has had this many takes, it takes only after playing a card, so it cannot stall.
PATIENCE = 30


class Network:
    """Dense layers with ReLU between them. Features run along the first axis."""

    def __init__(self, layers: list[tuple[Array, Array]]) -> None:
        self.layers = layers

    def activations(self, inputs: Array) -> list[Array]:
        """The inputs and each layer's outputs, with one column for each case."""
        found = [inputs.reshape(len(inputs), -1)]
        for depth, (weights, bias) in enumerate(self.layers, 1):
            outputs = weights @ found[-1]
            outputs += bias
            if depth < len(self.layers):
                np.maximum(outputs, 0, out=outputs)
            found.append(outputs)
        return found

    def __call__(self, inputs: Array) -> Array:
        return self.activations(inputs)[-1].reshape(-1, *inputs.shape[1:])


@cache
def trained_network() -> Network:
    layers = json.loads(WEIGHTS.read_bytes())
    return Network(
        [
            (np.array(layer["weights"], np.float32), np.array(layer["bias"], np.float32)[:, None])
            for layer in layers
        ]
    )


def put_down_ratings(features: Features, ratings: Array) -> Array:
    """For discarding each card of the hand, and then for playing each."""
    plays = np.where(features.playable[:HAND_SIZE], ratings[PLAY, :HAND_SIZE], FORBIDDEN)
    return np.concatenate([ratings[DISCARD, :HAND_SIZE], plays])


def draw_ratings(features: Features, ratings: Array, put_down: Array) -> Array:
    """For the deck, which is always 0, and then for each pile, after the chosen `put_down`."""
    rounds = features.rounds
    each, slot, plays = np.arange(len(rounds)), put_down % HAND_SIZE, put_down >= HAND_SIZE
    same_colour = features.colour[HAND_SIZE:] == features.colour[slot, each]
    just_passed = features.playable[HAND_SIZE:] & (rounds.piles[:, 0] < features.rank[slot, each])
    barred = np.where(plays, same_colour & just_passed, same_colour | (rounds.takes >= PATIENCE))
    takes = np.where(plays, ratings[TAKE_AFTER_PLAY], ratings[TAKE_AFTER_DISCARD])[HAND_SIZE:]
    takes[barred | (rounds.piles[:, 0] == NO_CARD)] = FORBIDDEN
    return np.concatenate([np.zeros_like(takes[:1]), takes])


def turns_of(put_down: Array, draw: Array) -> Turns:
    """From places in `put_down_ratings` and `draw_ratings`."""
    return Turns(put_down % HAND_SIZE, put_down >= HAND_SIZE, draw - 1)


def best_turns(network: Network, rounds: Rounds) -> Turns:
    features = Features(rounds)
    ratings = network(features.of_cards())
    put_down = put_down_ratings(features, ratings).argmax(0)
    return turns_of(put_down, draw_ratings(features, ratings, put_down).argmax(0))
