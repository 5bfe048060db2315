from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_settings, settings_from, whole


def configure(parser: ArgumentParser) -> None:
    port = whole(0, 65535)
    parser.add_argument(
        "--redis-port", type=port, metavar="N", help="default: last time's, or any that is free"
    )
    parser.add_argument(
        "--http-port", type=port, metavar="N", help="default: 8000, or any that is free"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="where the gateway listens; default: 127.0.0.1"
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="NAME",
        help="leave out a game, tournaments, bots or gateway; may be repeated",
    )
    add_settings(parser)
    add_examples(parser, "turnlog up", "turnlog up --data ./club --redis-port 6400 --without bots")


def run(args: Namespace) -> None:
    import sys
    import time
    from contextlib import suppress

    from turnlog.protocol import Unavailable, Unreadable

    if sys.platform == "win32":
        raise Unavailable("`turnlog up` needs Linux or macOS. On Windows, use WSL or Compose.")

    from turnlog.bus import Address
    from turnlog_cli.supervisor import Supervisor, stop_signals
    from turnlog_cli.terminal import say, warn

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
            while not stopping():
                supervisor.tend()
                time.sleep(0.1)
        except KeyboardInterrupt:
            report("Stopping...")
