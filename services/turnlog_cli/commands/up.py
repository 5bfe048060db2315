import asyncio
import os
import sys
import time
from argparse import Namespace
from contextlib import suppress

from turnlog.bus import Address, Bus
from turnlog.members import Club, invitation_link
from turnlog.protocol import Unavailable, Unreadable
from turnlog.runtime import Settings
from turnlog_cli.adapters.key_check import framed
from turnlog_cli.adapters.origins import origins_from
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.adapters.terminal import say, warn
from turnlog_cli.supervisor import Supervisor, stop_signals

_OWN_LINK = "printed by turnlog up"


def run(args: Namespace) -> None:
    def report(news: str) -> None:
        # A terminal that has gone is no reason to stop serving, or to stop untidily.
        with suppress(OSError):
            warn(news)

    settings = settings_from(args)
    if settings.redis_url and args.redis_port is not None:
        raise Unreadable("--redis-port is for turnlog's own Redis, but a Redis URL is given.")
    if args.archive_after is not None:
        if "history" in args.without:
            raise Unreadable("--archive-after needs history, which --without leaves out.")
        os.environ["TURNLOG_ARCHIVE_AFTER"] = f"{args.archive_after // 1000}s"
    # The gateway inherits them.
    os.environ.update(
        TURNLOG_SIGN_UP=args.sign_up,
        TURNLOG_PUBLIC_URL=args.url or "",
        TURNLOG_ALLOW_ORIGIN=",".join(origins_from(args)),
    )
    with (
        stop_signals() as stopping,
        Supervisor(settings, report, without=args.without) as supervisor,
    ):
        try:
            supervisor.start(args.host, args.http_port, args.redis_port)
            facts = {
                "Redis": Address.parse(supervisor.settings.bus_url()).shown,
                "Gateway": supervisor.http_url,
                "Data": supervisor.settings.data,
                "Public key": supervisor.public_key,
                "Services": ", ".join(child.name for child in supervisor.services),
            }
            lines = [f"  {name:<12}{fact}" for name, fact in facts.items() if fact]
            # Only for a person: a service's log is read by more people, and kept.
            if supervisor.http_url and args.sign_up != "off" and sys.stdout.isatty():
                try:
                    code = asyncio.run(_invitation(supervisor.settings))
                    link = invitation_link(args.url or supervisor.http_url, code)
                    lines += ["", "To play, open this link. It signs up one person:", f"  {link}"]
                except Unavailable as error:
                    report(f"Warning: no invitation could be made. {error}")
            say("\n".join(["turnlog is up. Ctrl-C stops it.", *lines]))
            if supervisor.key_warning:
                report(framed(supervisor.key_warning))
            while not stopping():
                supervisor.tend()
                time.sleep(0.1)
        except KeyboardInterrupt:
            report("Stopping...")


async def _invitation(settings: Settings) -> str:
    """It takes the place of the last run's."""
    bus = Bus(settings)
    try:
        invitations = Club(bus).invitations
        for earlier in await invitations.pending():
            if earlier.terms.label == _OWN_LINK:
                await invitations.revoke(earlier.id)
        return (await invitations.new(friends=True, label=_OWN_LINK)).code
    finally:
        await bus.close()
