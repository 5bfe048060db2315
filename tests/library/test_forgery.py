"""What a file can add around an honest match, to mislead whoever reads it."""

import json

import pytest

from tests.library.support import DECK, Table, forged
from turnlog import Log, Replay, Unreadable, verify
from turnlog.signing import Signer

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
