"""Each command that takes `--json`, with each kind of answer that it gives.

Releases pin these cases by name, so add new ones and leave the old as they are. No shape may
depend on chance or timing.
"""

import json
import socket

from tests.support.stack import until
from turnlog.log import Signer

MATCH = "lost_cities/m"
DECK = [colour + rank for colour in "YBWGR" for rank in [*"III23456789", "10"]]
CREATE = {
    "type": "create",
    "players": ["ann", "bob"],
    "options": {"rounds": 1},
    "deal": {"decks": [DECK]},
    "clock": {"seconds": 3600},
    "labels": {"club": "north"},
}
ALL_PARTS = "--include view,legal,text,receipt"


def run_all(terminal, empty_url):
    _match(terminal)
    _rulings(terminal)
    _sheets_and_audit(terminal)
    _tokens(terminal)
    _history(terminal)
    _webhooks(terminal)
    _upkeep(terminal, empty_url)
    _keys(terminal)
    terminal.pin("arena", words="lost_cities sensible random --pairs 2 --seed 1 --option rounds=1")


def _match(terminal):
    pin, folder = terminal.pin, terminal.stack.folder
    pin("send", "(create)", f"{MATCH} '{json.dumps(CREATE)}' --timeout 90")
    pin("send", "(view)", f"{MATCH} view --as ann {ALL_PARTS}")
    move = f"{MATCH} discard Y2 draw deck --as ann"
    pin("send", "(move)", move)
    pin("send", "(refused)", move, exits=1)
    pin("send", "(help)", f"{MATCH} help")
    pin("show", "(playing)", MATCH)
    pin("show", "(as a player)", f"{MATCH} --as ann")
    assert terminal.ask("send lost_cities/lobby create --as ann")
    pin("list", "(all)", "lost_cities")
    pin("list", "(a page)", "lost_cities --limit 1")
    ended = pin("send", "(the end)", f"{MATCH} resign --as bob --include receipt")
    pin("show", "(ended)", MATCH)
    pin("list", "(ended)", "lost_cities --status finished")
    pin("watch", words=MATCH)
    assert terminal.ask("send lost_cities/spam create --as mallory")
    pin("abort", words="lost_cities --player mallory")

    assert terminal.run(f"export {MATCH} -o m.jsonl")[0] == 0
    (folder / "receipt.json").write_text(json.dumps(ended["receipt"]))
    log = (folder / "m.jsonl").read_bytes()
    (folder / "forged.jsonl").write_bytes(log.replace(b"north", b"south"))
    pin("replay", "(ended)", "m.jsonl")
    pin("replay", "(as a player)", "m.jsonl --at 2 --as bob")
    pin("verify", "(sound)", f"m.jsonl --key {terminal.stack.public_key} --receipt receipt.json")
    pin("verify", "(forged)", "forged.jsonl", exits=1)
    pin("verify", "(unreadable)", "receipt.json", exits=2)


def _rulings(terminal):
    def pin(action, words=""):
        return terminal.pin(f"tournament {action}", words=f"cup {words}")

    def waiting_for(moment):
        """The players at each table of the last round, once the matches are as ordered."""
        table = terminal.ask("tournament show cup")["table"]
        if table["waiting_for"] != moment:
            return None
        tables = table["rounds"][-1]["tables"]
        settled = all(
            match["outcome"]
            or (not match["called_off"] and terminal.ask(f"show lost_cities/{match['match_id']}"))
            for each in tables
            for match in each["matches"]
        )
        return settled and [each["players"] for each in tables]

    def seated(moment="results"):
        return until(lambda: waiting_for(moment))

    assert terminal.ask("send tournaments/cup help --timeout 90")
    pin("create", "--game lost_cities --rounds 2 --no-auto-rounds --check-in none --clock 3600")
    pin("enter", "Ann Bo Cy Di Ed")
    pin("withdraw", "Ed --reason ill")
    pin("start")
    (a, b), (c, d) = seated()
    pin("reseat", f"--table {a} {c} --table {b} {d} --reason kin")
    seated()
    pin("replay", "1.1 --reason spilt")
    seated()
    pin("pause", "--reason lunch")
    pin("resume", "--reason fed")
    pin("add-time", f"1.1 {a} 60 --reason late")
    pin("result", "1.1 30 20 --reason board")
    seated()
    pin("forfeit", f"1.2 {b} --reason left")
    seated("next_round")
    pin("next")
    for number, (player, _) in enumerate(seated(), 1):
        assert terminal.ask(f"send lost_cities/t.cup.2.{number}.1 resign --as {player}")
    seated("close")
    pin("close")
    assert terminal.ask("tournament create top --game lost_cities --rounds 1 --cut 2 --in-person")
    for words in ("enter top Ann Bo", "start top"):
        assert terminal.ask(f"tournament {words}")
    until(lambda: terminal.ask("tournament result top 1.1 9 1 --reason board"))
    until(lambda: terminal.ask("tournament show top")["table"]["bracket_seeds"])
    terminal.pin("tournament recut", words="top --reason appeal")
    assert terminal.ask("tournament create off --game lost_cities --signed")
    assert terminal.ask(f"tournament enter off Ann --key {Signer().public_key}")
    terminal.pin("tournament rekey", words=f"off Ann {Signer().public_key} --reason lost")
    terminal.pin("tournament abort", words="off --reason rain")


