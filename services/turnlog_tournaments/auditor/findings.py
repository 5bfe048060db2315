"""What the audit of a bundle found, and what that does and does not prove."""

from collections.abc import Iterator

from msgspec import UNSET, Struct, UnsetType

from turnlog import counted, listed, plain
from turnlog.match import duration
from turnlog.offline import describe_unchecked
from turnlog.tournament_messages import Ruling, Standing
from turnlog_tournaments.auditor.authorship import Author
from turnlog_tournaments.auditor.incidents import Incident
from turnlog_tournaments.text.sentences import ending_in_words, ruling_in_words


class Problem(Struct, frozen=True):
    """`where` is the tournament or match, as `game/id`."""

    where: str
    reason: str


class Audit(Struct, kw_only=True):
    ok: bool = False
    tournament: str
    problems: list[Problem] = []
    matches: int = 0
    records: int = 0
    signers: list[str] = []
    """More than one if the key was changed during the event."""
    signer_checked: bool = False
    aborted: bool = False
    standings: list[Standing] = []
    lots: str | None = None
    """`fair`: an entrant added entropy after the organiser last changed the field. `server`: none
    did. `public`: none did, but `start` had `entropy`. `entry`: no lots were drawn."""
    entropy: str | UnsetType = UNSET
    """The public text that `start` put into the lots."""
    in_person: bool = False
    check_in: bool = False
    fair_deals: int = 0
    server_deals: int = 0
    """Matches that were played with no entropy from any player."""
    rulings: list[Ruling] = []
    incidents: list[Incident] = []
    receipts: int = 0
    signed: bool = False
    """Whether the tournament required its players' signatures."""
    players: dict[str, Author] = {}
    """By id: each entrant, and anyone else who sent a command."""
    unseen: list[str] = []
    """The names that the reader gave keys for, and that nobody in the bundle has."""

    def describe(self) -> list[str]:
        """For people, one line a fact."""
        if self.ok:
            lines = list(self._findings())
        else:
            lines = [f"FAILED {each.where}: {each.reason}." for each in self.problems]
        lines += map(ruling_in_words, self.rulings)
        lines += [f"{incident.match_id}: {incident.detail}." for incident in self.incidents]
        return [plain(line) for line in lines]

    def _findings(self) -> Iterator[str]:
        yield (
            f"OK tournaments/{self.tournament}: {counted(self.matches, 'match', 'matches')}, "
            f"{counted(self.records, 'record')}; "
            "every deal, move, result, pairing and rank follows from the rules and the rulings."
        )
        winners = [row.name for row in self.standings if row.rank == 1]
        yield ending_in_words("aborted" if self.aborted else None, winners)
        if self.lots:
            yield {
                "fair": "Lots were drawn with entropy from the entrants.",
                "server": "The server could choose the lots: no entrant added entropy "
                "after the organiser last changed the field.",
                "public": "No entrant added entropy to the lots after the field last changed.",
                "entry": "No lots were drawn: the organiser's order gave the seeds.",
            }[self.lots]
        if self.entropy:
            yield (
                f'The lots were drawn with the public text "{self.entropy}". '
                "Check that it became known only after the field was fixed."
            )
        if self.in_person:
            yield "It was played in person, so every result rests on the arbiter's word."
        elif self.matches and not self.check_in:
            yield "Check-in was off, so no player could add entropy: the server chose every deal."
        elif self.matches:
            yield (
                f"Players added entropy to {counted(self.fair_deals, 'deal')}; "
                f"the server alone chose {self.server_deals}."
            )
        if self.signer_checked:
            yield f"All is sealed by keys that you trust: {listed(self.signers)}."
        else:
            signers = listed(self.signers)
            yield f"Sealed by {signers}; the signer was not checked, as no key was given."
        yield from self._authors()
        if self.receipts:
            yield f"Receipts that agree with the bundle: {self.receipts}."
        if credited := sum(each.ms for each in self.incidents if each.kind == "credit"):
            yield f"Clocks got back {duration(credited)} in all for outages."
        yield f"Rulings: {len(self.rulings)}. Incidents: {len(self.incidents)}."

    def _authors(self) -> Iterator[str]:
        authors = self.players.values()
        if self.signed:
            yield "Signatures were required, and each is by the key that the tournament had set."
        if any(each.signed or each.relayed for each in authors):
            yield from (author.describe(player) for player, author in self.players.items())
        elif any(each.commands for each in authors):
            yield "No player signed a command, so who sent each is the server's word."
        yield from describe_unchecked(sum(bool(each.keys) and not each.checked for each in authors))
