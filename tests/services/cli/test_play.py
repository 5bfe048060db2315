"""`play`, typed at through a real pseudo-terminal."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.services.cli.support import environment
from tests.support.stack import TURNLOG

CTRL_D = "\x04"


class Terminal:
    def __init__(self, words, env):
        self._screen, keys = pty.openpty()
        self.process = subprocess.Popen(
            [*TURNLOG, "play", *words], env=env, stdin=keys, stdout=keys, stderr=keys
        )
        os.close(keys)
        self.unread = ""

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def expect(self, pattern):
        deadline = time.monotonic() + 120
        while not (found := re.search(pattern, self.unread)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.unread}"
            if select.select([self._screen], [], [], 1)[0]:
                try:
                    self.unread += os.read(self._screen, 65536).decode(errors="replace")
                except OSError:
                    pytest.fail(f"it ended with no {pattern!r} in:\n{self.unread}")
        self.unread = self.unread[found.end() :]
        return found

    def move(self):
        """Plays the first legal move."""
        self.type("legal\n")
        self.type(self.expect(r"legal\r\n(?:> )?(\S.*?)(?:  |\r)")[1] + "\n")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def open_one(*words, env=None):
        opened.append(Terminal(words, env or environment(TURNLOG_DATA=tmp_path)))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


@pytest.mark.parametrize(
    "words",
    [
        "lost_cities --option rounds=1 --option turn_limit=20",
        "carcassonne --option surveyors=2",
        "thebes --against bot --against bot",
    ],
)
def test_a_whole_match_against_bots_needs_nothing_running(terminal, cli, words):
    ann = terminal(*words.split(), "--as", "ann", "--save", "m.jsonl")
    ann.expect("played in this process")
    while ann.expect(r"ann to move\.\r\n(?s:.*?)> |(Wrote m.jsonl)")[1] is None:
        ann.move()
    assert ann.process.wait(60) == 0
    assert cli("verify", "m.jsonl", "--json").json["result"]["reason"] == "completed"


def test_two_people_meet_leave_come_back_and_resign(terminal, up, beside_up, cli, name):
    ann = terminal(name, "--as", "ann", env=up.env)
    ann.expect(f"In another terminal: turnlog play {name} --as NAME")
    bob = terminal(name, "--as", "bob", env=up.env)
    ann.expect(r"Your hand: (?s:.*)> ")
    bob.expect("The match starts")
    bob.type("play r5 draw deck\n")
    bob.expect("turn")
    ann.type("help\nplay r99\n")
    ann.expect(r"expedition(?s:.*)No card has the value 99.*\r\n> ")
    ann.move()
    bob.expect(r"ann draws from the deck\.(?s:.*)bob to move")

    bob.type(CTRL_D)
    ann.process.send_signal(signal.SIGINT)
    for each, player in ((ann, "ann"), (bob, "bob")):
        each.expect(f"To come back: turnlog play {name} --as {player}")
        assert each.process.wait(60) == 0

    assert "has no seat for eve" in cli("play", name, "--as", "eve").err
    bob = terminal(name, "--as", "bob", env=up.env)
    bob.expect("bob to move")
    bob.type("resign\nno\nresign\nyes\n")
    bob.expect(r"You play on(?s:.*)ann wins by resignation")
    assert bob.process.wait(60) == 0
    cli("export", name, "-o", "m.jsonl")
    assert cli("verify", "m.jsonl", "--json").json["entropy_from"] == ["ann", "bob"]


def test_players_on_a_server_go_by_their_names(terminal, up, beside_up, cli, name):
    for player, called in (("m-71", "Hanna Berg"), ("m-72", "Ivo Kern")):
        assert cli("member", "rename", player, called).code == 0
    hanna = terminal(name, "--as", "m-71", "--against", "m-72", env=up.env)
    hanna.expect(r"You are Hanna Berg(?s:.*)Waiting for Ivo Kern")
    assert cli("send", name, "--as", "m-72", '{"type": "join"}').code == 0
    said = hanna.expect(r"(?s:.*)Hanna Berg to move(?s:.*)> ")[0]
    hanna.type("resign\nyes\n")
    assert "m-7" not in said + hanna.expect(r"(?s:.*)Ivo Kern wins")[0]


def test_a_script_on_a_pipe_plays_the_bot_on_the_bus(up):
    done = subprocess.run(
        [*TURNLOG, "play", "thebes", "--as", "ann"],
        input="take 1\r\nresign\r\n",
        env=up.env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0 and "in this process" not in done.stdout
    assert re.search(r"ann takes(?s:.*)bot:sensible (?s:.*)ann resigns", done.stdout)


def test_play_and_send_sign_and_verify_holds_the_log_to_their_keys(
    terminal, up, beside_up, cli, name
):
    keys = {each: cli("key", "new", f"{each}.key").out.strip() for each in ("ann", "bob")}
    ann = terminal(name, "--as", "ann", "--against", "bob", "--sign", "ann.key", env=up.env)
    ann.expect("Waiting for bob")
    assert cli("send", name, "--as", "bob", "--sign", "bob.key", "join").code == 0
    ann.expect(r"Your hand: (?s:.*)> ")
    ann.move()
    ann.expect("ann draws")
    for words in (("send", name, "--as", "ann", "resign"), ("play", name, "--as", "ann")):
        refused = cli(*words)
        assert refused.code == 1 and "--sign" in refused.err
    Path("bob.pub").write_text(keys["bob"])
    assert "public key" in cli("send", name, "--as", "bob", "--sign", "bob.pub", "resign").err
    assert cli("send", name, "--as", "bob", "--sign", "bob.key", "resign").code == 0
    ann.expect("The log verifies, and agrees with your receipts")
    assert ann.process.wait(60) == 0

    cli("export", name, "-o", "m.jsonl")
    ran = cli("verify", "m.jsonl", *(f"--player={each}={key}" for each, key in keys.items()))
    assert ran.code == 0 and f"ann signed 3 of 3 commands, with {keys['ann']}" in ran.out
    for given, said in (
        (f"ann={keys['bob']}", "record 1: it is signed for ann by the key"),
        ("ann=ann.key", "a secret key"),
        (f"anne={keys['ann']}", "checked nothing"),
    ):
        ran = cli("verify", "m.jsonl", "--player", given)
        assert ran.code == 1 and said in ran.out + ran.err


@pytest.mark.slow
def test_play_raises_an_alarm_when_the_server_has_played_the_match_afresh(stack, cli):
    def play():
        return stack.run("play", "lost_cities/m", "--as", "ann", input="quit\n")

    create = '{"type": "create", "players": ["ann", "bob"]}'
    workers = stack.serve("lost_cities")
    stack.run("send", "lost_cities/m", create)
    assert play().returncode == 0
    workers.stop()
    stack.redis().flushall()
    stack.serve("lost_cities")
    stack.run("send", "lost_cities/m", create)
    stack.run("send", "lost_cities/m", "--as", "bob", "resign")
    for _ in "12":
        done = play()
        assert done.returncode == 1 and "ALARM" in done.stderr
    proof = cli(*re.search("turnlog (verify .*)", done.stderr)[1].split())
    assert proof.code == 1 and "history was rewritten" in proof.out
