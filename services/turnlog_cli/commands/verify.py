from argparse import Namespace
from functools import partial

from turnlog.protocol import Refusal, Unreadable, plain
from turnlog_cli.adapters.files import (
    logs_under,
    matches_among,
    read_input,
    read_keys,
    read_player_keys,
    read_receipts,
)
from turnlog_cli.adapters.progress import Progress
from turnlog_cli.adapters.terminal import say, say_failure, say_json, say_lines, warn
from turnlog_cli.domain.logs import shown
from turnlog_cli.domain.verification import Verifier


def run(args: Namespace) -> int:
    receipts = [receipt for name in args.receipt for receipt in read_receipts(name)]
    names, failed, unreadable = logs_under(args.files), 0, 0
    keys, players = read_keys(args.key), read_player_keys(args.player)
    verifier = Verifier(keys, players, receipts, partial(matches_among, names))
    with Progress("Checking", "files") as progress:
        for done, name in enumerate(names):
            progress.count(done, len(names))
            try:
                with Progress("Checking the bundle") as inner:
                    finding = verifier.check(name, read_input(name), inner.count)
            except (Unreadable, Refusal) as error:
                unreadable += 1
                # A refusal here is of a game that is not installed, and does not name the file.
                cause = f"{shown(name)}: {error}" if isinstance(error, Refusal) else str(error)
                with progress.hidden():
                    say_failure(name, cause, args.json)
                continue
            failed += not finding.ok
            with progress.hidden():
                if args.json:
                    say_json({"file": name, **finding.facts, "ok": finding.ok})
                else:
                    first, *rest = finding.lines
                    where = f" ({shown(name)})" if len(names) > 1 else ""
                    say_lines([first + where, *(f"  {line}" for line in rest)])
    if len(names) > 1 and not args.json:
        say(f"{len(names) - failed - unreadable} of {len(names)} files are OK.")
    for receipt in verifier.unused:
        warn(f"turnlog: No log was given for the receipt of {receipt.game}/{receipt.match_id}.")
    for player in verifier.unseen:
        warn(f"turnlog: No log has a command of {plain(player)}, so their key checked nothing.")
    return 2 if unreadable else 1 if failed or verifier.unused or verifier.unseen else 0
