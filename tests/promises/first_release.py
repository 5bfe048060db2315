"""Release 0.1.0's own code, taken from git and run on the libraries that are installed here."""

import os
import subprocess

import pytest

from tests.support.shared import ROOT
from tests.support.stack import TURNLOG

COMMIT = "48a8752"


def unpacked(folder):
    """The program that is its `turnlog` command. Skips the test where git lacks the commit."""
    command = ["git", "-C", ROOT, "archive", COMMIT, "events", "services"]
    try:
        source = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"git cannot give release 0.1.0, commit {COMMIT}, from this checkout")
    subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
    path = os.pathsep.join(str(folder / part) for part in ("events", "services"))
    program = ("env", f"PYTHONPATH={path}", *TURNLOG)
    usage = subprocess.check_output([*program, "--help"], text=True)
    assert "backup" in usage and "leaderboard" not in usage, "today's code ran in its place"
    return program
