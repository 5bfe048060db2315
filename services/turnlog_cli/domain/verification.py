"""Checks one file for `verify`: an export, a proof, a bundle, or another program's log."""

from collections.abc import Callable, Container, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from turnlog import Log, Receipt, check_receipt, counted, verify
from turnlog.log import Signer, digest
from turnlog.protocol import TOURNAMENTS, Unreadable
from turnlog_cli.domain.logs import open_bundle, open_log, split_proof
from turnlog_cli.naming import handler_for

if TYPE_CHECKING:
    from turnlog_tournaments import Bundle


class Finding(NamedTuple):
    ok: bool
    lines: list[str]
    facts: dict[str, Any]


class Verifier:
    """`beside` gives the logs that may be a tournament's matches, for one that comes without."""

    def __init__(
        self,
        keys: list[str],
        players: dict[str, list[str]],
        receipts: list[Receipt],
        beside: Callable[[str], Iterable[Log]],
    ) -> None:
        self._beside = beside
        self._keys, self._players = keys, players
        self._given = self._receipts = receipts
        self.unused = list(receipts)
        """The receipts that no log has been held against."""
        self.unseen = list(players)
        """The players whose keys no command has been held against."""

    def check(self, name: str, data: bytes, progress: Callable[[int, int], None]) -> Finding:
        data, enclosed = split_proof(data)
        self._receipts = [*self._given, *enclosed]
        self.unused += enclosed
        if (bundle := open_bundle(data)) is not None:
            return self._check_bundle(bundle, progress)
        log, _, difference = open_log(name, data)
        # `verify` finds a game itself, once the chain shows that record 1's word for it is good.
        handler = handler_for(TOURNAMENTS) if log.game == TOURNAMENTS else None
        verdict = verify(log, self._keys, handler, players=self._players)
        self._see(verdict.players.keys())
        lines, facts = verdict.describe(), msgspec.to_builtins(verdict)
        held, objections = self._hold_against_receipts(log)
        objections += [difference] if difference else []
        if objections:
            # These lead: a proof's log is often unfinished, which matters less.
            lines = [f"FAILED {log.game}/{log.match_id}: {objections[0]}", *objections[1:]]
            lines += [f"Also {verdict.fault}."] if verdict.fault else []
        elif held:
            lines.append(f"It agrees with {counted(held, 'receipt')}.")
        if not verdict.ok and _holds_secret(self._keys, [verdict.signer]):
            lines.append("You gave --key the secret signing key. Give it `turnlog key show`.")
        if not verdict.ok and any(
            _holds_secret(self._players.get(player, ()), tally.keys)
            for player, tally in verdict.players.items()
        ):
            lines.append("You gave --player a secret key. Give it the public one.")
        facts |= {"receipts": held, "objections": objections}
        return Finding(verdict.ok and not objections, lines, facts)

    def _check_bundle(self, bundle: "Bundle", progress: Callable[[int, int], None]) -> Finding:
        from turnlog_tournaments import audit

        tournament = bundle.tournament.match_id
        mine = [
            each
            for each in self._receipts
            if (each.game, each.match_id) == (TOURNAMENTS, tournament)
            or each.match_id.rsplit(".", 3)[0] == f"t.{tournament}"
        ]
        self.unused = [each for each in self.unused if each not in mine]
        bundle.matches = bundle.matches or self._matches_of(bundle.tournament)
        if not bundle.matches:
            # As `turnlog export` gives it. The audit would only name each match as missing.
            alone = verify(bundle.tournament, self._keys, handler_for(TOURNAMENTS))
            _, disputes = self._hold_against_receipts(bundle.tournament)
            if alone.ok and not disputes and not audit(bundle, self._keys).ok:
                why = (
                    "its own log holds, but its matches are missing, so no result was checked. "
                    f"`turnlog tournament export {tournament}` writes the whole bundle. "
                    "For an archive, give the whole folder."
                )
                lines = [f"FAILED {TOURNAMENTS}/{tournament}: {why}"]
                return Finding(False, lines, {"tournament": tournament, "objections": [why]})
        found = audit(bundle, self._keys, mine, progress, players=self._players)
        self._see(self._players.keys() - found.unseen)
        return Finding(found.ok, found.describe(), msgspec.to_builtins(found))

    def _see(self, players: Container[str]) -> None:
        self.unseen = [player for player in self.unseen if player not in players]

    def _matches_of(self, tournament: Log) -> list[Log]:
        """An archive may be shared with another server's tournament of the same name."""
        commitment = _creation(tournament).get("commitment")
        found = {}
        for log in self._beside(tournament.match_id):
            labels = _creation(log).get("labels")
            if isinstance(labels, dict) and labels.get("tournament_commitment") == commitment:
                found[digest(log.dump())] = log
        return list(found.values())

    def _hold_against_receipts(self, log: Log) -> tuple[int, list[str]]:
        """How many receipts are this log's, and what is wrong with them."""
        name = log.game, log.match_id
        mine = [each for each in self._receipts if (each.game, each.match_id) == name]
        self.unused = [each for each in self.unused if each not in mine]
        whys = ((each.version, check_receipt(log, each, self._keys)) for each in mine)
        return len(mine), [f"Receipt for version {version}: {why}." for version, why in whys if why]


def _holds_secret(given: Iterable[str], signers: Container[str | None]) -> bool:
    # Both keys are 64 hex digits, and the secret one is the one that lies in a file.
    return any(Signer(bytes.fromhex(key)).public_key in signers for key in given)


def _creation(log: Log) -> dict[str, Any]:
    try:
        return log.record(1).event("match_created") or {}
    except Unreadable:
        return {}
