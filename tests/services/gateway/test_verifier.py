"""The JavaScript verifier under Node, and both verifiers against the published vectors."""

import gzip
import json
import runpy
import subprocess

import pytest

from tests.services.gateway.vectors import CASES, EXPECTED, FIRST_FAULTS, FOLDER, VECTORS
from tests.services.tournaments.support import paired
from tests.services.tournaments.test_signed_audit import closed, play
from tests.support.shared import ROOT, need
from turnlog import Chance, LocalReferee, Log, Replay, Signer, Unreadable, load_game, verify
from turnlog.log import Secret
from turnlog.offline import check_receipt
from turnlog.protocol import Receipt
from turnlog.tournament_messages import tournament_in
from turnlog_tournaments import HANDLER, Bundle

VERIFIER = ROOT / "services" / "turnlog_gateway" / "static" / "verifier"
SIGNED = CASES["signed"]
REPORTS = """async ([module, files]) => {
  const { verify } = await import(module);
  const reports = [];
  for (const [hex, trust] of files)
    reports.push(await verify(Buffer.from(hex, "hex"), trust).catch((error) => error.message));
  return JSON.stringify(reports);
}"""


def in_node(function, argument):
    script = (
        f"console.log(await ({function})({json.dumps([str(VERIFIER / 'verify.js'), argument])}))"
    )
    command = [need("node"), "--input-type=module"]
    return json.loads(subprocess.check_output(command, input=script.encode()))


def reports(*files, **trust):
    return in_node(REPORTS, [(data.hex(), trust) for data in files])


def command(*arguments, stdin=""):
    line = [need("node"), VERIFIER / "cli.js", *arguments]
    done = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


def test_the_vectors_are_what_their_script_makes(tmp_path):
    runpy.run_path(str(FOLDER / "generate.py"))["write"](tmp_path)
    made, published = (
        {path.name: path.read_bytes() for path in folder.rglob("*.json*")}
        for folder in (tmp_path, FOLDER)
    )
    assert made == published


def test_javascript_names_each_vectors_fault():
    assert in_node(FIRST_FAULTS, CASES) == EXPECTED


@pytest.mark.parametrize("name", VECTORS)
def test_python_names_each_vectors_fault(name):
    case = CASES[name]
    try:
        log = Log.parse(case["log"].encode())
    except Unreadable:
        assert case["fails"] == "unreadable"
        return
    verdict = verify(log, case["keys"], players=case["players"])
    disputes = [check_receipt(log, Receipt(**each), case["keys"]) for each in case["receipts"]]
    assert verdict.ok == (case["fails"] in (None, "receipt", "rewritten")), verdict.fault
    assert any(disputes) == (case["fails"] in ("receipt", "rewritten"))
    assert ("rewritten" in str(disputes)) == (case["fails"] == "rewritten")
    if case["record"] or case["fails"] == "seal":
        assert verdict.fault.record == case["record"], verdict.fault


def test_every_released_export_verifies_with_the_head_and_deal_that_its_release_gave():
    indexes = sorted((ROOT / "tests" / "promises" / "released").glob("*/exports.json.gz"))
    assert indexes
    for index in indexes:
        known = json.loads(gzip.decompress(index.read_bytes()))
        paths = sorted((index.parent / "exports").iterdir())
        found = reports(*(gzip.decompress(path.read_bytes()) for path in paths))
        for path, report in zip(paths, found, strict=True):
            name, [log, *matches] = path.name.removesuffix(".jsonl.gz"), report["logs"]
            assert report["outcome"] == "verified", (name, report["problems"])
            if name in known["tournaments"]:
                assert len(matches) == known["tournaments"][name]["matches"]
                assert log["signer"] in known["keys"]
            else:
                verdict = known["matches"][name]["verdict"]
                fields = ("head", "deal", "signer", "records")
                assert [log[field] for field in fields] == [verdict[field] for field in fields]


def test_the_seed_is_the_one_that_deals():
    ended = json.loads(SIGNED["log"].splitlines()[-2])["events"][-1]
    [report] = reports(SIGNED["log"].encode())
    derived = Chance(bytes.fromhex(report["logs"][0]["seed"]))
    dealt = Secret(ended["secret"]).chance(["luck", "luck"])
    assert derived.shuffle("deck", range(60)) == dealt.shuffle("deck", range(60))


def test_a_bundle_must_hold_the_very_matches_that_its_tournament_counted():
    lines = (ROOT / "seeds" / "tournament.jsonl").read_bytes().splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if line.endswith(b'"version":1}\n'))
    before, match = b"".join(lines[:last]), b"".join(lines[last:])
    other = match.replace(b'"to_move":null', b'"to_move":"x"')
    found = reports(
        before, before + match * 2, before + other, before + match + SIGNED["log"].encode()
    )
    assert [
        [p["message"] for p in each["problems"] if p["check"] == "bundle"] for each in found
    ] == [
        ["It is missing from the bundle."],
        ["The tournament did not order this match."],
        ["It is not the log that the tournament counted."],
        ["The tournament did not order this match."],
    ]


def test_a_signed_tournament_is_held_to_the_keys_ordered_and_given():
    honest, cheat = (paired("ann bo", signed=True, format="knockout") for _ in range(2))
    bundle, ann = closed(honest, play(honest)).dump(), honest.key_of("ann")
    [report] = reports(bundle, players={"ann": [ann]})
    assert report["outcome"] == "verified"
    assert [each["keys"] for each in report["players"] if each["player"] == "ann"] == [[ann]]
    [report] = reports(bundle, players={"bo": [ann]})
    assert f"binds bo to {honest.key_of('bo')}" in report["problems"][0]["message"]
    [report] = reports(closed(cheat, play(cheat, keys=[None, None])).dump())
    assert "other keys than the tournament ordered" in report["problems"][0]["message"]


