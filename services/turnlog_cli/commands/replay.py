import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from turnlog import Log, Replay, verify
from turnlog.protocol import TOURNAMENTS, Refusal, TurnlogError, Unreadable
from turnlog_cli.adapters.files import read_input
from turnlog_cli.adapters.terminal import say, say_json, say_lines, warn, write
from turnlog_cli.domain.logs import open_bundle, open_log
from turnlog_cli.domain.narration import narrate, numbered, require_player
from turnlog_cli.naming import handler_for, known_game, match_name

if TYPE_CHECKING:
    from turnlog_tournaments import Bundle


def run(args: Namespace) -> None:
    if args.html and (args.json or args.at or args.player):
        raise Unreadable("--html writes the whole match: leave out --json, --at and --as.")
    if args.html not in (None, "-") and Path(args.html).resolve() == Path(args.source).resolve():
        raise Unreadable(f"--html would overwrite {args.source}, the log itself.")
    log = _log(args)
    if args.html and log.game == TOURNAMENTS:
        raise Unreadable("A replay page is for one match. Pick one from a bundle with --match.")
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
        # A replay trusts the events, so made-up ones can trip the rules.
        if (fault := verify(log).fault) is None:
            raise
        raise Unreadable(f"The log cannot be replayed. It fails at {fault}.") from error


def _log(args: Namespace) -> Log:
    game, slash, _ = args.source.partition("/")
    if slash and known_game(game) and not os.path.exists(args.source):
        from turnlog_cli.adapters.connection import with_client

        name = match_name(args.source)
        return with_client(args, lambda client: client.export(*name))
    data = read_input(args.source)
    if (bundle := open_bundle(data)) is not None:
        return _from_bundle(bundle, args.match)
    if args.match:
        raise Unreadable("--match picks a match from a tournament's bundle, and this is none.")
    log, source, difference = open_log(args.source, data)
    if source:
        warn(f"Read as a {source} file and played through the rules. {difference or ''}".strip())
    return log


def _from_bundle(bundle: "Bundle", match_id: str | None) -> Log:
    logs = {log.match_id: log for log in bundle.matches}
    if match_id and match_id not in logs:
        some = ", ".join([*logs][:5]) + ", ..." * (len(logs) > 5)
        raise Unreadable(f"The bundle has no match {match_id[:80]}. It has: {some or 'none'}.")
    return logs[match_id] if match_id else bundle.tournament


def _show(log: Log, args: Namespace) -> None:
    replay = Replay(log, handler_for(log.game))
    at = args.at or len(replay)
    if at > len(replay):
        raise Refusal("unknown_version", f"The log has versions 1 to {len(replay)}.")
    if args.player is not None:
        require_player(replay.view(), args.player)
        if not replay.shows_hands:
            warn("The log has not ended, so it reveals no hands. `turnlog show --as` has them.")
    if args.picture:
        from turnlog_cli.adapters.pictures import write_picture

        write_picture(replay.view(at, args.player), args.picture, args.width)
    if args.json:
        say_json(replay.view(at, args.player))
    elif not args.picture:
        board, players = replay.text(at, args.player).board, replay.view(at).players
        say_lines([f"{log.game}/{log.match_id}, version {at} of {len(replay)}", ""])
        for version in range(args.at or 1, at + 1):
            say_lines(numbered(version, narrate(log.record(version), players)))
        say(f"\n{board}")
