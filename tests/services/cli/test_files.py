"""`verify` and `replay` on files, with no Redis."""

import json
import runpy
from pathlib import Path

import msgspec
import pytest
from PIL import Image

from tests.services.carcassonne.foreign_files import bga_log, bga_notes, move, note
from tests.services.cli.support import SEED, SEED_KEY, SEEDS
from tests.support.shared import shared_file
from turnlog import LocalReferee, Log
from turnlog.log import Signer, canonical, digest

LINES = SEED.read_text().splitlines()


def saved(name, lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def resigned(signer=None, seed=1, loser="ann"):
    """Saves a short match, and gives the reply to its `create`."""
    referee = LocalReferee("lost_cities", signer=signer, seed=seed)
    create = {"type": "create", "players": [loser, "bob"]}
    reply = referee.send("m1", create, include=["receipt"]).unwrap()
    referee.send("m1", {"type": "resign"}, player=loser).unwrap()
    Path("m1.jsonl").write_bytes(referee.export("m1").dump())
    return reply


def test_the_starter_logs_verify_under_their_key_and_are_what_make_seeds_makes(cli, tmp_path):
    runpy.run_path(str(SEEDS / "generate.py"))["write_seeds"](tmp_path)
    fresh = sorted(tmp_path.glob("*.jsonl"))
    ran = cli("verify", *(SEEDS / path.name for path in fresh), "--key", SEED_KEY, "--json")
    verdicts = [json.loads(line) for line in ran.out.splitlines()]
    assert ran.code == 0 and all(each["signer_checked"] for each in verdicts)
    assert {each["game"] for each in verdicts} == {"carcassonne", "lost_cities", "thebes"}
    assert cli("verify", tmp_path, "--key", tmp_path / "matches.pub").code == 0


def test_without_a_key_it_says_that_the_signer_was_not_checked(cli):
    ran = cli("verify", SEED)
    assert ran.code == 0 and "the signer was not checked" in ran.out


def test_the_first_bad_record_is_named_and_the_other_files_are_still_checked(cli):
    ran = cli("verify", saved("dropped.jsonl", LINES[:9] + LINES[10:]), SEED)
    assert ran.code == 1 and "record 10: " in ran.out and "1 of 2 files are OK" in ran.out
    ran = cli("verify", saved("cut.jsonl", LINES[:30]))
    assert ran.code == 1 and "unfinished or cut off" in ran.out


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\xff\x00\x89PNG", "not a turnlog export"),
        (b"[" * 100_000, "not a turnlog export"),
        (SEED.read_bytes().replace(b'"lost_cities"', b'"chess"'), "No game is called 'chess'"),
    ],
    ids=["absent", "empty", "binary", "deep", "unknown game"],
)
def test_an_unreadable_file_exits_2(cli, command, content, cause):
    if content is not None:
        Path("bad.jsonl").write_bytes(content)
    ran = cli(command, "bad.jsonl")
    assert ran.code == 2 and cause in ran.err


def test_a_key_may_be_typed_or_lie_in_a_file_of_keys(cli):
    key, other = SEED_KEY.read_text().strip(), Signer().public_key
    Path("keys").write_text(f"# ours\r\n{other}\r\n{key.upper()} # the club's\r\n", "utf-16")
    assert cli("verify", SEED, "--key", "keys").code == 0
    assert cli("verify", SEED, "--key", other, "--key", key).code == 0
    assert cli("verify", SEED, "--key", other).code == 1
    assert cli("verify", SEED, "--key", saved("revoked", [f"# {key}", other])).code == 1


@pytest.mark.parametrize("key", ["", "abc", "empty"])
def test_a_key_that_is_none_never_passes_as_no_key(cli, key):
    Path("empty").touch()
    ran = cli("verify", SEED, "--key", key)
    assert ran.code == 2 and "public key" in ran.err


def test_the_secret_key_given_by_mistake_is_pointed_out_and_not_printed(cli):
    signer = Signer()
    signer.save(Path("signing.key"))
    resigned(signer)
    ran = cli("verify", "m1.jsonl", "--key", "signing.key")
    assert ran.code == 1 and "secret signing key" in ran.out
    assert Path("signing.key").read_text().strip() not in ran.out + ran.err


def test_a_receipt_catches_a_server_that_rewrote_a_match(cli):
    signer = Signer()
    Path("reply.json").write_bytes(msgspec.json.format(msgspec.json.encode(resigned(signer))))
    ran = cli("verify", "m1.jsonl", "--receipt", "reply.json")
    assert ran.code == 0 and "agrees with 1 receipt" in ran.out
    resigned(signer, seed=2)
    ran = cli("verify", "m1.jsonl", "--receipt", "reply.json")
    assert ran.code == 1 and ran.out.startswith("FAILED") and "history was rewritten" in ran.out
    ran = cli("verify", SEED, "--receipt", "reply.json")
    assert ran.code == 1 and "No log was given for the receipt" in ran.err
    assert cli("verify", SEED, "--receipt", SEED).code == 2


