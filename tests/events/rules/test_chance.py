"""The test vectors of docs/log-format.md, and a second implementation written from that page."""

import hashlib
import hmac
import itertools
import re
from collections import Counter

import pytest
import rfc8785

from tests.support.shared import ROOT
from turnlog import Chance, Dice, Unreadable
from turnlog.log import Secret, Signer

SECRET = bytes(range(32)).hex()


def by_the_docs(entropy, label, items):
    seed = hashlib.sha256(rfc8785.dumps(["turnlog-seed-v1", SECRET, entropy])).digest()
    stream = b"".join(
        hmac.digest(seed, label.encode() + b"\0" + n.to_bytes(8, "big"), "sha256")
        for n in range(20)
    )
    words = (int.from_bytes(stream[i : i + 4], "big") for i in range(0, len(stream), 4))
    for i in reversed(range(1, len(items))):
        j = next(w for w in words if w < 2**32 - 2**32 % (i + 1)) % (i + 1)
        items[i], items[j] = items[j], items[i]
    return seed.hex(), items


def test_a_shuffle_is_what_the_docs_specify():
    _, expected = by_the_docs(["é", "b"], "round-2", list(range(72)))
    assert Secret(SECRET).chance(["é", "b"]).shuffle("round-2", range(72)) == expected


def test_the_documented_vectors_hold():
    page = (ROOT / "docs" / "log-format.md").read_text()
    section = page.split("### Test vectors of chance")[1].split("##")[0]
    vectors = dict(re.findall(r"^\| (.+?) \| `(.+?)` \|$", section, re.M))
    seed, order = by_the_docs(["ann", "bob"], "round-1", list(range(10)))
    dice = Secret(SECRET).chance(["ann", "bob"]).dice("round-1")
    assert list(vectors.values()) == [
        Secret(SECRET).commitment("lost_cities", "m1"),
        seed,
        " ".join(str(dice.below(2**32)) for _ in range(3)),
        " ".join(map(str, order)),
    ]


def test_a_word_that_would_bias_the_result_is_skipped():
    assert Dice(iter([2**32 - 1, 2**32 - 2])).below(3) == (2**32 - 2) % 3


def test_every_order_is_about_as_likely():
    chance = Chance(b"seed")
    counts = Counter(tuple(chance.shuffle(str(n), "abcd")) for n in range(12_000))
    chi_square = sum((counts[order] - 500) ** 2 / 500 for order in itertools.permutations("abcd"))
    assert chi_square < 49.7  # The 99.9th percentile for 23 degrees of freedom.


def test_a_key_file_is_private_and_never_replaced(tmp_path):
    path, signer = tmp_path / "keys" / "signing.key", Signer()
    signer.save(path)
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileExistsError):
        Signer().save(path)
    assert Signer.load(path).public_key == signer.public_key
    path.write_text("nonsense")
    with pytest.raises(Unreadable, match="64 hex digits"):
        Signer.load(path)
