"""What `verify` found, and what that does and does not prove."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from turnlog.match import counted, duration, listed, outcome
from turnlog.protocol import MatchEnded


class Fault(Struct, frozen=True):
    """`record` counts the file's records from 1; it is null for a fault in the seal."""

    record: int | None
    reason: str

    def __str__(self) -> str:
        return f"{'the seal' if self.record is None else f'record {self.record}'}: {self.reason}"


class Tally(Struct):
    """One player's commands in a log."""

    commands: int = 0
    signed: int = 0
    keys: dict[str, int] = {}
    """How many each public key signed."""
    relayed: list[int] = []
    """The records that the operator sent in this player's name, on the server's own word."""
    checked: bool = False
    """Whether they were held to keys that the reader gave."""

    def describe(self, player: str, places: Sequence[str] = ()) -> str:
        """`places` stand for `relayed`, where the commands are from several logs."""
        text = f"{player} signed {self.signed} of {counted(self.commands, 'command')}"
        if self.keys:
            several = len(self.keys) > 1
            keys = [f"{key} ({count})" if several else key for key, count in self.keys.items()]
            text += f", with {_some(keys)}" + ", as you gave" * self.checked
        if places := places or [f"record {version}" for version in self.relayed]:
            text += f". The operator relayed {len(places)}: {_some(places)}"
        return f"{text}."


def _some(items: Sequence[str], most: int = 8) -> str:
    more = [f"{len(items) - most} more"] if len(items) > most else []
    return listed([*items[:most], *more])


def describe_unchecked(players: int) -> list[str]:
    """Of those who signed, and were held to no key."""
    text = (
        f"You gave no key for {counted(players, 'player')} who signed: "
        "only the server says that those keys are theirs."
    )
    return [text] if players else []


class Verdict(Struct, kw_only=True):
    ok: bool = False
    game: str
    match_id: str
    records: int
    fault: Fault | None = None
    head: str | None = None
    result: MatchEnded | None = None
    signer: str | None = None
    signer_checked: bool = False
    deal: Literal["fair", "server", "fixed"] | None = None
    """`fair`: a player added entropy. `server`: none did. `fixed`: the operator gave the order."""
    entropy_from: list[str] = []
    imported_from: str | None = None
    credited_ms: int = 0
    added_ms: int = 0
    ignored: list[int] = []
    """Records with fields or events that this installation does not know, and so did not check."""
    players: dict[str, Tally] = {}
    """Everyone who sent a command."""
    incidents: list[str] = []
    """What the rules allow, but a reader should judge."""

    def describe(self) -> list[str]:
        """The verdict for people, one line a fact. Names are as the file gives them."""
        name = f"{self.game}/{self.match_id}"
        if not self.ok or self.result is None:
            return [f"FAILED {name}: {self.fault}."]
        lines = [
            f"OK {name}: {self.records} records; every command is legal and every event follows.",
            outcome(self.result, self.result.absent),
            self._dealing(),
            self._signing(),
            *self._authors(),
            *(f"Incident: {incident}" for incident in self.incidents),
        ]
        if self.credited_ms:
            lines.append(f"Clocks got back {duration(self.credited_ms)} for outages.")
        if self.added_ms:
            lines.append(f"The operator added {duration(self.added_ms)} to the clocks.")
        if self.ignored:
            lines.append(
                f"Unknown fields or events were not checked, first in record {self.ignored[0]}."
            )
        return lines

    def _authors(self) -> list[str]:
        if any(tally.signed or tally.relayed for tally in self.players.values()):
            lines = [tally.describe(player) for player, tally in self.players.items()]
            return lines + describe_unchecked(
                sum(bool(each.keys) and not each.checked for each in self.players.values())
            )
        if self.players and not self.imported_from:
            return ["No player signed a command, so who sent each is the server's word."]
        return []

    def _dealing(self) -> str:
        if self.deal == "fixed":
            return "The deal was fixed by the operator before play, not shuffled."
        if self.deal == "server":
            return "The deal was set before play, but no player added entropy: the server chose it."
        return (
            f"The deal is fair, unless {self.entropy_from[-1]} was in league with the server: "
            f"{listed(dict.fromkeys(self.entropy_from))} added entropy after the commitment."
        )

    def _signing(self) -> str:
        origin = f"Imported from {self.imported_from}. " if self.imported_from else ""
        if self.signer is None:
            return f"{origin}It has no seal, so nobody vouches for it."
        if self.signer_checked:
            return f"{origin}Sealed by the trusted key {self.signer}."
        return f"{origin}Sealed by {self.signer}; the signer was not checked, as no key was given."
