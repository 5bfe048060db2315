"""Gathers what a batch decided into the keys and arguments of commit.lua."""

from collections import defaultdict
from importlib.resources import files
from typing import Any

import msgspec

from turnlog.bus import Partition, Script
from turnlog.log import REFUSAL_MS, REFUSALS_KEPT, Listing, Referee, canonical
from turnlog.protocol import ENDED, Refusal

REPLIES_KEPT = 10_000
REPLIES_MS = 3600 * 1000
DEAD_LETTERS_KEPT = 1000
DEAD_LETTER_BYTES = 4096

COMMIT = Script(files(__package__).joinpath("commit.lua").read_text())

_NO_MATCH = 0
_LAST_COUNT = 2**64 - 1


class Commit:
    def __init__(self, partition: Partition) -> None:
        self.partition = partition
        self.keys = [partition.commands, partition.lease, partition.state, partition.feed]
        self.referees: list[Referee] = []
        self.dead_letters = 0
        self.reply_bytes = 0
        self._types: list[Any] = [1, "stream", 2, "string", 3, "hash", 4, "stream"]
        self._indexes: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self._before: list[Listing | None] = []
        self._woken: set[str] = set()
        self._writes: list[tuple[Any, ...]] = []
        self._replies: defaultdict[str, tuple[list[int], list[bytes]]] = defaultdict(
            lambda: ([], [])
        )

    def __contains__(self, referee: Referee) -> bool:
        return referee.match_id in self._numbers

    def enrol(self, referee: Referee) -> int:
        """Call before a referee answers anything. Gives its log's number in this commit."""
        if (number := self._numbers.get(referee.match_id)) is None:
            self.referees.append(referee)
            self._before.append(referee.listing)
            number = self._numbers[referee.match_id] = len(self.referees)
        return number

    def reply(self, reply_to: str | None, reply: bytes, number: int = _NO_MATCH) -> None:
        if reply_to is not None:
            self.reply_bytes += len(reply)
            numbers, encoded = self._replies[reply_to]
            numbers.append(number)
            encoded.append(reply)

    def reschedule(self, match_id: str) -> None:
        """Writes a match's deadline even if it has not changed: a timeout has displaced it."""
        self._woken.add(match_id)

    def unschedule(self, match_id: str) -> None:
        self._write(_NO_MATCH, "ZREM", self.partition.deadlines, "zset", match_id)

    def dead_letter(self, entry_id: bytes, raw: bytes, refusal: Refusal) -> None:
        letter = {
            "entry_id": entry_id.decode(),
            "code": refusal.code,
            "reason": refusal.message,
            "bytes": len(raw),
            "text": raw[:DEAD_LETTER_BYTES].decode(errors="replace"),
        }
        self._append(_NO_MATCH, self.partition.dead, canonical(letter), DEAD_LETTERS_KEPT)
        self.dead_letters += 1

    def arguments(
        self, worker: str, cursor: str, first: bytes, last: bytes, feed_length: int
    ) -> list[bytes]:
        """Call once. It completes `keys` too."""
        partition = self.partition
        logs: list[str] = []
        texts: list[bytes] = []
        lengths, counts, seals = [], [], {}
        for number, (referee, before) in enumerate(
            zip(self.referees, self._before, strict=True), 1
        ):
            unsaved, match_id = referee.unsaved, referee.match_id
            logs += partition.log(match_id), partition.view(match_id)
            texts += unsaved.records
            texts.append(unsaved.view or b"")
            lengths.append(referee.saved)
            counts.append(len(unsaved.records))
            if unsaved.seal:
                seals[number] = canonical(unsaved.seal).decode()
            if unsaved.refusals:
                self._keep_refusals(number, referee)
            if referee.listing != before or match_id in self._woken:
                self._project(number, referee, before)
        replies = []
        for reply_to, (numbers, encoded) in self._replies.items():
            replies.append((self._index(partition.replies(reply_to), "stream"), numbers))
            texts += encoded
        time, _, count = last.decode().partition("-")
        following = int(count) < _LAST_COUNT and f"{time}-{int(count) + 1}"
        plan = (
            *(worker, cursor, first.decode(), last.decode(), following),
            *(feed_length, REPLIES_KEPT, REPLIES_MS),
            *(len(self.keys), lengths, counts, seals, self._types, self._writes, replies),
        )
        self.keys += logs
        return [msgspec.msgpack.encode(plan), *texts]

    def _keep_refusals(self, number: int, referee: Referee) -> None:
        key = self.partition.refused(referee.match_id)
        for refused in referee.unsaved.refusals:
            self._append(number, key, canonical(refused), REFUSALS_KEPT)
        self._write(number, "PEXPIRE", key, "stream", REFUSAL_MS)

    def _project(self, number: int, referee: Referee, before: Listing | None) -> None:
        """The secret, the lists, the deadline, the result and the creator's quota."""
        partition, match_id, now = self.partition, referee.match_id, referee.listing
        if now is None or now.deadline is None:
            if match_id in self._woken or (before and before.deadline is not None):
                self._write(number, "ZREM", partition.deadlines, "zset", match_id)
        else:
            self._write(number, "ZADD", partition.deadlines, "zset", str(now.deadline), match_id)
        if now is None or (before and (before.status, before.players) == (now.status, now.players)):
            return
        left, entered = _lists_changed(partition, before, now)
        for key in left:
            self._write(number, "ZREM", key, "zset", match_id)
        for key in entered:
            self._write(number, "ZADD", key, "zset", str(now.created_at), match_id)
        opened = referee.creator and partition.opened(referee.creator)
        if now.status in ENDED:
            self._append(number, partition.results, referee.unsaved.records[-1])
            self._write(number, "DEL", partition.secret(match_id), None)
            if opened:
                self._write(number, "HDEL", opened, "hash", match_id)
        elif before is None:
            secret = canonical(referee.secret).decode()
            self._write(number, "SET", partition.secret(match_id), None, secret)
            if opened:
                size = len(referee.unsaved.records[0])
                self._write(number, "HSET", opened, "hash", match_id, size)

    def _append(self, number: int, key: str, data: bytes, kept: int | None = None) -> None:
        cap = () if kept is None else ("MAXLEN", kept)
        self._write(number, "XADD", key, "stream", *cap, "*", "__data__", data.decode())

    def _write(self, number: int, command: str, key: str, kind: str | None, *args: Any) -> None:
        self._writes.append((number, command, self._index(key, kind), *args))

    def _index(self, key: str, kind: str | None) -> int:
        """A key's place in KEYS. Unless `kind` is None, the script checks its type first."""
        if (index := self._indexes.get(key)) is None:
            self.keys.append(key)
            index = self._indexes[key] = len(self.keys)
            if kind is not None:
                self._types += index, kind
        return index


def _lists_changed(
    partition: Partition, before: Listing | None, now: Listing
) -> tuple[list[str], list[str]]:
    """The lists that a match has left, and those that it has entered."""
    if before is None or before.status != now.status:
        left = partition.lists(before.status, before.players) if before else []
        return left, partition.lists(now.status, now.players)
    old, new = set(before.players), set(now.players)
    return (
        [partition.matches(now.status, player) for player in old - new],
        [partition.matches(now.status, player) for player in new - old],
    )
