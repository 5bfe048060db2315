import sys
from argparse import Namespace
from typing import Any, get_args

import msgspec

from turnlog import Client, Reply, TurnlogError, Unreadable
from turnlog.log import as_utf8
from turnlog.protocol import JSON_ERRORS, MAX_COMMAND_BYTES, Include, malformed
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.settings import keys_from
from turnlog_cli.adapters.terminal import say, say_json, say_lines, warn
from turnlog_cli.naming import match_name
from turnlog_cli.parsers.matches import BARE_COMMANDS

_PLAYERS_OWN = ("say", "join", "leave", "resign")


def run(args: Namespace) -> int:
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

    if args.key_file and args.player and not args.sign:
        warn("turnlog: --key-file is the server's key, and signs nothing here. Use --sign FILE.")
    reply = with_client(args, send, args.timeout, keys_from(args, args.player))
    if args.json:
        reply.ref = None
        say_json(reply)
    else:
        _describe(reply, asked, board=command.get("type") == "view" or "text" in asked)
    return 0 if reply.ok else 1


def _command(text: str) -> dict[str, Any]:
    if text.lower() in BARE_COMMANDS:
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


def _describe(reply: Reply, asked: list[str], *, board: bool) -> None:
    if reply.error:
        hint = " Give its file with --sign." * reply.error.message.endswith("is not signed.")
        raise TurnlogError(f"{reply.error.message}{hint} ({reply.error.code})")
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
