"""`send`, `show`, `list`, `watch` and `export`, beside a real `turnlog up`."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.stack import TURNLOG, until

pytestmark = pytest.mark.usefixtures("beside_up")


def create(cli, name, *players, **fields):
    ran = cli("send", name, json.dumps({"type": "create", "players": players, **fields}))
    assert ran.code == 0, ran.err


def a_move(cli, name, player):
    reply = cli("send", name, "view", "--as", player, "--include", "text", "--json").json
    return reply["text"]["moves"][0].split()


def test_a_move_in_notation_is_played_once_however_often_it_is_sent(cli, name):
    create(cli, name, "ann", "bob")
    words = ["send", name, "--as", "ann", *a_move(cli, name, "ann"), "--id", "c-1"]
    first, again = cli(*words), cli(*words)
    assert first.code == again.code == 0 and "ann draws from the deck." in first.out
    assert "nothing changed" in again.out and cli("show", name, "--json").json["version"] == 2


def test_a_move_may_start_with_a_minus(cli, name):
    name = name.replace("lost_cities", "carcassonne")
    create(cli, name, "ann", "bob")
    ran = cli("send", name, "-9,0", "r0", "--as", "ann")
    assert ran.code == 1 and "-9,0 touches no tile" in ran.err


def test_a_refusal_exits_1_with_its_code(cli, name):
    assert "There is no match" in cli("show", name).err
    create(cli, name, "ann", "bob")
    move = a_move(cli, name, "ann")
    ran = cli("send", name, "--as", "bob", *move)
    assert ran.code == 1 and "(not_your_turn)" in ran.err
    ran = cli("send", name, "--player", "ann", "--expect-version", 5, "--json", *move)
    assert ran.code == 1 and ran.json["error"]["code"] == "version_conflict"


def test_show_has_a_hand_only_for_its_player_and_any_version(cli, name):
    create(cli, name, "ann", "bob")
    dealt = cli("show", name, "--as", "ann", "--json").json["hand"]
    cli("send", name, "--as", "ann", *a_move(cli, name, "ann"))
    assert "Your hand" not in cli("show", name).out
    assert f"Your hand: {' '.join(dealt)}" in cli("show", name, "--as", "ann", "--at", 1).out
    assert cli("show", name, "--as", "eve").code == 1
    assert cli("show", name, "--picture", "m.png").code == 0
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")


def test_players_who_join_add_entropy_and_the_export_verifies_with_a_receipt(cli, name):
    create(cli, name, seats=2)
    cli("send", name, "--as", "ann", "join")
    joined = cli("send", name, "--as", "bob", "join", "--include", "receipt", "--json")
    Path("receipt.json").write_text(joined.out)
    assert "has not ended" in cli("export", name).err
    cli("send", name, "--as", "bob", "resign")
    cli("export", name, "-o", "m.jsonl")
    assert cli("export", name).out == Path("m.jsonl").read_text()
    key = cli("key", "show").out
    verdict = cli("verify", "m.jsonl", "--key", key, "--receipt", "receipt.json", "--json").json
    assert (verdict["ok"], verdict["deal"], verdict["receipts"]) == (True, "fair", 1)
    assert cli("replay", name).out == cli("replay", "m.jsonl").out


def test_list_filters_and_pages(cli, name):
    player = f"{name} 王"
    for number in range(3):
        create(cli, f"{name}-{number}", player, "bob")
    cli("send", f"{name}-0", "--as", "bob", "resign")
    assert f"won by {player}" in cli("list", "--player", player, "--status", "finished").out
    first = cli("list", "Lost-Cities", "--player", player, "--limit", 2, "--json").json
    rest = cli("list", "--player", player, "--after", first["next"], "--json").json
    ids = [match["match_id"][-1] for match in first["matches"] + rest["matches"]]
    assert sorted(ids) == ["0", "1", "2"] and rest["next"] is None
    assert cli("list", "thebes", "--player", player).out == "No matches.\n"
    assert cli("list", "--after", "nonsense").code == 2


def test_watch_follows_bots_to_the_end_of_their_match(cli, name):
    name = name.replace("lost_cities", "thebes")
    create(cli, name, "bot:sensible", "bot:random")
    story = cli("watch", name).out
    assert story.startswith("   1  A match of Thebes") and story in cli("replay", name).out
    records = [
        json.loads(line) for line in cli("watch", name, "--after", 3, "--json").out.splitlines()
    ]
    assert records[0]["version"] == 4 and records[-1]["status"] == "finished"


def test_watch_follows_every_game_until_ctrl_c(cli, up, name):
    create(cli, name, "ann", "bob")
    with open("watch.log", "wb") as log:
        watch = subprocess.Popen([*TURNLOG, "watch"], env=up.env, stdout=log, stderr=log)
    try:
        until(lambda: "Watching" in Path("watch.log").read_text())
        cli("send", name, "--as", "ann", *a_move(cli, name, "ann"))
        until(lambda: f"{name} 2: ann draws from the deck." in Path("watch.log").read_text())
        watch.send_signal(signal.SIGINT)
        assert watch.wait(60) == 130 and "Traceback" not in Path("watch.log").read_text()
    finally:
        watch.kill()


def test_a_tournament_takes_the_same_commands(cli, name):
    name = name.replace("lost_cities", "tournaments")
    settings = {
        "game": "lost_cities",
        "format": "round_robin",
        "auto_close": True,
        "options": {"rounds": 1},
    }
    entrants = [
        {"name": "Ann", "player": "bot:sensible"},
        {"name": "Bo", "player": "bot:sensible:2"},
    ]
    command = {"type": "create", "settings": settings, "entrants": entrants}
    assert cli("send", name, json.dumps(command)).code == 0
    assert cli("send", name, '{"type": "start"}').code == 0
    assert "Bo enters." in cli("watch", name).out
    assert name in cli("list", "tournaments", "--status", "finished").out
    assert "Ann" in cli("show", name).out and "Ann" in cli("replay", name).out
    cli("export", name, "-o", "alone.jsonl")
    ran = cli("verify", "alone.jsonl")
    assert ran.code == 1 and "its matches are missing" in ran.out
    match_id = f"t.{name.partition('/')[2]}.1.1.1"
    match = cli("export", f"lost_cities/{match_id}").out
    Path("bundle.jsonl").write_text(Path("alone.jsonl").read_text() + match)
    assert cli("verify", "bundle.jsonl", "--key", cli("key", "show").out).code == 0
    assert (
        cli("replay", "bundle.jsonl", "--match", match_id, "--json").json["game"] == "lost_cities"
    )
