"""Gathers what ratings follow from, out of exports and bundles, verifying each log."""

from turnlog import Log, Refusal, Unreadable, counted, verify
from turnlog.history import RatedPlayer, Result, is_intact, recompute, result_of, rulings_in
from turnlog.log import digest
from turnlog.protocol import TOURNAMENTS
from turnlog_cli.domain.logs import open_bundle
from turnlog_cli.naming import handler_for


class Season:
    def __init__(self, keys: list[str]) -> None:
        self.results: dict[tuple[str, str], Result] = {}
        self.problems: list[str] = []
        self._keys = keys
        self._tournaments: dict[str, Log] = {}
        self._unfinished: set[tuple[str, str]] = set()

    def add(self, name: str, data: bytes) -> None:
        """A log may come any number of times. One that fails is left out, and named."""
        bundle = open_bundle(data)
        for log in (bundle.tournament, *bundle.matches) if bundle else (Log.parse(data),):
            try:
                self._add(log)
            except (Unreadable, Refusal) as error:
                self.problems.append(f"Left out {log.game}/{log.match_id} in {name}: {error}")

    def _add(self, log: Log) -> None:
        key, head = (log.game, log.match_id), digest(log.records[-1])
        is_tournament = log.game == TOURNAMENTS
        if log.seal or log.record(-1).ended or not is_intact(log, head):
            verdict = verify(log, self._keys, handler_for(TOURNAMENTS) if is_tournament else None)
            if not verdict.ok:
                raise Unreadable(f"it fails `verify` at {verdict.fault}.")
        elif not is_tournament:
            self._unfinished.add(key)
            return
        if is_tournament:
            known = self._tournaments.get(log.match_id, log)
            shorter, longer = sorted((known, log), key=lambda each: len(each.records))
            if longer.records[: len(shorter.records)] != shorter.records:
                raise Unreadable("another tournament has that id.")
            rulings_in(longer)  # Raises here, where the file can be named.
            self._tournaments[log.match_id] = longer
        elif self.results.setdefault(key, result_of(log.records[-1], log.records[0])).head != head:
            raise Unreadable("another match has that id.")

    def leaderboards(self) -> dict[str, list[RatedPlayer]]:
        return recompute(self.results.values(), map(rulings_in, self._tournaments.values()))

    def names(self) -> dict[str, str]:
        """What tournaments call the players who have an id besides their name."""
        logs = sorted(self._tournaments.values(), key=lambda log: log.record(1).at)
        return {
            str(event.get("player")): str(event.get("name"))
            for log in logs
            for version in range(1, len(log.records) + 1)
            for event in log.record(version).events
            if event["type"] == "entered" and event.get("name") != event.get("player")
        }

    def notes(self) -> list[str]:
        """Why these ratings might not be the server's."""
        named = {result.tournament for result in self.results.values() if result.tournament}
        notes = [
            f"The log of the tournament {name} is missing, and with it any rulings."
            for name in sorted(named - self._tournaments.keys())
        ]
        notes += [
            f"The tournament {name} has not ended: its rulings count, but no seal vouches for them."
            for name, log in sorted(self._tournaments.items())
            if not log.record(-1).ended
        ]
        if unfinished := len(self._unfinished - self.results.keys()):
            notes.append(f"Passed over {counted(unfinished, 'unfinished log')}.")
        if not self._keys:
            notes.append("Signers were not checked, as no --key was given.")
        return notes
