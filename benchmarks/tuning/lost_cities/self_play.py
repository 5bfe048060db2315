"""The network plays itself, and learns by PPO.

A critic, which sees both hands and is then thrown away, predicts each colour's final margin,
and turns that beat its prediction are made more likely. No other bot takes part.
"""

from typing import NamedTuple

import numpy as np

from benchmarks.tuning.lost_cities.learner import Learner
from turnlog_lost_cities.cards import HAND_SIZE
from turnlog_lost_cities.expert import policy
from turnlog_lost_cities.expert.features import Features, Prospects, stack
from turnlog_lost_cities.expert.rounds import COPIES, OTHER, RANKS, VALUES, Array, Rounds

SIDE_BY_SIDE = 512
TURNS_PER_LESSON = 24
HIDDEN = (64, 32)
LAMBDA = 0.75
CLIP = 0.25
POINTS = 20  # for one unit of the critic's output, and of an advantage


def deal(count: int, colours: int, rng: np.random.Generator) -> Rounds:
    """One round in ten has a turn limit."""
    cards = np.repeat(np.arange(colours * RANKS), np.tile(COPIES, colours).astype(int))
    decks = rng.permuted(np.tile(cards[:, None], count), axis=0)
    hands, deck = np.split(decks, [2 * HAND_SIZE])
    rounds = Rounds.dealt(hands.reshape(2, HAND_SIZE, count), deck, colours)
    limited = rng.random(count) < 0.1
    rounds.turns_allowed[limited] = rng.integers(4, 70, limited.sum())
    return rounds


def critic_inputs(features: Features) -> Array:
    """By colour, what the mover sees, and the other's prospects with its true hand."""
    rounds = features.rounds
    held = rounds.held(OTHER)
    theirs = Prospects(rounds, OTHER, held, features.unseen + rounds.shown[OTHER] - held)
    withheld = VALUES @ (features.mine.unseen * held) * features.mine.stake / 20
    secrets = stack([*theirs.by_colour(), *theirs.overall(rounds.turns_left // 2), withheld])
    return np.concatenate([features.of_colours, secrets])


def softmax(ratings: Array) -> Array:
    odds = np.exp(np.maximum(ratings - ratings.max(0), -40))
    return odds / odds.sum(0)


def pick(chances: Array, rng: np.random.Generator) -> Array:
    running = chances.cumsum(0)
    return (running < (1 - rng.random(chances.shape[1])) * running[-1]).sum(0)


class Step(NamedTuple):
    """One turn in each of the rounds."""

    features: Features
    actor_inputs: Array
    critic_inputs: Array
    put_down: Array
    draw: Array
    chance: Array
    """That the actor would choose this turn."""
    margins: Array
    """As they stood before it. These and the next are the mover's, by colour."""
    predicted: Array
    margins_after: Array
    ended: Array


class SelfPlay:
    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.tables = {colours: deal(SIDE_BY_SIDE, colours, rng) for colours in (5, 6)}
        features = Features(self.tables[5])
        self.actor = Learner([len(features.of_cards()), *HIDDEN, 4], rng)
        self.critic = Learner([len(critic_inputs(features)), *HIDDEN, 1], rng)
        # Begin by playing rather than discarding, or it learns never to risk an expedition.
        self.actor.layers[-1][1][:, 0] = [0, 1, -2, -2]

    def lesson(self, colours: int, rate: float, curiosity: float) -> None:
        steps = [self.step(self.tables[colours]) for _ in range(TURNS_PER_LESSON + 1)]
        # TD(lambda), backwards. Each turn is the other seat's, so the sign alternates.
        targets, later = [], steps[-1].predicted
        for step in reversed(steps[:-1]):
            target = np.where(step.ended, step.margins_after, -later)
            later = LAMBDA * target + (1 - LAMBDA) * step.predicted
            targets.insert(0, target)
        for place in self.rng.permutation(len(targets)):
            step, target = steps[place], targets[place]
            self.teach_actor(step, (target - step.predicted).sum(0) / POINTS, rate, curiosity)
            activations = self.critic.activations(step.critic_inputs)
            error = ((target - step.margins) / POINTS).ravel() - activations[-1]
            self.critic.improve(activations, error, rate)

    def step(self, rounds: Rounds) -> Step:
        each = np.arange(len(rounds))
        features = Features(rounds[each])
        seen, secrets, margins = features.of_cards(), critic_inputs(features), rounds.margins()
        ratings = self.actor(seen)
        put_downs = softmax(policy.put_down_ratings(features, ratings))
        put_down = pick(put_downs, self.rng)
        draws = softmax(policy.draw_ratings(features, ratings, put_down))
        draw = pick(draws, self.rng)
        chance = put_downs[put_down, each] * draws[draw, each]
        predicted = margins + POINTS * self.critic(secrets)[0]

        rounds.play(policy.turns_of(put_down, draw))
        ended, after = rounds.turns_left == 0, -rounds.margins()
        rounds[ended] = deal(ended.sum(), rounds.colours, self.rng)
        return Step(
            features, seen, secrets, put_down, draw, chance, margins, predicted, after, ended
        )

    def teach_actor(self, step: Step, advantage: Array, rate: float, curiosity: float) -> None:
        each = np.arange(len(advantage))
        activations = self.actor.activations(step.actor_inputs)
        ratings = activations[-1].reshape(4, -1, len(each))
        put_downs = softmax(policy.put_down_ratings(step.features, ratings))
        draws = softmax(policy.draw_ratings(step.features, ratings, step.put_down))
        ratio = put_downs[step.put_down, each] * draws[step.draw, each] / step.chance
        advantage = advantage - advantage.mean()
        weight = advantage * np.minimum(ratio, 3) * (np.sign(advantage) * (ratio - 1) < CLIP)

        def slope_of(chances: Array, chosen: Array) -> Array:
            """Of the chosen one's weighted log-probability, plus the entropy's bonus."""
            surprise = -np.log(chances)
            slope = chances * (curiosity * (surprise - (chances * surprise).sum(0)) - weight)
            slope[chosen, each] += weight
            return slope * (chances > 1e-12)

        slope, plays = np.zeros_like(ratings), step.put_down >= HAND_SIZE
        discarding, playing = np.split(slope_of(put_downs, step.put_down), 2)
        taking = slope_of(draws, step.draw)[1:]
        slope[policy.DISCARD, :HAND_SIZE] = discarding
        slope[policy.PLAY, :HAND_SIZE] = playing
        slope[policy.TAKE_AFTER_DISCARD, HAND_SIZE:] = taking * ~plays
        slope[policy.TAKE_AFTER_PLAY, HAND_SIZE:] = taking * plays
        self.actor.improve(activations, slope, rate)
