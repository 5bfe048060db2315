"""What `verify` found, and what that does and does not prove."""

from typing import Literal

from msgspec import Struct

from turnlog.match import duration, listed, outcome
from turnlog.protocol import MatchEnded


class Fault(Struct, frozen=True):
    """`record` counts the file's records from 1; it is null for a fault in the seal."""

    record: int | None
    reason: str

    def __str__(self) -> str:
        return f"{'the seal' if self.record is None else f'record {self.record}'}: {self.reason}"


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
