"""`make pin` and `make goldens`."""

import argparse
import asyncio
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.promises import making_exports, making_redis, surface
from tests.promises.releases import CURRENT, ROOT, holding


def refuse_breaks(now, releases):
    if breaks := [each for old in releases for each in surface.broken(surface.read(old), now)]:
        sys.exit("\n".join(["Nothing was written, as these promises are broken:", *breaks]))


def is_tagged(version):
    tags = ["git", "tag", "--list", version, f"v{version}"]
    return bool(subprocess.run(tags, cwd=ROOT, capture_output=True, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promises")
    parser.add_argument("what", choices=["pin", "goldens"])
    parser.add_argument(
        "--replace", action="store_true", help="start this version afresh, until it is tagged"
    )
    args = parser.parse_args()
    if args.replace and is_tagged(CURRENT.name):
        sys.exit(f"{CURRENT.name} is released. Raise the version in pyproject.toml first.")
    if args.what == "goldens" and not args.replace and CURRENT in holding("redis.json.gz"):
        sys.exit(
            f"{CURRENT.name} has its goldens. Raise the version in pyproject.toml, or, if it is "
            "not released yet, run `make goldens ARGS=--replace`."
        )
    now = surface.current()
    refuse_breaks(now, [r for r in holding(surface.FILE) if not (args.replace and r == CURRENT)])
    if args.what == "goldens":
        with tempfile.TemporaryDirectory() as scratch:
            draft = Path(scratch) / "release"
            tournaments = asyncio.run(making_redis.make(draft, Path(scratch)))
            making_exports.make(draft, *tournaments)
            shutil.rmtree(CURRENT, ignore_errors=True)
            shutil.copytree(draft, CURRENT)
    surface.write(CURRENT, now)
    print(f"Wrote the {args.what} in {CURRENT.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
