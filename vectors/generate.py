"""Remakes the test vectors: good logs, and what a dishonest server could make of them."""

import copy
import hashlib
import itertools
import json
from pathlib import Path

from nacl import bindings

from turnlog import LocalReferee
from turnlog.log import Signer, canonical, digest

GAME = "lost_cities"
ORDER = 2**252 + 27742317777372353535851937790883648493
NEUTRAL = (1).to_bytes(32, "little")
OF_ORDER_TWO = (2**255 - 20).to_bytes(32, "little")


def seed_of(name):
    return hashlib.sha256(f"turnlog-vectors:{name}".encode()).digest()


SERVER, ANN, BOB, OTHER = (Signer(seed_of(name)) for name in ("server", "ann", "bob", "other"))
SIGNERS = {"ann": ANN, "bob": BOB}
PLAYERS = {player: [signer.public_key] for player, signer in SIGNERS.items()}


def play(steps, signers=None, match_id="m1"):
    """The records of a match in which each step is a player and a command."""
    clock = itertools.count(1_800_000_000_000, 1000)
    referee = LocalReferee(GAME, seed=1, signer=SERVER, keys=signers, now=lambda: next(clock))
    for number, (player, command) in enumerate(steps):
        referee.send(match_id, command, player=player, id=f"c{number}").unwrap()
    return [json.loads(record) for record in referee.export(match_id).records]


def opening(players=("ann", "bob"), entropy="luck", **create):
    created = {"type": "create", "players": list(players), "check_in": 600, **create}
    return [(None, created), *((name, {"type": "join", "entropy": entropy}) for name in players)]


def discards(player):
    """Moves with the cards that a player is dealt, which are legal in any order."""
    referee = LocalReferee(GAME, seed=1)
    for sender, command in opening():
        referee.send("m1", command, player=sender).unwrap()
    cards = dict.fromkeys(referee.view("m1", player).hand)
    move = {"type": "turn", "action": "discard", "draw": "deck"}
    return [(player, {**move, "card": card}) for card in cards]


A, B = discards("ann"), discards("bob")
MOVES = [A[0], B[0], A[1], B[1]]
RESIGN = ("ann", {"type": "resign"})
STEPS = [*opening(), *MOVES, RESIGN]
SIGNED, UNSIGNED = play(STEPS, SIGNERS), play(STEPS)
SEATED = play([*opening(keys=[ANN.public_key, BOB.public_key]), *MOVES, RESIGN], SIGNERS)


def hash_of(record):
    return digest(canonical(record))


def seal_of(records, signer=SERVER):
    seal = signer.seal(hash_of(records[-1]))
    return {"head": seal.head, "key": seal.key, "signature": seal.signature}


def text_of(records, seal=None):
    lines = [*records, {"seal": seal or seal_of(records)}]
    return "".join(f"{canonical(line).decode()}\n" for line in lines)


def resealed(records):
    """As a server that holds the key would hide its work."""
    records = copy.deepcopy(records)
    for before, record in itertools.pairwise(records):
        record["prev"] = hash_of(before)
    return text_of(records)


def changed(records, version, **fields):
    """A field that is None is taken out."""
    record = {**records[version - 1], **fields}
    record = {key: value for key, value in record.items() if fields.get(key, True) is not None}
    return [*records[: version - 1], record, *records[version:]]


def with_event(records, version, index, **fields):
    events = copy.deepcopy(records[version - 1]["events"])
    events[index].update(fields)
    return changed(records, version, events=events)


def replayed(moves):
    """Another legal history, with the players' true signatures wherever a command is theirs."""
    records = play([*opening(), *moves, RESIGN])
    records[:3] = SIGNED[:3]
    for record, true in itertools.product(records[3:], SIGNED[3:]):
        if (record["player"], record["command"]) == (true["player"], true["command"]):
            record["signed"] = true["signed"]
    return resealed(records)


def receipt_of(records, version, signer=SERVER):
    receipt = signer.receipt(GAME, "m1", version, hash_of(records[version - 1]))
    return json.loads(canonical(receipt))


