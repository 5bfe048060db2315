import json

import pytest
from faststream.redis import RedisBroker
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.events.bus.support import CREATE, GAME, Wire, outcome
from tests.events.support import DECK, dealt
from turnlog.log import type_of
from turnlog.match import match_handler

VIEW = {"type": "view"}


def replaced(old, new):
    return lambda wire: wire.command("bad", VIEW, player="P").replace(old, new)


def sent(command, **fields):
    return lambda wire: wire.command("bad", command, wire.reply_to, **fields)


@pytest.mark.parametrize(
    ("make", "code", "cause"),
    [
        (replaced(b'"P"}', b'"P"'), "malformed", "not JSON"),
        (replaced(b'"P"', b'"\xff"'), "malformed", "UTF-8"),
        (replaced(b'"view"', b'"\xff"'), "malformed", "UTF-8"),
        (replaced(b'"P"', b'"\\ud800"'), "malformed", "not JSON"),
        (replaced(b'"P"', b"7"), "malformed", "got `int` in `player`"),
        (replaced(b'"P"', b'""'), "malformed", "`player` is empty"),
        (replaced(b'"P"', b'"a\\nb"'), "malformed", "control character"),
        (replaced(b'"m"', b'"a}{b"'), "malformed", "`match_id` must be"),
        (replaced(b'"m"', b'"m\\n"'), "malformed", "`match_id` must be"),
        (replaced(b'"player"', b'"plyer"'), "malformed", "unknown field `plyer`"),
        (replaced(b'"view"', b"[" * 20_000 + b"]" * 20_000), "malformed", "nested too deeply"),
        (sent({"type": "say", "text": "x" * 70_000}), "too_large", "the limit is 65536"),
        (sent({"type": "fly"}), "malformed", "It takes: abort, add_time,"),
        (sent({"type": "join", "entropi": "x"}), "malformed", "`entropi` in `command`"),
        (sent({"type": "turn", "draw": "pile"}), "malformed", "It takes: blue, deck, green"),
        (sent("resign"), "malformed", "Expected `object`"),
        (sent(VIEW, include=["hand"]), "malformed", "`include[0]`. It takes: legal, receipt,"),
        (sent(VIEW, expect_version=10**30), "malformed", "expect_version"),
        (sent(CREATE | {"deal": {"decks": [[*DECK[1:], "R10"]]}}), "malformed", "eck"),
        (lambda wire: {"payload": wire.command("bad", VIEW)}, "malformed", "`__data__`"),
    ],
)
def test_bad_input_is_refused_by_its_cause_and_its_neighbours_are_served(
    running, make, code, cause
):
    wire = Wire(running)
    match_id = f"beside-{wire.reply_to}"
    wire.post(wire.command("1", CREATE, match_id), make(wire), wire.command("2", VIEW, match_id))
    before, bad, after = wire.replies(3)
    assert (outcome(before), outcome(bad), outcome(after)) == (1, code, 1)
    assert cause in bad["error"]["message"]
    assert bad["id"] == "bad"


def test_what_cannot_be_answered_goes_to_the_dead_letters_with_its_reason(running):
    wire = Wire(running)
    wire.post(b"\x00\xff" + wire.reply_to.encode() * 10_000, wire.command("1", {"type": "help"}))
    wire.replies(1)
    letters = [json.loads(f[b"__data__"]) for _, f in wire.redis.xrange(wire.keys().dead)]
    (letter,) = [letter for letter in letters if letter["bytes"] == 320_002]
    assert (letter["code"], len(letter["text"])) == ("too_large", 4096)


async def test_a_command_may_come_in_faststreams_own_envelope(running):
    wire = Wire(running)
    async with RedisBroker(running.url) as broker:
        command = json.loads(wire.command("1", CREATE, wire.reply_to))
        await broker.publish(command, stream=wire.keys().commands)
    assert outcome(*wire.replies(1)) == 1


@pytest.mark.parametrize(
    ("match_id", "command", "player", "code"),
    [
        ("a b", VIEW, None, "malformed"),
        ("m", VIEW, "\x1b[2J", "malformed"),
        ("m", {"type": "say", "text": "\ud800"}, "ann", "malformed"),
        ("m", {"type": "say", "text": object()}, "ann", "malformed"),
        ("m", {"type": "say", "text": "x" * 70_000}, "ann", "too_large"),
        ("m", {"type": "fly"}, "ann", "malformed"),
    ],
)
async def test_the_client_gives_bad_input_a_refusal_too(client, match_id, command, player, code):
    assert (await client.send(GAME, match_id, command, player=player)).error.code == code


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["ann", "", "R5"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@st.composite
def commands(draw):
    action = draw(st.sampled_from(match_handler(GAME).actions))
    fields = st.fixed_dictionaries({}, optional=dict.fromkeys(action.__struct_fields__, VALUES))
    return {"type": type_of(action), **draw(fields)}


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(commands(), st.sampled_from(["m", "new"]), st.sampled_from([None, "ann"]), st.binary())
def test_no_input_raises_or_counts_as_our_own_fault(command, match_id, player, noise):
    referee = dealt(clock={"seconds": 9}).referee
    envelope = {"id": "x", "match_id": match_id, "player": player, "command": command}
    raw = json.dumps(envelope).encode()
    for entry in (raw, raw[: len(noise)] + noise + raw[len(noise) :]):
        assert outcome({"version": 0} | json.loads(referee.handle(entry))) != "internal"
