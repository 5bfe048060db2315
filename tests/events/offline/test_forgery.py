"""What a file can add around an honest match, to mislead whoever reads it."""

import json

import pytest

from tests.events.support import DECK, Table, forged
from turnlog import Log, Replay, Unreadable, verify
from turnlog.log import Signer, digest

SERVER = Signer(bytes(32))
KEYS = [SERVER.public_key]


@pytest.fixture(scope="module")
def log():
    table = Table(signer=SERVER).create(players=["ann", "bob"])
    table.move()
    table.ok("resign", "bob")
    return table.log()


def test_the_seals_line_cannot_carry_a_record_of_its_own(log):
    *records, seal = log.dump().splitlines()
    ending = json.loads(records[-1]) | {"version": 4, "prev": log.seal.head} | json.loads(seal)
    ending["events"][-1]["winners"] = ["bob"]
    assert not verify(Log.parse(b"\n".join([*records, json.dumps(ending).encode()])), KEYS).ok


@pytest.mark.parametrize("respell", [str.upper, " {}".format])
def test_a_key_spelt_another_way_is_no_seal(log, respell):
    data = log.dump().replace(SERVER.public_key.encode(), respell(SERVER.public_key).encode())
    assert str(verify(Log.parse(data)).fault) == "the seal: its signature is not valid"


@pytest.mark.parametrize(
    ("change", "number", "cause"),
    [
        (lambda records: records[0]["command"].update(deal={"decks": [DECK]}), 1, "shows a deal"),
        (lambda records: records[2].update(at=2**53 - 1), 3, "past 2^53"),
    ],
)
def test_what_no_honest_record_holds_is_named(log, change, number, cause):
    *records, last = forged(log, SERVER, change).records
    last = last.replace(b"%d" % (2**53 - 1), b"%d" % 2**53)
    fault = verify(Log([*records, last], SERVER.seal(digest(last))), KEYS).fault
    assert (fault.record, cause in fault.reason) == (number, True)


@pytest.mark.parametrize("number", [b"NaN", b"1e999"])
def test_a_number_that_json_lacks_is_not_taken_for_null(log, number):
    array = b"[" + b",".join(log.dump().splitlines()) + b"]"
    forged = Log.parse(array.replace(b'"prev":null', b'"prev":' + number))
    assert verify(forged).fault.record == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda records: records[0]["events"][0].update(seats=10**6), "number of seats"),
        (lambda records: records[2]["events"][-1].update(scores=[]), "record 3 or before"),
    ],
)
def test_events_that_do_not_fit_make_a_replay_unreadable(log, change, cause):
    with pytest.raises(Unreadable, match=cause):
        Replay(forged(log, SERVER, change)).text()
