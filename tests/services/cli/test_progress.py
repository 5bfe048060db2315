"""Long jobs draw a bar on a terminal's standard error, and nowhere else."""

import re
import sys
from pathlib import Path

import pytest

from tests.services.cli.support import SEED, SEEDS

OTHER = SEEDS / "thebes-classic.jsonl"


@pytest.fixture
def on_terminal(cli, monkeypatch):
    def run(*words):
        with monkeypatch.context() as patch:
            patch.setattr(sys.stderr, "isatty", lambda: True)
            ran = cli(*words)
        assert ran.code == 0, ran.err
        return ran

    return run


def test_verify_counts_files_on_a_terminal_alone_and_wipes_its_bar(cli, on_terminal):
    piped, shown = cli("verify", SEED, OTHER), on_terminal("verify", SEED, OTHER)
    assert piped.err == "" and shown.out == piped.out
    assert "Checking:  50%" in shown.err and re.search(r"\r +\r$", shown.err)
    assert on_terminal("verify", SEED).err == ""


def test_upkeep_counts_matches(on_terminal, stack, monkeypatch):
    monkeypatch.setenv("TURNLOG_REDIS_URL", stack.url)
    assert "Importing:  50%" in on_terminal("import", SEED, OTHER).err
    assert "Rebuilding: " in on_terminal("rebuild").err
    assert "Copying: " in on_terminal("backup", "all.backup").err
    assert "Archiving: " in on_terminal("archive", "old").err
    stack.redis().flushall()
    assert re.search(r"Checking: (?s:.*)Restoring: .*/2 ", on_terminal("restore", "all.backup").err)


def test_a_tournament_is_counted_as_it_is_exported_and_checked(on_terminal, cli, beside_up):
    flags = "--game lost_cities --option turn_limit=4 --option rounds=1 --bots 4 --rounds 1"
    assert cli("tournament", "create", "bars", *flags.split(), "--auto-close", "--start").code == 0
    cli("watch", "tournaments/bars")
    assert "Exporting: " in on_terminal("tournament", "export", "bars", "-o", "bars.jsonl").err
    assert Path("bars.jsonl").read_text() == cli("tournament", "export", "bars").out
    for command in (["verify"], ["tournament", "verify"]):
        assert re.search(r"Checking.*/2 ", on_terminal(*command, "bars.jsonl").err)
