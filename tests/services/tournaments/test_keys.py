"""Whose key is whose, in a signed tournament."""

import pytest
from msgspec import UNSET

from tests.services.tournaments.support import LEAGUE, Cup, paired, send_signed
from turnlog import Refusal, Unreadable
from turnlog.log import Signer, canonical
from turnlog.tournament_messages import Enter, Entry, Forfeit, Rekey, Rematch, SignUp, Withdraw
from turnlog_tournaments.domain.orders import creation
from turnlog_tournaments.files.roster import read_roster
from turnlog_tournaments.text import sheets

ANN, BO = Signer(), Signer()
NO_POINT = "02" + "0" * 62


def signed(cup, action, player, pen):
    """The error's code, or None."""
    reply = send_signed(cup.referee, "cup", action, player, pen)
    return reply.error and reply.error.code


def test_a_sign_up_binds_its_key_and_only_a_ruling_replaces_that():
    cup = Cup(0, start=False, signed=True)
    assert cup.send({"type": "view"}, "ann", include=["legal"]).legal[0]["type"] == "sign_up"
    assert cup.refusal(SignUp(), "ann").code == "bad_signature"
    assert signed(cup, SignUp(), "ann", ANN) is None
    assert signed(cup, SignUp(), "bo", ANN) == "key_taken"
    assert cup.refusal(Withdraw(), "ann").code == "bad_signature"
    assert signed(cup, Withdraw(), "ann", ANN) is None

    assert signed(cup, SignUp(), "ann", BO) == "bad_signature"
    assert "Only a ruling" in cup.refusal(Enter([Entry("ann", key=BO.public_key)])).message
    cup.send(Enter([Entry("ann")]))
    assert cup.now.entrants[0].key == ANN.public_key

    cup.send(Withdraw("ann"))
    cup.send(Rekey("ann", BO.public_key, "lost"))
    assert signed(cup, SignUp(), "ann", ANN) == "bad_signature"
    assert signed(cup, SignUp(), "ann", BO) is None
    assert cup.now.entrants[0].key == BO.public_key
    assert [ruling.kind for ruling in cup.now.rulings] == ["withdraw", "rekey"]


def test_an_unsigned_tournament_binds_and_records_no_key():
    cup = Cup(1, start=False, signed=False)
    assert signed(cup, SignUp(), "ann", ANN) is None
    assert b'"key"' not in canonical(cup.now) and b'"signed"' not in canonical(cup.now)
    cup.send(Withdraw(), "ann")
    for action in (Enter([Entry("bo", key=BO.public_key)]), Rekey("p0", BO.public_key, "lost")):
        assert "not `signed`" in cup.refusal(action).message
    with pytest.raises(Refusal, match="no moves to sign"):
        Cup(2, signed=True, in_person=True)


def test_bad_missing_and_shared_keys_are_refused():
    cup, key = paired("ann bo bot:random", signed=True), ANN.public_key
    for action, why in (
        (Enter([Entry("cy")]), "cy has no `key`"),
        (Enter([Entry("cy", key="abc")]), "64 hex digits"),
        (Enter([Entry("cy", key=NO_POINT)]), "mistyped"),
        (Enter([Entry("cy", key=key), Entry("di", key=key.upper())]), "the key that cy has"),
        (Enter([Entry("bot:random:2", key=key)]), "built-in bot"),
        (Rekey("bot:random", key, "lost"), "built-in bot"),
        (Rekey("cy", key, "lost"), "never been in"),
        (Rekey("ann", cup.key_of("ann"), "lost"), "has that key already"),
        (Rekey("ann", cup.key_of("bo"), "lost"), "the key that bo has"),
        (Rekey("ann", key, "lost", ["t.cup.9.1.1"]), "not an open match of ann"),
    ):
        assert why in cup.refusal(action).message


def ordered_keys(cup):
    return {
        order.attempt.match_id: creation(cup.view, cup.now.settings, order).keys
        for order in cup.due
        if not order.attempt.called_off
    }


def test_a_new_key_orders_open_matches_again_but_for_those_that_are_kept():
    cup = paired("ann bo cy bot:random", signed=True, **LEAGUE)
    old, before = cup.key_of("ann"), ordered_keys(cup)
    kept, *others = [id for id, keys in before.items() if old in keys]
    assert sum(None in keys for keys in before.values()) == 3
    cup.send(Rekey("ann", ANN.public_key, "lost", [kept]))
    assert cup.now.rulings[-1].match_ids == others
    assert ordered_keys(cup) == {id: keys for id, keys in before.items() if id not in others} | {
        id[:-1] + "2": [ANN.public_key if key == old else key for key in before[id]]
        for id in others
    }
    cup.send(Rematch(kept, "she cannot go on"))
    assert ANN.public_key in ordered_keys(cup)[kept[:-1] + "2"]


def test_a_new_key_leaves_finished_games_and_forfeits_standing():
    cup = paired("ann bo", signed=True, best_of=3)
    cup.win("bo")
    cup.send(Rekey("ann", ANN.public_key, "lost"))
    (table,) = cup.tables
    assert (table.games_won, table.live.game) == ([0, 1], 2)
    assert table.live.keys == [cup.key_of("bo"), ANN.public_key]

    cup = paired("ann bo cy", game="thebes", table_size=3, signed=True)
    cup.send(Forfeit("t.cup.1.1.1", "cy", "left"))
    cup.send(Withdraw("cy"))
    cup.send(Rekey("ann", ANN.public_key, "lost"))
    assert (cup.tables[0].forfeited, cup.tables[0].live.players) == (["cy"], ["ann", "bo"])


def test_a_roster_gives_keys_only_where_they_are_asked_for():
    data = f"Name;Public key\nAnn; {ANN.public_key.upper()}\nbot:random;\n".encode()
    assert [each.key for each in read_roster(data, keys=True).entrants] == [ANN.public_key, UNSET]
    assert read_roster(data).entrants == [Entry("Ann"), Entry("bot:random")]
    cup = Cup("ann bo", signed=True)
    again = read_roster(sheets.entrants(cup.now).csv(), keys=True).entrants
    assert [each.key for each in again] == [cup.key_of("ann"), cup.key_of("bo")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name\nAnn", "needs a `key` column"),
        ("name,key\nAnn,", "Row 2: Ann has no key"),
        ("name,key\nAnn,{key}0", "Row 2: the key of Ann is not valid"),
        (f"name,key\nAnn,{NO_POINT}", "Row 2: .* mistyped"),
        ("name,key\nAnn,{key}\nBo,{key}", "Row 3: the key .* is in row 2 already"),
        ("name,key\nbot:random,{key}", "Row 2: .* takes no key"),
        ("name,key,Key\nAnn,{key},", "columns 2 and 3 are both called"),
    ],
)
def test_a_roster_names_the_row_of_a_bad_key(text, why):
    with pytest.raises(Unreadable, match=why):
        read_roster(text.format(key=ANN.public_key).encode(), keys=True)
