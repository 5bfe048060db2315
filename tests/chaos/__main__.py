"""Plays all games under faults, on loopback, and checks that nothing was lost or doubled."""

import argparse
import asyncio
import json
import sys
import tempfile
from pathlib import Path

import uvloop

from tests.chaos.run import TOPOLOGIES, chaos

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
parser.add_argument("--topology", choices=TOPOLOGIES, default="single")
parser.add_argument("--commands", type=int, default=200_000)
parser.add_argument("--faults", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--minutes", type=float, default=120, help="give up after this long")
options = vars(parser.parse_args())
seconds = 60 * options.pop("minutes")

with tempfile.TemporaryDirectory(prefix="turnlog-chaos-") as folder:
    run = chaos(Path(folder), **options, say=lambda text: print(text, file=sys.stderr))
    problems, counts = uvloop.run(asyncio.wait_for(run, seconds))
print(json.dumps(counts), *problems[:50], f"{len(problems)} problems", sep="\n")
sys.exit(bool(problems))
