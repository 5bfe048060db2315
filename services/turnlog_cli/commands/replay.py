from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from turnlog.errors import Refusal, TurnlogError, Unreadable
from turnlog_cli.options import add_examples, add_position, add_settings

if TYPE_CHECKING:
    from turnlog import Log


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="FILE-or-GAME/ID",
        help="an export or another program's log (- is standard input), or a match on the bus",
    )
    add_position(parser)
    parser.add_argument(
        "--html",
        nargs="?",
        const="-",
        metavar="FILE",
        help="write a replay page that needs no server; default: to standard output",
    )
    add_settings(parser, "redis_url", "data")
    add_examples(
        parser,
        "turnlog replay m1.jsonl",
        "turnlog replay m1.jsonl --at 20 --as ann",
        "turnlog replay thebes/final --html final.html",
    )


def run(args: Namespace) -> None:
    from turnlog_cli.terminal import warn, write

    if args.html and (args.json or args.at or args.player):
        raise Unreadable("--html writes the whole match: leave out --json, --at and --as.")
    log = _log(args)
    try:
        if args.html:
            from turnlog_gateway import replay_page

            write(args.html, replay_page(log).encode())
            if args.html != "-":
                warn(f"Wrote {args.html}.")
        if args.picture or not args.html:
            _show(log, args)
    except (TurnlogError, OSError):
        raise
    except (LookupError, ValueError, TypeError, AttributeError, AssertionError) as error:
        from turnlog import verify

        # A replay trusts the events, so made-up ones can trip the rules.
        if (fault := verify(log).fault) is None:
            raise
        raise Unreadable(f"The log cannot be replayed. It fails at {fault}.") from error


def _log(args: Namespace) -> "Log":
    import os

    from turnlog_cli.files import open_log, read_input
    from turnlog_cli.naming import known_game, match_name
    from turnlog_cli.terminal import warn

    game, slash, _ = args.source.partition("/")
    if slash and known_game(game) and not os.path.exists(args.source):
        from turnlog_cli.connect import with_client

        name = match_name(args.source)
        return with_client(args, lambda client: client.export(*name))
    log, source, difference = open_log(args.source, read_input(args.source))
    if source:
        warn(f"Read as a {source} file and played through the rules. {difference or ''}".strip())
    return log


def _show(log: "Log", args: Namespace) -> None:
    from turnlog import Replay
    from turnlog_cli.naming import handler_for
    from turnlog_cli.telling import numbered, require_player
    from turnlog_cli.terminal import say, say_json, say_lines, warn

    replay = Replay(log, handler_for(log.game))
    at = args.at or len(replay)
    if at > len(replay):
        raise Refusal("unknown_version", f"The log has versions 1 to {len(replay)}.")
    if args.player is not None:
        require_player(replay.view(), args.player)
        if not replay.shows_hands:
            warn("The log has not ended, so it reveals no hands. `turnlog show --as` has them.")
    if args.picture:
        from turnlog_cli.pictures import write_picture

        write_picture(replay.view(at, args.player), args.picture, args.width)
    if args.json:
        say_json(replay.view(at, args.player))
    elif not args.picture:
        say_lines([f"{log.game}/{log.match_id}, version {at} of {len(replay)}", ""])
        for version in range(args.at or 1, at + 1):
            say_lines(numbered(version, replay.text(version).sentences))
        say(f"\n{replay.text(at, args.player).board}")
