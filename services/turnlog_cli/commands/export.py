from argparse import Namespace

from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import warn, write
from turnlog_cli.naming import match_name


def run(args: Namespace) -> None:
    name = match_name(args.match)
    log = with_client(args, lambda client: client.export(*name))
    write(args.output, log.dump())
    if not log.record(-1).ended:
        warn(f"{name} has not ended: its log can be replayed, but not yet verified.")
