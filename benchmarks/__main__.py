"""Runs the benchmarks one after another: all, or those named. Each also runs by itself, as
`python -m benchmarks.NAME`, with `--help` and `--json`."""

import argparse
import subprocess
import sys

NAMES = (
    *("peers", "throughput", "latency", "signing", "rules", "position", "offline"),
    *("scale", "takeover", "pairing", "gateway", "fairness", "pictures", "history"),
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
failed = False
for name in names:
    print(f"\n== {name}", flush=True)
    failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode != 0
sys.exit(failed)