def seal_with_nonce(point, nonce):
    """The server's seal with a chosen R, which lenient libraries accept."""
    seal = seal_of(SIGNED)
    half = int.from_bytes(hashlib.sha512(seed_of("server")).digest()[:32], "little")
    scalar = half & (2**254 - 8) | 2**254
    hashed = point + bytes.fromhex(seal["key"]) + f"turnlog-seal-v1:{seal['head']}".encode()
    s = (nonce + int.from_bytes(hashlib.sha512(hashed).digest(), "little") * scalar) % ORDER
    return {**seal, "signature": (point + s.to_bytes(32, "little")).hex()}


def vector(name, log, fails=None, record=None, **trust):
    expected = {"fails": fails, "record": record}
    trust = {"keys": [SERVER.public_key], "players": {}, "receipts": [], **trust}
    return name, log, {"file": f"logs/{name}.jsonl", **trust, **expected}


def good():
    yield vector("unsigned", text_of(UNSIGNED))
    yield vector("signed", text_of(SIGNED), players=PLAYERS, receipts=[receipt_of(SIGNED, 5)])
    rotated = {"keys": [], "receipts": [receipt_of(SIGNED, 5, OTHER)]}
    yield vector("receipt-by-an-earlier-key-no-keys-given", text_of(SIGNED), **rotated)
    yield vector("seats-with-keys", text_of(SEATED), players=PLAYERS)
    yield vector("relayed-resignation", text_of(changed(UNSIGNED, 8, via="operator")))
    names = ["Zoe\u0308 \U0001f0a1", 'שלום "\\/']
    entropy = "é\ufeff\uffff\U0010ffff"
    steps = [*opening(names, entropy), (names[0], {"type": "resign"})]
    odd = play(steps, dict(zip(names, (ANN, BOB), strict=True)))
    yield vector("odd-unicode", text_of(odd), players={names[0]: [ANN.public_key]})
    respelled = [dict(reversed(line.items())) for line in [*odd, {"seal": seal_of(odd)}]]
    yield vector("odd-unicode-escaped", json.dumps(respelled, indent=1) + "\n")
    unknown = {"9": 1, "10": 2, "Z": 3, "a": 4, "__proto__": "\0\b\n\x1f\x7f\u2028"}
    yield vector("unknown-field", text_of(changed(UNSIGNED, 8, later=unknown)))


def damaged():
    whole, seal = text_of(SIGNED), seal_of(SIGNED)
    yield vector("broken-chain", text_of(changed(UNSIGNED, 5, prev="0" * 64)), "chain", 5)
    yield vector("record-missing", text_of([*UNSIGNED[:4], *UNSIGNED[5:]]), "chain", 5)
    yield vector("time-backwards", resealed(changed(UNSIGNED, 5, at=1)), "chain", 5)
    yield vector("id-used-twice", resealed(changed(UNSIGNED, 6, command_id="c3")), "chain", 6)
    yield vector("cut-off", "".join(whole.splitlines(keepends=True)[:5]), "unfinished")
    yield vector("no-seal", whole[: whole.index('{"seal"')], "seal")
    yield vector("seal-of-another-log", text_of(SIGNED, seal_of(UNSIGNED)), "seal", 8)
    borrowed = seal_of(UNSIGNED)["signature"]
    yield vector("bad-seal", text_of(SIGNED, {**seal, "signature": borrowed}), "seal")
    yield vector("seal-by-a-stranger", text_of(SIGNED, seal_of(SIGNED, OTHER)), "seal")
    twice = whole.replace('"version":4', '"\\u0076ersion":9,"version":4')
    yield vector("key-twice", twice, "unreadable")
    yield vector("half-a-surrogate", whole.replace('"c3"', '"\\ud800"'), "unreadable")


