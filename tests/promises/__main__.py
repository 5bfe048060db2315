"""`make pin` and `make goldens`."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.promises import making_exports, making_redis, surface
from tests.promises.releases import CURRENT, ROOT, holding


def refuse_breaks(now, releases):
    if breaks := [each for old in releases for each in surface.broken(surface.read(old), now)]:
        sys.exit("\n".join(["Nothing was written, as these promises are broken:", *breaks]))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promises")
    parser.add_argument("what", choices=["pin", "goldens"])
    args = parser.parse_args()
    if args.what == "goldens" and CURRENT in holding("redis.json.gz"):
        sys.exit(f"{CURRENT.name} has its goldens. Raise the version in pyproject.toml first.")
    now = surface.current()
    refuse_breaks(now, holding(surface.FILE))
    if args.what == "goldens":
        with tempfile.TemporaryDirectory() as scratch:
            draft = Path(scratch) / "release"
            tournaments = asyncio.run(making_redis.make(draft, Path(scratch)))
            making_exports.make(draft, *tournaments)
            shutil.copytree(draft, CURRENT, dirs_exist_ok=True)
    surface.write(CURRENT, now)
    print(f"Wrote the {args.what} in {CURRENT.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
