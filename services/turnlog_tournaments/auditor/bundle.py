"""A bundle: the tournament's export, then each of its matches' exports, in one JSON Lines file."""

import re
from collections.abc import Iterator

from msgspec import Struct

from turnlog import Log, Unreadable
from turnlog.log import as_utf8, json_lines
from turnlog.tournament_messages import TOURNAMENTS

_MENTIONS_A_TOURNAMENT = re.compile(rb'"game"\s*:\s*"%s"' % TOURNAMENTS.encode()).search


class Bundle(Struct):
    tournament: Log
    matches: list[Log]

    @classmethod
    def parse(cls, data: bytes) -> "Bundle":
        """Raises `Unreadable` if this is no bundle at all. Damage is for the audit to name."""
        logs = [Log.from_lines(lines) for lines in _exports(json_lines(data))]
        tournament = next((log for log in logs if log.game == TOURNAMENTS), None)
        if tournament is None:
            raise Unreadable(
                "This is not a tournament's bundle: it holds no tournament. "
                "`turnlog verify` checks single matches."
            )
        return cls(tournament, [log for log in logs if log is not tournament])

    def dump(self) -> bytes:
        return b"".join(log.dump() for log in (self.tournament, *self.matches))


def is_bundle(data: bytes) -> bool:
    """Whether a file holds a tournament's log, with or without its matches."""
    if not _MENTIONS_A_TOURNAMENT(as_utf8(data)):
        return False
    try:
        Bundle.parse(data)
    except Unreadable:
        return False
    return True


def _exports(lines: list[bytes]) -> Iterator[list[bytes]]:
    # In canonical form `version` is a record's last field.
    start = 0
    for index in range(1, len(lines)):
        line = lines[index]
        after_seal = lines[index - 1].startswith(b'{"seal"') and line.startswith(b'{"at"')
        opens = line.endswith(b',"version":1}')
        # Stray lines at the top stay with the first log, where the audit names them.
        if (after_seal or opens) and (start or any(each[:1] == b"{" for each in lines[:index])):
            yield lines[start:index]
            start = index
    yield lines[start:]