def _sheets_and_audit(terminal):
    pin = terminal.pin
    pin("tournament show", "(view)", "cup")
    for sheet in ("standings", "crosstable", "pairings", "rulings"):
        pin("tournament show", f"({sheet})", f"cup {sheet}")
    assert terminal.run("tournament export cup -o cup.jsonl")[0] == 0
    assert terminal.run("export tournaments/cup -o alone.jsonl")[0] == 0
    pin("tournament verify", "(sound)", f"cup.jsonl --key {terminal.stack.public_key}")
    pin("tournament verify", "(matches missing)", "alone.jsonl", exits=1)
    pin("verify", "(a bundle)", "cup.jsonl")
    pin("verify", "(matches missing)", "alone.jsonl", exits=1)


def _tokens(terminal):
    token = terminal.pin("token new", "(player)", "ann --label phone")
    terminal.pin("token new", "(operator)", "--operator")
    terminal.pin("token list")
    terminal.pin("token revoke", words=token["id"])
    terminal.pin("token new", "(expiring)", "ann --expires 1d")
    invitation = terminal.pin("invite new", words="--uses 2 --friends --label flyer")
    terminal.pin("invite list")
    terminal.pin("invite revoke", words=invitation["id"])
    terminal.pin("member rename", words="ann Anna")
    terminal.pin("member list")
    for action in ("ban", "unban", "forget"):
        terminal.pin(f"member {action}", words="ann")


def _history(terminal):
    pin = terminal.pin
    pin("history rebuild")
    pin("results", "(all)")
    pin("results", "(a page)", "--limit 1")
    pin("leaderboard", words="lost_cities")
    pin("player", "(rated)", "Ann")
    pin("player", "(not rated)", "ann --versus bob")
    pin("player", "(ratings)", "Ann --ratings lost_cities")
    pin("ratings", "(sound)", "cup.jsonl m.jsonl")
    pin("ratings", "(forged)", "forged.jsonl", exits=1)


def _webhooks(terminal):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        hook = terminal.pin("webhook add", words=f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        terminal.pin("webhook list")
        terminal.pin("webhook test", "(failed)", hook["id"], exits=1)
        terminal.pin("webhook remove", words=hook["id"])


def _upkeep(terminal, empty_url):
    pin = terminal.pin
    with terminal.stack.redis() as redis:
        redis.xadd("turnlog:{lost_cities:0}:commands", {"__data__": "junk"})
        until(lambda: redis.xlen("turnlog:{lost_cities:0}:dead"))
    pin("status", "(served)", "lost_cities")
    pin("rebuild")
    pin("backup", words="backup")
    pin("restore", words=f"backup --redis-url {empty_url}")
    pin("status", "(no worker)", f"lost_cities --redis-url {empty_url}", exits=1)
    pin("archive", words="shelf")
    pin("import", "(sound)", "m.jsonl")
    pin("import", "(unreadable)", "receipt.json", exits=2)


def _keys(terminal):
    terminal.pin("key new", words="--key-file other.key")
    terminal.pin("key rotate", words="--key-file other.key")
    terminal.pin("key show", "(current)", "--key-file other.key")
    terminal.pin("key show", "(all)", "--key-file other.key --all")
