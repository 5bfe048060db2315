"""The turn-by-turn talk with the player."""

import asyncio
import shutil
from typing import Any

from msgspec.structs import replace

from turnlog import Game, NoReply
from turnlog.match import board, named, status_line
from turnlog.protocol import ENDED, AnyView, Leave, Resign, Say, Text
from turnlog.rules import is_bot
from turnlog.runtime import cancel
from turnlog_cli.adapters.terminal import say, say_lines
from turnlog_cli.commands.play.keyboard import Keyboard
from turnlog_cli.commands.play.session import Session
from turnlog_cli.domain.narration import narrate

WORDS = "Type a move, or: help (rules), legal (your moves), board, resign, quit."

_RECAP = 4
"""How many records someone who comes back to a match is told again."""
_SLOW_BOT_SECONDS = 15


class Dialogue:
    def __init__(self, game: Game, session: Session) -> None:
        self._game, self._session = game, session
        self._keyboard = Keyboard()
        self._told = 0
        self._names: dict[str, str] = {}
        self._coached = False
        self._resigning = False
        self.ended = self.finished = False
        """Whether the player's part is over, and whether the match is."""

    async def play(self) -> None:
        """Until the match ends or the player goes."""
        while True:
            reply = await self._session.look("text")
            view, text = reply.view, reply.text
            assert view is not None and text is not None
            self._names = await self._session.names(view.players)
            if self._names:
                text = replace(text, board=board(self._game, named(view, self._names)))
            if view.version > self._told:
                await self._tell(view, text)
            self.ended = self.finished = view.status in ENDED
            if self.ended or not await self._converse(view, text):
                return

    async def _tell(self, view: AnyView, text: Text) -> None:
        after = self._told or max(0, view.version - _RECAP)
        records = (await self._session.records(after))[: view.version - after]
        # Someone may have left the lobby.
        actors = filter(None, (record.player for record in records))
        names = await self._session.names([*view.players, *actors])
        for record in records:
            say_lines(narrate(record, view.players, names))
        self._told = view.version
        if text.moves or (view.status in ENDED and view.table is not None):
            say(f"\n{text.board}")
        elif view.status == "lobby":
            say(status_line(named(view, names)))
        if text.moves and not self._coached:
            self._coached = True
            say(f"{WORDS}\nFor example: {text.moves[0]}")

    async def _converse(self, view: AnyView, text: Text) -> bool:
        """Takes lines until the match may have changed. False if the player goes."""
        changed = asyncio.create_task(self._changed(view))
        typed = None
        try:
            while self._keyboard.live or text.moves:
                if text.moves:
                    print("> ", end="", flush=True)
                typed = asyncio.create_task(self._keyboard.line())
                await asyncio.wait([typed, changed], return_when=asyncio.FIRST_COMPLETED)
                line = typed.result() if typed.done() else ""
                if text.moves and not (self._keyboard.live and typed.done() and line is not None):
                    say(line or "")
                if not typed.done():
                    break
                if line is None or line.lower() in ("quit", "exit"):
                    return False
                if line.lower() == "leave" and view.status == "lobby":
                    self.ended = await self._send(Leave())
                    return not self.ended
                if await self._obey(line, view, text):
                    return True
            await changed
            return True
        finally:
            await cancel(changed, typed)

    async def _changed(self, view: AnyView) -> None:
        bots = [name for name in (view.to_move, *view.awaiting) if is_bot(name)]
        hint = f"{bots[0] if bots else ''} is slow. Is `turnlog bots` running?"
        alarm = asyncio.get_running_loop().call_later(_SLOW_BOT_SECONDS, say, hint)
        if not bots:
            alarm.cancel()
        try:
            await self._session.changed(view.version)
        finally:
            alarm.cancel()

    async def _obey(self, line: str, view: AnyView, text: Text) -> bool:
        """Whether the line may have changed the match."""
        word, confirming = line.lower(), self._resigning
        self._resigning = False
        if confirming and word not in ("y", "yes", "resign"):
            say("You play on.")
            if word in ("n", "no"):
                return False
        elif confirming or (word == "resign" and not self._keyboard.live):
            return await self._send(Resign())
        if word == "resign" and view.status == "lobby":
            say("The match has not started. Type leave to give up your seat.")
        elif word == "resign":
            self._resigning = True
            say("Give up this match? Type yes or no.")
        elif word in ("help", "rules", "?"):
            say(f"{self._game.help.rstrip()}\n\n{WORDS}")
        elif word in ("legal", "moves"):
            status = status_line(named(view, self._names))
            say_lines(_in_columns(text.moves) or [f"You have no move now. {status}"])
        elif word in ("board", "hand", "show"):
            say(text.board)
        elif line:
            return await self._send(Say(line), expect_version=view.version)
        return False

    async def _send(self, action: Leave | Resign | Say, **envelope: Any) -> bool:
        try:
            reply = await self._session.send(action, **envelope)
        except NoReply:
            say("No reply came, so it is unknown whether that was played. Looking again...")
            return True
        if reply.error:
            say_lines([reply.error.message])
        return reply.ok


def _in_columns(moves: list[str]) -> list[str]:
    width = max(map(len, moves), default=0) + 3
    across = max(1, shutil.get_terminal_size().columns // width)
    rows = -(-len(moves) // across)
    return ["".join(move.ljust(width) for move in moves[row::rows]).rstrip() for row in range(rows)]