def forged():
    reveal = with_event(UNSIGNED, 8, -1, secret="00" * 32)
    yield vector("wrong-reveal", text_of(reveal), "commitment", 8)
    yield vector("other-entropy", resealed(with_event(UNSIGNED, 2, 0, entropy="x")), "seed", 2)
    yield vector("other-scores", text_of(with_event(SIGNED, 8, -1, scores=[9, 0])), "rules", 8)
    yield vector("move-swapped", replayed([A[2], *MOVES[1:]]), "signature", 4, players=PLAYERS)
    inserted = replayed([A[0], B[0], A[2], B[2], A[1], B[1]])
    yield vector("moves-inserted", inserted, "signature", 6, players=PLAYERS)
    yield vector("moves-inserted-no-keys-given", inserted, "signature", 8)
    yield vector("moves-dropped", replayed(MOVES[:2]), "signature", 6)
    yield vector("moves-reordered", replayed([A[1], B[0], A[0], B[1]]), "signature", 4)
    stripped = text_of(changed(SIGNED, 8, signed=None))
    yield vector("signature-stripped", stripped, "signature", 8, players=PLAYERS)
    yield vector("signature-stripped-no-keys-given", stripped)
    unseated = text_of(changed(SEATED, 8, signed=None))
    yield vector("signature-stripped-from-seat", unseated, "signature", 8)
    for name, other in [
        ("match", play([*opening(), RESIGN], SIGNERS, "m2")),
        ("version", play([*opening(), RESIGN], SIGNERS)),
    ]:
        log = text_of(changed(SIGNED, 8, signed=other[-1]["signed"]))
        yield vector(f"signature-from-another-{name}", log, "signature", 8)
    yield vector("signed-and-typed", resealed(changed(SIGNED, 4, said="d")), "signature", 4)
    steps = [*opening(keys=[OTHER.public_key, BOB.public_key]), RESIGN]
    own = text_of(play(steps, {"ann": OTHER, "bob": BOB}))
    yield vector("key-of-its-own", own, "signature", 2, players=PLAYERS)
    signed = json.loads(canonical(OTHER.sign(GAME, "m1", "ann", SEATED[7]["prev"], RESIGN[1])))
    in_seat = text_of(changed(SEATED, 8, signed=signed))
    yield vector("key-of-its-own-in-seat", in_seat, "signature", 8)
    for name, moves in [("contradicted", [A[2], *MOVES[1:]]), ("past-the-end", [])]:
        log = text_of(play([*opening(), *moves, RESIGN]))
        yield vector(f"receipt-{name}", log, "rewritten", receipts=[receipt_of(UNSIGNED, 5)])
    for name, receipt in [
        ("made-up", {**receipt_of(UNSIGNED, 5), "head": "0" * 64}),
        ("by-a-stranger", receipt_of(SIGNED, 5, OTHER)),
    ]:
        yield vector(f"receipt-{name}", text_of(UNSIGNED), "receipt", receipts=[receipt])


def weak():
    seal = seal_of(SIGNED)
    base = bindings.crypto_scalarmult_ed25519_base_noclamp(NEUTRAL)
    for name, key in [
        ("small-order", NEUTRAL),
        ("unreduced", (2**255 - 18).to_bytes(32, "little")),
    ]:
        anyones = {"key": key.hex(), "signature": (base + NEUTRAL).hex()}
        yield vector(f"{name}-seal-key", text_of(SIGNED, {**seal, **anyones}), "seal", keys=[])
        log = text_of(changed(SIGNED, 8, signed=anyones))
        yield vector(f"{name}-player-key", log, "signature", 8)
    r, s = seal["signature"][:64], int.from_bytes(bytes.fromhex(seal["signature"][64:]), "little")
    for name, odd in [
        ("unreduced-s", {**seal, "signature": r + (s + ORDER).to_bytes(32, "little").hex()}),
        ("small-order-r", seal_with_nonce(NEUTRAL, 0)),
        (
            "needs-cofactor",
            seal_with_nonce(bindings.crypto_core_ed25519_add(base, OF_ORDER_TWO), 1),
        ),
        ("upper-case", {**seal, "signature": seal["signature"].upper()}),
    ]:
        yield vector(f"seal-{name}", text_of(SIGNED, odd), "seal")
    yield vector("seal-with-chosen-r", text_of(SIGNED, seal_with_nonce(base, 1)))


def write(folder):
    (folder / "logs").mkdir(exist_ok=True)
    index = {}
    for name, log, entry in itertools.chain(good(), damaged(), forged(), weak()):
        (folder / entry["file"]).write_bytes(log.encode())
        index[name] = entry
    (folder / "index.json").write_bytes(f"{json.dumps(index, indent=1)}\n".encode())


if __name__ == "__main__":
    write(Path(__file__).parent)
