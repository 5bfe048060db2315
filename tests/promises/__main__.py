"""`make pin` and `make goldens`."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.promises import making_exports, making_redis, output, surface
from tests.promises.releases import CURRENT, ROOT, holding


def checked(part):
    """What `surface` or `output` is now, if that keeps every release's promises."""
    now, pins = part.current(), [part.read(old) for old in holding(part.FILE)]
    if breaks := [each for then in pins for each in surface.broken(then, now)]:
        sys.exit("\n".join(["Nothing was written, as these promises are broken:", *breaks]))
    return now


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promises")
    parser.add_argument("what", choices=["pin", "goldens"])
    args = parser.parse_args()
    if args.what == "goldens" and CURRENT in holding("redis.json.gz"):
        sys.exit(f"{CURRENT.name} has its goldens. Raise the version in pyproject.toml first.")
    pins = {part: checked(part) for part in (surface, output)}
    if args.what == "goldens":
        with tempfile.TemporaryDirectory() as scratch:
            draft = Path(scratch) / "release"
            tournaments = asyncio.run(making_redis.make(draft, Path(scratch)))
            making_exports.make(draft, *tournaments)
            shutil.copytree(draft, CURRENT, dirs_exist_ok=True)
    for part, now in pins.items():
        part.write(CURRENT, now)
    print(f"Wrote the {args.what} in {CURRENT.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