def test_files_are_read_as_people_save_them():
    text = CASES["odd-unicode"]["log"]
    # Longer than a slice, so that one ends inside a key, whatever the encoding.
    padded = "\n" * (2**18 - 4) + text
    saved = [text.replace("\n", "\r\n\r\n").encode("utf-8-sig"), padded.encode()]
    saved += [padded.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be")]
    plain, *others = reports(text.encode(), *saved)
    assert plain["outcome"] == "verified"
    assert others == [plain] * len(saved)


def test_what_cannot_be_read_is_refused_with_its_cause():
    log = SIGNED["log"].encode()
    refusals = {
        b"": "It holds no log.",
        gzip.compress(log): "It is compressed. Unpack it first.",
        log.replace(b"ann", b"\xe4nn"): "It is not text in UTF-8 or UTF-16.",
        log[:-9]: "Line 9 is cut short.",
        log + b"<html>": "Line 10 is not a JSON object.",
        b"\n" * (2**18 - 9) + b'{"a":1,"a":2}': f'Line {2**18 - 8} has the key "a" twice.',
        b'{"a":[' + b"0," * 500_000: "Line 1 has over 500,000 parts.",
        b'{"a":' + b"[" * 200: "Line 1 is nested over 200 deep.",
        log.replace(b'"seats":2', b'"seats":1e99'): "Line 1 has a number of 2^53 or more.",
        log.replace(b'"ann",', b"7,"): 'Line 2 has a record with no proper "player".',
        log.replace(
            b'format_version":1', b'format_version":2'
        ): "It is in another log format than 1.",
    }
    assert reports(*refusals) == list(refusals.values())


@pytest.mark.slow
def test_too_much_is_refused_before_it_is_parsed(tmp_path):
    path = tmp_path / "large.jsonl"
    path.write_bytes(b'\n{"a":"' + b"x" * 33 * 2**20 + b'"}')
    assert command(path) == (2, f"Cannot read {path}. Line 2 is over 32 MiB.\n")
    assert command("/dev/zero") == (2, "Cannot read /dev/zero. It is over 512 MiB.\n")
    # As the page gives a file. The parts share their memory.
    dropped = """async ([module, mebibytes]) => {
      const file = new Blob(Array(mebibytes).fill(new Blob(["x".repeat(2 ** 20)])));
      const { verify } = await import(module);
      return JSON.stringify(await verify(file).catch((error) => error.message));
    }"""
    assert in_node(dropped, 512) == "Line 1 is not a JSON object."
    assert in_node(dropped, 513) == "It is over 512 MiB."


def test_a_key_for_a_player_who_sent_nothing_is_no_check():
    referee = LocalReferee(load_game("lost_cities"))
    seated = {"type": "create", "players": ["ann", "bob"], "keys": [Signer().public_key, None]}
    referee.send("m", seated).unwrap()
    referee.send("m", {"type": "forfeit", "who": "ann"}).unwrap()
    [report] = reports(referee.export("m").dump(), players=SIGNED["players"])
    assert "ann, who has no command" in report["problems"][0]["message"]


def test_an_entrants_key_may_be_given_by_name():
    path = ROOT / "seeds" / "tournament.jsonl"
    names = tournament_in(Replay(Bundle.parse(path.read_bytes()).tournament, HANDLER).view()).names
    player, name = next(each for each in names.items() if each[0] != each[1])
    [report] = reports(path.read_bytes(), players={name: SIGNED["players"]["ann"]})
    assert {each["message"] for each in report["problems"]} == {
        f"{player}'s command is not signed."
    }


def test_the_command_tells_by_its_exit_code(tmp_path):
    log, key, ann = FOLDER / SIGNED["file"], tmp_path / "server.pub", SIGNED["players"]["ann"][0]
    key.write_text(f"# the server\n{SIGNED['keys'][0].upper()}\n", encoding="utf-16")
    reply = tmp_path / "reply.json"
    reply.write_text(json.dumps({"ok": True, "receipt": SIGNED["receipts"][0]}, indent=2))

    code, said = command(log, "--key", key, "--receipt", reply, "--player", f"ann={ann}")
    assert code == 0
    assert "which you trust.\nIt agrees with 1 receipt.\n" in said
    assert f"ann: 4 of 4 commands signed, by {ann}." in said

    code, said = command("-", "--receipt", reply, stdin=CASES["relayed-resignation"]["log"])
    assert code == 1
    assert "Record 5: History was rewritten" in said
    assert "Record 8: The operator sent ann's resignation, without their signature." in said

    unfinished = "".join(CASES["relayed-resignation"]["log"].splitlines(keepends=True)[:6])
    code, said = command("-", "--receipt", reply, stdin=unfinished)
    assert said.splitlines()[1].startswith("Record 5: History was rewritten")

    code, said = command(log, "--player", f"\x1b[2Janne={ann}")
    assert (code, said.splitlines()[1]) == (
        1,
        "A key was given for \\u001b[2Janne, who has no command in this file.",
    )
    assert command(key) == (2, f"Cannot read {key}. Line 1 is not a JSON object.\n")
