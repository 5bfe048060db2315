"""Trains the network of Lost Cities' `expert` by self-play, from random weights."""

import argparse
from pathlib import Path

import msgspec
from threadpoolctl import threadpool_limits
from tqdm import trange

from benchmarks.tuning.lost_cities.self_play import SelfPlay
from turnlog_lost_cities.expert import policy
from turnlog_lost_cities.expert.policy import Network

RATE = 0.01
CURIOSITY = 0.01  # the weight of the policy's entropy


def train(lessons: int, seed: int) -> Network:
    """One lesson in eight has six colours. Steps and curiosity dwindle towards the end."""
    players = SelfPlay(seed)
    for lesson in trange(lessons, unit="lesson", disable=None):
        to_go = 1 - lesson / lessons
        colours = 6 if lesson % 8 == 7 else 5
        players.lesson(colours, RATE * (to_go + 0.01), CURIOSITY * (0.9 * to_go + 0.1))
    return players.actor


def write(network: Network, path: Path) -> None:
    layers = [
        {
            "weights": weights.astype(float).round(4).tolist(),
            "bias": bias.astype(float).round(4).ravel().tolist(),
        }
        for weights, bias in network.layers
    ]
    path.write_bytes(msgspec.json.encode(layers).replace(b"],", b"],\n") + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=1000, help="each of 12,800 turns")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=policy.WEIGHTS, help="default: the bot's own")
    args = parser.parse_args()
    if args.lessons < 1 or args.seed < 0:
        parser.error("--lessons must be at least 1, and --seed at least 0")
    if args.out.is_dir() or not args.out.parent.is_dir():
        parser.error(f"--out must be a file in a folder that exists, not {args.out}")
    with threadpool_limits(1):
        write(train(args.lessons, args.seed), args.out)


if __name__ == "__main__":
    main()
