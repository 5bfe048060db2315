import re
import sys
from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from turnlog.protocol import Unreadable
from turnlog_cli.options import add_examples, add_json, add_player, add_settings, whole

_BARE = ("create", "join", "leave", "resign", "abort", "view", "help", "pause", "resume")
_PLAYERS_OWN = ("say", "join", "leave", "resign")


def configure(parser: ArgumentParser) -> None:
    # A move may start with a square such as -1,0, which is no flag.
    parser._negative_number_matcher = re.compile(r"-\d")
    parser.add_argument("match", metavar="GAME/ID")
    parser.add_argument(
        "words",
        metavar="COMMAND",
        nargs="+",
        help=f"JSON (- reads it from standard input), a move in notation, or {', '.join(_BARE)}",
    )
    add_player(parser, "who sends it; default: the operator")
    parser.add_argument("--id", help="sending an id again changes nothing; default: a new one")
    parser.add_argument(
        "--expect-version", type=whole(0), metavar="N", help="refuse it at any other version"
    )
    parser.add_argument(
        "--include",
        action="append",
        default=[],
        metavar="PART",
        help="view, legal, text or receipt; several with commas",
    )
    parser.add_argument(
        "--timeout", type=whole(1, 3600), default=15, metavar="SECONDS", help="default: 15"
    )
    add_json(parser, "the reply as JSON")
    add_settings(parser)
    add_examples(
        parser,
        """turnlog send lost_cities/m1 '{"type": "create", "players": ["ann", "bob"]}'""",
        "turnlog send lost_cities/m1 --as ann view",
        "turnlog send lost_cities/m1 --as ann play r5 draw deck",
    )


def run(args: Namespace) -> int:
    from turnlog import Client, Reply
    from turnlog.protocol import Include
    from turnlog_cli.connect import with_client
    from turnlog_cli.naming import match_name
    from turnlog_cli.terminal import say_json

    game, match_id = match_name(args.match)
    text = " ".join(args.words).strip()
    command = _command(text)
    if args.player is None and command.get("type") in _PLAYERS_OWN:
        raise Unreadable("That is a player's command. Say whose with --as PLAYER.")
    asked = [part.strip() for parts in args.include for part in parts.split(",")]
    if unknown := [part for part in asked if part not in get_args(Include)]:
        raise Unreadable(f"--include takes {', '.join(get_args(Include))}; not {unknown[0]!r}.")
    include = asked if args.json else [*asked, "text"]

    async def send(client: Client) -> Reply:
        envelope = {"id": args.id, "include": include}
        # Fresh entropy, made after reading the commitment, is what makes the deal fair.
        if text.lower() == "join" and args.player and args.expect_version is None:
            return await client.join(game, match_id, args.player, **envelope)
        envelope["expect_version"] = args.expect_version
        return await client.send(game, match_id, command, player=args.player, **envelope)

    reply = with_client(args, send, args.timeout)
    if args.json:
        reply.ref = None
        say_json(reply)
    else:
        _describe(reply, asked, board=command.get("type") == "view" or "text" in asked)
    return 0 if reply.ok else 1


def _command(text: str) -> dict[str, Any]:
    import msgspec

    from turnlog.log import as_utf8
    from turnlog.protocol import JSON_ERRORS, MAX_COMMAND_BYTES, malformed

    if text.lower() in _BARE:
        return {"type": text.lower()}
    if text != "-" and not text.startswith(("{", "[")):
        return {"type": "say", "text": text}
    limit = 16 * MAX_COMMAND_BYTES
    raw = sys.stdin.buffer.read(limit + 1) if text == "-" else text.encode(errors="surrogatepass")
    if not raw.strip():
        raise Unreadable("Standard input is empty; it should hold the command, as JSON.")
    if len(raw) > limit:
        raise Unreadable(f"The command is too large; the limit is {MAX_COMMAND_BYTES} bytes.")
    try:
        return msgspec.json.decode(as_utf8(raw), type=dict[str, Any])
    except JSON_ERRORS as error:
        raise Unreadable(f"The command cannot be read. {malformed(error)}") from None


def _describe(reply: Any, asked: list[str], *, board: bool) -> None:
    from turnlog.protocol import TurnlogError
    from turnlog_cli.terminal import say, say_json, say_lines

    if reply.error:
        raise TurnlogError(f"{reply.error.message} ({reply.error.code})")
    if reply.help:
        say(reply.help)
        return
    if reply.text:
        say_lines(reply.text.sentences)
        if board:
            say(reply.text.board)
        if "legal" in asked:
            say_lines(reply.text.moves)
    for part in ("view", "receipt"):
        if part in asked:
            say_json(getattr(reply, part))
    again = " This id was sent before, so nothing changed." if reply.duplicate else ""
    say(f"OK: {reply.game}/{reply.match_id}, version {reply.version}.{again}")
