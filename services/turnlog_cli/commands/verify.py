from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="an export, a folder of them, or - for stdin"
    )
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        help="a public key that you trust, or a file of them; may be repeated",
    )
    parser.add_argument(
        "--receipt",
        action="append",
        default=[],
        metavar="FILE",
        help="signed receipts that the logs must agree with; may be repeated",
    )
    add_json(parser, "a line of JSON for each file")
    add_examples(parser, "turnlog verify m1.jsonl", "turnlog verify logs/ --key server.pub")


def run(args: Namespace) -> int:
    from turnlog.protocol import Refusal, Unreadable
    from turnlog_cli.auditing import Auditor
    from turnlog_cli.files import logs_under, read_keys, read_receipts, shown
    from turnlog_cli.terminal import Progress, say, say_json, say_lines, warn

    receipts = [receipt for name in args.receipt for receipt in read_receipts(name)]
    names, failed, unreadable = logs_under(args.files), 0, 0
    with Progress() as progress:
        auditor = Auditor(read_keys(args.key), receipts, progress)
        for number, name in enumerate(names, 1):
            progress.show(f"Checking {number} of {len(names)}: {shown(name)}")
            try:
                finding = auditor.check(name)
            except (Unreadable, Refusal) as error:
                progress.clear()
                unreadable += 1
                # A refusal here is of a game that is not installed, and does not name the file.
                cause = f"{shown(name)}: {error}" if isinstance(error, Refusal) else str(error)
                warn(f"turnlog: {cause}")
                if args.json:
                    say_json({"file": name, "ok": False, "error": cause})
                continue
            progress.clear()
            failed += not finding.ok
            if args.json:
                say_json({"file": name, **finding.facts, "ok": finding.ok})
            else:
                first, *rest = finding.lines
                where = f" ({shown(name)})" if len(names) > 1 else ""
                say_lines([first + where, *(f"  {line}" for line in rest)])
    if len(names) > 1 and not args.json:
        say(f"{len(names) - failed - unreadable} of {len(names)} files are OK.")
    for receipt in auditor.unused:
        warn(f"turnlog: No log was given for the receipt of {receipt.game}/{receipt.match_id}.")
    return 2 if unreadable else 1 if failed or auditor.unused else 0
