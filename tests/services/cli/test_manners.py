"""What holds for every command: help, exit codes, and no traceback."""

import io
import os
import shlex
import stat
import subprocess
import sys
from importlib.metadata import version
from pkgutil import resolve_name

import pytest

from tests.services.cli.support import SEED, environment
from tests.support.stack import TURNLOG
from turnlog_cli.parsers import COMMANDS, parse


def test_help_lists_every_command_and_loads_no_heavy_library():
    script = (
        "import sys; from turnlog_cli import main; main(['--help']); "
        "print({'msgspec', 'redis', 'pydantic', 'asyncio'} & set(sys.modules))"
    )
    out = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert all(f"\n    {name}" in out for name in COMMANDS)
    assert out.endswith("set()\n")


def test_no_help_and_no_offline_command_loads_redis(tmp_path):
    offline = [
        *([name, "--help"] for name in COMMANDS),
        ["verify", str(SEED)],
        ["replay", str(SEED)],
        ["tournament", "verify", str(SEED.with_name("absent.jsonl"))],
        ["completion", "bash"],
        ["key", "new", "--data", str(tmp_path)],
        ["play", "thebes", "--local"],
    ]
    script = f"""
import contextlib, sys
from turnlog_cli import main
for words in {offline}:
    with contextlib.suppress(SystemExit):
        main(words)
    assert not {{"redis", "tqdm"}} & set(sys.modules), words
"""
    done = subprocess.run([sys.executable, "-c", script], input=b"", capture_output=True)
    assert done.returncode == 0 and b"unexpected" not in done.stderr, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_examples_that_parse(cli, monkeypatch, command):
    ran = cli(command, "--help")
    examples = [line for line in ran.out.splitlines() if line.startswith(f"  turnlog {command}")]
    assert ran.code == 0 and examples
    monkeypatch.setattr(
        "turnlog_cli.app.resolve_name", lambda name: lambda args: resolve_name(name) and 77
    )
    for example in examples:
        words = shlex.split(example.strip().split("  ")[0].split(" >")[0].split(" |")[0], True)
        assert cli(*words[1:]).code == 77, example


def test_send_takes_a_minus_before_a_digit_for_no_flag():
    args = parse("send", ["a/b", "--as", "-1x", "--json", "-1,0", "r0", "--id", "-2", "-3,-4"])
    assert (args.player, args.id, args.words) == ("-1x", "-2", ["-1,0", "r0", "-3,-4"])


def test_the_version_is_the_packages(cli):
    assert cli("--version").out == f"turnlog {version('turnlog')}\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "commands:"),
        ("veriffy x", "Did you mean `verify`?"),
        ("--data x list", "The command comes first"),
        ("show chess/m1", "No game is called 'chess'. Installed: "),
        ("list chess", "No game is called"),
        ("worker chess", "No game is called"),
        ("bots chess", "No game is called"),
        ("play chess", "No game is called"),
        ("demo chess", "No game is called"),
        ("export m1", "GAME/ID"),
        ("watch thebes/a/b", "'a/b' is no match id"),
        ("watch thebes --after 3", "--after is for one match"),
        ("show thebes/m1 --at 0", "1 or more"),
        ("show thebes/m1 --picture m1.gif", ".svg or .png"),
        ("send thebes/m1 {oops", "not JSON"),
        ("send thebes/m1 take 1", "--as PLAYER"),
        ("send thebes/m1 join", "--as PLAYER"),
        ("send thebes/m1 [1]", "Expected `object`"),
        ("send thebes/m1 view --include hand", "not 'hand'"),
        ("list --partitions 0", "TURNLOG_PARTITIONS"),
        ("list --redis-url http://x", "The Redis URL should look like"),
        ("token new ann --url games.example", "start it with https://"),
        ("up --http-port 70000", "from 0 to 65535"),
        ("up --without chess", "No service is called 'chess'"),
        ("play thebes --against bot:clever", "It has bot:random, bot:sensible"),
        ("play thebes --option colour=red", "Thebes has: "),
        ("play lost_cities --option rounds=0", "rounds"),
        ("play thebes --local --against bob", "against bots only"),
        ("play thebes --as bot:random", "are the bots'"),
        ("play thebes --save no/such/folder", "Cannot write"),
    ],
)
def test_wrong_use_exits_2_and_names_the_cause(cli, words, cause):
    ran = cli(*words.split())
    assert ran.code == 2 and cause in ran.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("up --data notes", "notes: It is a file"),
        ("demo --keep notes", "notes: It is a file"),
        ("key new --data notes", "notes: It is a file"),
        ("key new --key-file .", "is a folder"),
    ],
)
def test_a_file_is_not_taken_for_a_folder_nor_a_folder_for_a_key(cli, tmp_path, words, cause):
    (tmp_path / "notes").write_text("mine")
    ran = cli(*words.split())
    assert ran.code == 2 and cause in ran.err and (tmp_path / "notes").read_text() == "mine"


def test_send_says_that_standard_input_is_empty(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n")))
    ran = cli("send", "thebes/m1", "-")
    assert ran.code == 2 and "Standard input is empty" in ran.err


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_backup_given_for_a_log_is_named(cli, tmp_path, command):
    (tmp_path / "friday").write_text(
        '{"turnlog_backup":1,"at":1,"partitions":{}}\n{"kind":"key"}\n'
    )
    ran = cli(command, "friday")
    assert ran.code == 2 and "`turnlog restore` loads it" in ran.err


def test_with_nothing_running_a_command_says_how_to_start(cli):
    ran = cli("list")
    assert ran.code == 1 and "`turnlog up`" in ran.err


def test_an_unexpected_error_shows_neither_a_traceback_nor_its_text(cli, monkeypatch):
    def fail(args):
        raise KeyError("hunter2")

    monkeypatch.setattr("turnlog_cli.commands.key.run", fail)
    ran = cli("key", "show")
    assert ran.code == 1 and "unexpected KeyError" in ran.err and "hunter2" not in ran.err


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TURNLOG, "replay", SEED], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_play_shows_the_hand_for_the_word_that_chat_uses():
    words = [*TURNLOG, "play", "lost_cities", "--local"]
    done = subprocess.run(words, input="hand\n", env=environment(), capture_output=True, text=True)
    assert done.stdout.count("Your hand:") == 2 and "is not a turn" not in done.stdout


def test_an_ascii_terminal_gets_a_board_from_standard_input():
    done = subprocess.run(
        [*TURNLOG, "replay", "-", "--at", "2"],
        input=SEED.with_name("carcassonne-classic.jsonl").read_bytes(),
        env=environment(PYTHONIOENCODING="ascii"),
        capture_output=True,
    )
    assert done.returncode == 0 and b"tiles left: A?" in done.stdout


def test_a_key_is_made_once_is_private_and_never_printed(cli, tmp_path):
    assert cli("key", "show").code == 2
    made, path = cli("key", "new"), tmp_path / "data" / "signing.key"
    secret = path.read_text().strip()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert cli("key", "new").code == 1 and path.read_text().strip() == secret
    assert cli("key", "show").out == made.out and secret not in made.out + made.err
    assert cli("key", "show", "--json").json["public_key"] == made.out.strip()
