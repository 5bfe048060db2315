"""A refused command's id must get the same refusal again, or a late copy could still be played."""

from msgspec import Struct

from turnlog.log.hashing import canonical, digest
from turnlog.protocol import Action, Error

REFUSALS_KEPT = 500
REFUSAL_MS = 24 * 3600 * 1000


class Refused(Struct, frozen=True):
    key: str
    command: str
    """The action's `fingerprint`."""
    at: int
    error: Error


def fingerprint(action: Action) -> str:
    return digest(canonical(action))


class Refusals(dict[str, Refused]):
    """One match's latest refusals, by `command_key`."""

    def add(self, refused: Refused) -> None:
        self.pop(refused.key, None)
        self[refused.key] = refused
        if len(self) > REFUSALS_KEPT:
            del self[next(iter(self))]