def test_a_proof_carries_its_receipts(cli):
    signer = Signer()
    receipt = msgspec.json.encode({"receipt": resigned(signer).receipt}).decode()
    for code, finding in enumerate(("agrees with 2 receipts", "history was rewritten")):
        proof = saved("proof.jsonl", [Path("m1.jsonl").read_text(), receipt, "", receipt])
        array = saved("proof.json", [f"[{','.join(Path(proof).read_text().split())}]"])
        for ran in cli("verify", proof), cli("verify", array):
            assert ran.code == code and finding in ran.out
        resigned(signer, seed=2)


def test_replay_tells_the_whole_match_or_one_version_through_a_players_eyes(cli):
    end = json.loads(LINES[-2])["events"][-1]
    whole = cli("replay", SEED).out
    assert "   1  A match of Lost Cities" in whole and f"{end['winners'][0]} wins" in whole
    one = cli("replay", SEED, "--at", 5, "--as", "bob").out
    assert "   5  " in one and "   4  " not in one and "Your hand: " in one
    view = cli("replay", SEED, "--at", 5, "--as", "bob", "--json").json
    assert (view["version"], view["seat"], len(view["hand"])) == (5, 1, 8)
    assert cli("replay", SEED, "--json").json["scores"] == end["scores"]


def test_replay_refuses_what_the_log_cannot_show(cli):
    assert "versions 1 to" in cli("replay", SEED, "--at", 9999).err
    assert "Its players: ann and bob" in cli("replay", SEED, "--as", "anne").err
    ran = cli("replay", saved("cut.jsonl", LINES[:9]), "--as", "ann")
    assert ran.code == 0 and "reveals no hands" in ran.err and "Your hand" not in ran.out


def test_made_up_events_are_reported_as_the_logs_fault(cli):
    records = [json.loads(line) for line in LINES[:3]]
    records[1]["events"][0]["seat"] = 7
    records[2]["prev"] = digest(canonical(records[1]))
    Path("odd.jsonl").write_bytes(Log([canonical(record) for record in records]).dump())
    ran = cli("replay", "odd.jsonl")
    assert ran.code == 2 and "unexpected" not in ran.err


@pytest.mark.parametrize("game", ["carcassonne", "lost_cities", "thebes"])
def test_replay_draws_each_game(cli, game):
    seed = SEEDS / f"{game}-classic.jsonl"
    assert cli("replay", seed, "--at", 9, "--picture", "a.PNG", "--width", 300).code == 0
    assert Image.open("a.PNG").width == 300
    assert cli("replay", seed, "--as", "ann", "--picture", "a.svg").code == 0
    assert Path("a.svg").read_text("utf-8").startswith("<svg")


def test_replay_writes_a_page_to_a_file_or_to_standard_output(cli):
    resigned()
    assert cli("replay", "m1.jsonl", "--html", "m1.html").code == 0
    for page in (Path("m1.html").read_text("utf-8"), cli("replay", "m1.jsonl", "--html").out):
        assert page.lower().startswith("<!doctype html>")


def test_an_output_that_is_the_input_is_refused(cli):
    resigned()
    before = Path("m1.jsonl").read_bytes()
    assert cli("replay", "m1.jsonl", "--html", "./m1.jsonl").code == 2
    assert Path("m1.jsonl").read_bytes() == before


def test_names_in_a_file_cannot_steer_the_terminal(cli):
    resigned(loser="a\u202enn")
    Path("forged.jsonl").write_text(SEED.read_text().replace('"classic"', '"x\\u001b[2J\\nOK y"'))
    for words in (["replay", "m1.jsonl"], ["verify", "m1.jsonl"], ["verify", "forged.jsonl"]):
        out = cli(*words).out
        assert "\ufffd" in out and not {"\u202e", "\x1b"} & set(out) and "\nOK y" not in out
    assert cli("replay", "m1.jsonl", "--json").out.isascii()


def test_other_programs_logs_are_replayed_and_scored_again(cli):
    ran = cli("replay", shared_file("records/native/bga_carcassonne.json"), "--json")
    assert ran.json["scores"] == [96, 70] and "Read as a bga file" in ran.err
    ran = cli("replay", shared_file("records/native/jcloisterzone_5.jcz"), "--json")
    assert (ran.json["scores"], ran.json["status"]) == ([7, 16], "playing")


def test_a_score_that_differs_from_the_rules_is_reported(cli):
    notes = bga_notes([move(0, "E", 0, -1, 2, ["city", 0]), move(1, "U", 1, 0, 1)])
    notes.append(note("winPoints", player_id=100, score=6))
    Path("bga.json").write_text(json.dumps(bga_log(notes)))
    assert "but the rules give" in cli("replay", "bga.json").err
    ran = cli("verify", "bga.json")
    assert ran.code == 1 and "but the rules give" in ran.out


def test_a_first_record_with_its_game_changed_is_named(cli, tmp_path):
    path = tmp_path / "renamed.jsonl"
    path.write_bytes(SEED.read_bytes().replace(b'"game":"', b'"game":"x', 1))
    ran = cli("verify", path)
    assert (ran.code, "record 1: it was changed" in ran.out) == (1, True)
