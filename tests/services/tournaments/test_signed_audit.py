"""The cheat is a server that holds the sealing key, and none of the players' keys."""

import json

import pytest
from msgspec.structs import replace

from tests.services.tournaments.support import Cup, paired, send_signed
from turnlog.log import Signer, canonical, digest
from turnlog.protocol import Join, Resign
from turnlog.tournament_messages import Close, Forfeit, Rekey, SignUp, Start, Withdraw
from turnlog_tournaments import Bundle, audit
from turnlog_tournaments.domain.orders import creation

FIRST = "t.cup.1.1.1"
CHEAT = Signer()


def play(cup, pens=(), **changes):
    """Both check in to the due match, and its first player resigns. Gives the log."""
    order, pens = cup.due[-1], cup.pens | dict(pens)
    id, players = order.attempt.match_id, order.attempt.players
    cup.matches.send(id, replace(creation(cup.view, cup.now.settings, order), **changes)).unwrap()
    for player, action in [*((each, Join()) for each in players), (players[0], Resign())]:
        if pen := pens.get(player):
            send_signed(cup.matches, id, action, player, pen).unwrap()
        else:
            cup.matches.send(id, action, player=player).unwrap()
    return cup.matches.export(id)


def forge(cup, log, version, **fields):
    """Changes a record, then hashes and seals again. None takes a field out."""
    for index in range(version - 1, len(log.records)):
        record = json.loads(log.records[index]) | {"prev": digest(log.records[index - 1])}
        if index == version - 1:
            record = {name: v for name, v in (record | fields).items() if fields.get(name, True)}
        log.records[index] = canonical(record)
    log.seal = cup.signer.seal(digest(log.records[-1]))
    return log


def closed(cup, log):
    cup.count(log)
    cup.send(Close("enough"))
    for order in cup.due:
        cup.count(aborted(cup, order))
    bundle = cup.bundle()
    bundle.matches = [log if each.match_id == log.match_id else each for each in bundle.matches]
    return bundle


def aborted(cup, order):
    id = order.attempt.match_id
    cup.matches.send(id, creation(cup.view, cup.now.settings, order)).unwrap()
    cup.matches.send(id, {"type": "abort"}).unwrap()
    return cup.matches.export(id)


def checked(cup, bundle, **players):
    return audit(Bundle.parse(bundle.dump()), [cup.signer.public_key], players=players)


def problems(cup, bundle, **players):
    return [f"{each.where}: {each.reason}" for each in checked(cup, bundle, **players).problems]


@pytest.fixture
def cup():
    return paired("ann bo", signed=True, format="knockout")


def test_each_players_commands_are_counted_by_key_across_a_ruling():
    cup, new = paired("ann bot:random", signed=True, best_of=3), Signer()
    old = cup.key_of("ann")
    cup.count(play(cup))
    cup.send(Rekey("ann", new.public_key, "lost"))
    cup.count(aborted(cup, cup.due[0]))
    bundle = closed(cup, play(cup, {"ann": new}))
    found = checked(cup, bundle, ANN=[old, new.public_key], cy=old)
    assert found.ok and found.signed and found.unseen == ["cy"]
    assert {
        f"ann signed 3 of 3 commands, with {old} (2) and {new.public_key} (1), as you gave.",
        "bot:random signed 0 of 3 commands.",
        f"Ruling on t.cup.1.1.2: ann has the new key {new.public_key}. Reason: lost",
    } <= set(found.describe())
    for given, other in ((old, new.public_key), (new.public_key, old)):
        assert f"binds ann to the key {other}" in problems(cup, bundle, ann=given)[0]


def test_a_match_with_the_servers_own_key_or_with_none_is_named():
    for pen in (CHEAT, None):
        cup = paired("ann bo", signed=True)
        log = play(cup, {"ann": pen}, keys=[pen and pen.public_key, cup.key_of("bo")])
        (problem,) = problems(cup, closed(cup, log))
        assert f"{FIRST}: it has the wrong keys" in problem and cup.key_of("ann") in problem


def test_a_match_under_a_key_that_a_ruling_had_replaced_is_named(cup):
    old = cup.due[0].attempt.keys
    cup.send(Rekey("ann", Signer().public_key, "stolen"))
    (problem,) = problems(cup, closed(cup, play(cup, keys=old)))
    assert "t.cup.1.1.2: it has the wrong keys" in problem


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [("stripped", "ann did not sign it"), ("own", "by the key"), ("copied", "does not fit")],
)
def test_a_forged_resignation_is_named(cup, forgery, cause):
    log = play(cup)
    own = CHEAT.sign(log.game, FIRST, "ann", digest(log.records[2]), Resign())
    signed = {"stripped": None, "own": own, "copied": log.record(2).signed}[forgery]
    (problem,) = problems(cup, closed(cup, forge(cup, log, 4, signed=signed)))
    assert f"{FIRST}: record 4: " in problem and cause in problem


@pytest.mark.parametrize(("version", "cause"), [(2, "`sign_up` must be"), (3, "did not sign it")])
def test_a_signature_stripped_from_the_tournaments_own_log_is_named(version, cause):
    cup, pen = Cup(0, start=False, signed=True), Signer()
    for action in (SignUp(), Withdraw()):
        send_signed(cup.referee, "cup", action, "ann", pen).unwrap()
    cup.send({"type": "abort", "reason": "nobody came"})
    bundle = cup.bundle()
    assert checked(cup, bundle, ann=pen.public_key).players["ann"].checked
    forge(cup, bundle.tournament, version, signed=None)
    (problem,) = problems(cup, bundle)
    assert f"tournaments/cup: record {version}: " in problem and cause in problem


def test_the_servers_key_in_a_sign_up_is_named_given_the_players_own():
    cup = Cup("bo", start=False, signed=True)
    send_signed(cup.referee, "cup", SignUp("Ann"), "web:a", CHEAT).unwrap()
    cup.send(Start())
    cup.pair()
    bundle = closed(cup, play(cup, {"web:a": CHEAT}))
    assert "no key for 2 players who signed" in "".join(checked(cup, bundle).describe())
    first, _, last = problems(cup, bundle, Ann=Signer().public_key)
    assert "tournaments/cup: record 2" in first and CHEAT.public_key in first
    assert f"{FIRST}: record 3" in last


def test_a_forfeit_is_the_arbiters_act_and_hides_no_key_that_shut_its_player_out(cup):
    cup.send(Forfeit(FIRST, "ann", "left the hall"))
    cup.count(aborted(cup, cup.due[0]))
    cup.send(Close())
    found = checked(cup, cup.bundle(), ann=cup.key_of("ann"))
    assert found.ok and found.players["ann"].commands == 0
    assert found.rulings[0].detail == "ann forfeits"
    (problem,) = problems(cup, cup.bundle(), ann=Signer().public_key)
    assert f"it binds ann to the key {cup.key_of('ann')}" in problem


def test_giving_up_in_a_players_name_is_an_incident_in_any_tournament():
    cup = paired("ann bo")
    log = play(cup)
    relay = {"id": "w", "match_id": "cup", "player": "bo", "via": "operator"}
    cup.referee.handle(canonical(relay | {"command": Withdraw()}))
    found = checked(cup, closed(cup, forge(cup, log, 4, via="operator")))
    assert found.ok and found.players["ann"].relayed == {FIRST: [4]}
    assert {
        f"ann signed 0 of 2 commands. The operator relayed 1: {FIRST} record 4.",
        f"{FIRST}: The operator sent ann's resignation (record 4), and they did not sign it.",
        "cup: The operator sent bo's withdrawal (record 4), and they did not sign it.",
    } <= set(found.describe())
