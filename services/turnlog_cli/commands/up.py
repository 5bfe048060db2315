import time
from argparse import Namespace
from contextlib import suppress

from turnlog.bus import Address
from turnlog.protocol import Unreadable
from turnlog_cli.adapters.key_check import framed
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.adapters.terminal import say, warn
from turnlog_cli.supervisor import Supervisor, stop_signals


def run(args: Namespace) -> None:
    def report(news: str) -> None:
        # A terminal that has gone is no reason to stop serving, or to stop untidily.
        with suppress(OSError):
            warn(news)

    settings = settings_from(args)
    if settings.redis_url and args.redis_port is not None:
        raise Unreadable("--redis-port is for turnlog's own Redis, but a Redis URL is given.")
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
            say("\n".join(["turnlog is up. Ctrl-C stops it.", *lines]))
            if supervisor.key_warning:
                report(framed(supervisor.key_warning))
            while not stopping():
                supervisor.tend()
                time.sleep(0.1)
        except KeyboardInterrupt:
            report("Stopping...")
