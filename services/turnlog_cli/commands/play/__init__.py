"""One person's seat at a match, in a terminal."""

import asyncio
from argparse import Namespace
from contextlib import suppress

from turnlog.protocol import Unreadable
from turnlog_cli.commands.play.seating import play


def run(args: Namespace) -> None:
    if args.save == "-":
        raise Unreadable("--save needs the name of a file.")
    # Leaving is no failure: the match can be taken up again.
    with suppress(KeyboardInterrupt):
        asyncio.run(play(args))
