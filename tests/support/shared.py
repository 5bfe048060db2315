"""Outside game records, which lie beside the checkout and are not ours to ship."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def shared_file(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path
