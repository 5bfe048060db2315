from argparse import Namespace
from collections import Counter
from typing import Any

from turnlog import Client, Log, Refusal, Unreadable
from turnlog.protocol import is_slug
from turnlog.upkeep import Importer
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.files import logs_under, read_input, read_keys
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import say, say_failure, say_json
from turnlog_cli.domain.logs import Opened, open_bundle, open_log, shown
from turnlog_cli.naming import handler_for

_SAID = {
    "imported": "Imported {}.",
    "present": "{} is here already.",
    "brought_back": "Brought {} back from the archive.",
}


def run(args: Namespace) -> int:
    names, keys = logs_under(args.files), read_keys(args.key)
    if args.id is not None and not (is_slug(args.id) and len(names) == 1):
        raise Unreadable("--id takes one match id, and goes with one file.")
    return with_client(args, lambda client: _Loader(client, keys, args.id, args.json).load(names))


class _Loader:
    def __init__(self, client: Client, keys: list[str], id: str | None, as_json: bool) -> None:
        self._importer = Importer(client.bus, keys)
        self._keys, self._id, self._as_json = keys, id, as_json
        self._counts: Counter[str] = Counter()
        self._progress = Progress("Importing", "files")

    async def load(self, names: list[str]) -> int:
        """One bad file stops no other. Gives the exit code."""
        with self._progress:
            for done, name in enumerate(names):
                self._progress.count(done, len(names))
                try:
                    await self._load(name)
                except (Unreadable, Refusal) as error:
                    self._fail(name, error)
        counts = self._counts
        if counts.total() > 1 and not self._as_json:
            say(
                f"{counts['imported'] + counts['brought_back']} loaded, {counts['present']} here "
                f"already, {counts['refused'] + counts['unreadable']} refused."
            )
        return 2 if counts["unreadable"] else 1 if counts["refused"] else 0

    async def _load(self, name: str) -> None:
        """Stops at the first failure: a tournament comes last, and not without its matches."""
        for opened in self._open(name):
            outcome = await self._importer.add(opened.log, handler_for(opened.log.game))
            self._counts[outcome] += 1
            with self._progress.hidden():
                self._say(name, opened, outcome)

    def _open(self, name: str) -> list[Opened]:
        data = read_input(name)
        opened = open_log(name, data, self._id)
        if opened.source is None and self._id not in (None, opened.log.match_id):
            raise Unreadable(f"{shown(name)}: an export keeps its id, which its seal covers.")
        if opened.source is not None:
            if not opened.log.record(-1).ended:
                raise Refusal(
                    "unfinished",
                    f"this {opened.source} match is unfinished, and only finished ones are "
                    f"imported. `turnlog replay {name}` shows it.",
                )
            return [opened]
        return [Opened(log) for log in self._unbundled(data) or [opened.log]]

    def _unbundled(self, data: bytes) -> list[Log]:
        """A bundle's logs, once it has passed its audit. Nothing for a single log."""
        # The archive holds a tournament's log without its matches.
        if (bundle := open_bundle(data)) is None or not bundle.matches:
            return []
        from turnlog_tournaments import audit

        if problems := audit(bundle, self._keys).problems:
            first = problems[0]
            raise Refusal("unverified", f"the bundle fails at {first.where}: {first.reason}.")
        return [*bundle.matches, bundle.tournament]

    def _say(self, name: str, opened: Opened, outcome: str) -> None:
        log = opened.log
        if self._as_json:
            facts: dict[str, Any] = {"game": log.game, "match_id": log.match_id, "outcome": outcome}
            facts["scores"] = (log.record(-1).event("match_ended") or {}).get("scores")
            facts |= {"imported_from": opened.source, "difference": opened.difference}
            say_json({"file": name, "ok": True, **facts})
            return
        say(_SAID[outcome].format(f"{log.game}/{log.match_id}"))
        if opened.source and (ending := log.record(-1).event("match_ended")):
            scores = " to ".join(map(str, ending["scores"]))
            say(f"  From {opened.source}. {opened.difference or f'The rules give {scores}.'}")

    def _fail(self, name: str, error: Unreadable | Refusal) -> None:
        refused = isinstance(error, Refusal) and error.code != "unknown_game"
        self._counts["refused" if refused else "unreadable"] += 1
        named = str(error).startswith((f"{shown(name)}:", f"Cannot read {name}"))
        cause = str(error) if named else f"{shown(name)}: {error}"
        with self._progress.hidden():
            say_failure(name, cause, self._as_json)
