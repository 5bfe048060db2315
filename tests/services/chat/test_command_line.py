import getpass
import socket
import sys

import pytest

from turnlog_cli import main


@pytest.fixture
def nowhere():
    """Flags for a port of our own that takes no connection, should a bad token get through."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*closed.getsockname())
        yield ["--api-url", f"http://{address}", "--redis-url", f"redis://{address}"]


def test_two_people_play_an_installed_fourth_game_in_the_console(world, no_names):
    turns = ["as ann", "3", "as bob", "stride 1"] * 4
    lines = ["new stroll", "as Bob", "join", *turns[:-2], "baord", "login"]
    flags = "--as", "Ann", "--public-url", "https://a.example"
    done = world.run("chat", "console", *flags, input="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    assert "wins (ann 12, bob 3)" in done.stdout.lower()
    assert "Did you mean /board?" in done.stdout
    assert "Replay: https://a.example/matches/stroll/" in done.stdout
    assert "https://a.example/#login=" in done.stdout


def test_the_console_calls_you_by_your_login_name(world, no_names):
    name = getpass.getuser()
    done = world.run("chat", "console", input="new stroll")
    assert f"You are {name}." in done.stdout and f"{name} joins." in done.stdout


def test_a_missing_extra_says_how_to_install_it(monkeypatch, capsys, nowhere):
    monkeypatch.setitem(sys.modules, "aiogram", None)
    assert main(["chat", "telegram", *nowhere]) == 2
    assert 'pip install ".[telegram]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "TURNLOG_DISCORD_TOKEN"),
        (b"", "must hold the token alone"),
        (b"token = secret-part", "must hold the token alone"),
        ("secret-part\r\n".encode("utf-16"), "no Discord bot token"),
    ],
)
def test_a_missing_or_bad_token_is_explained_and_never_shown(
    content, cause, tmp_path, monkeypatch, capsys, nowhere
):
    pytest.importorskip("hikari")
    monkeypatch.delenv("TURNLOG_DISCORD_TOKEN", raising=False)
    (tmp_path / "token").write_bytes(content or b"")
    flags = [] if content is None else ["--token-file", str(tmp_path / "token")]
    assert main(["chat", "discord", *flags, *nowhere]) == 2
    said = capsys.readouterr().err
    assert cause in said and "secret-part" not in said
