"""A folder for each release holds what it promised. See docs/compatibility.md."""

import gzip
import json
import tomllib
from pathlib import Path

from tests.support.shared import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GAMES = sorted(PROJECT["entry-points"]["turnlog.games"])
HOME = Path(__file__).parent / "released"
CURRENT = HOME / PROJECT["version"]


def holding(name):
    """The releases that have this file."""
    return sorted(path.parent for path in HOME.glob(f"*/{name}"))


def pack(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    path.write_bytes(gzip.compress(data, mtime=0))


def unpack(path):
    return gzip.decompress(path.read_bytes())


def unpack_json(path):
    return json.loads(unpack(path))


def lost(then, now, path=""):
    """Where JSON no longer says what it did. A field that was added since is no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        pairs = [(key, value, now.get(key, "(absent)")) for key, value in then.items()]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = zip(range(len(then)), then, now, strict=True)
    else:
        return [] if then == now else [f"{path} was {then!r}, and is {now!r}"]
    return [loss for key, old, new in pairs for loss in lost(old, new, f"{path}/{key}")]
