"""A chat in the terminal, which needs no account. One keyboard can speak for several people."""

import asyncio
import os
import sys
import uuid
from collections import defaultdict
from contextlib import suppress
from threading import Thread

from turnlog.protocol import plain
from turnlog_chat import Adapter, Button, Chat, Incoming, Outgoing, Person
from turnlog_chat.domain.names import BREAK, one_line

CHANNEL = "console"
_LONGEST_WAIT_SECONDS = 30


class Console(Adapter):
    name = "console"
    prefix = "/"
    max_text = 20_000
    max_choices = 30

    def __init__(self, user: str) -> None:
        self._person = _called(user)
        self._buttons: list[Button] = []
        self._last = Outgoing()
        self._held: dict[str, list[Outgoing]] = defaultdict(list)
        """Private messages for those who are not at the keyboard."""

    async def listen(self, chat: Chat) -> None:
        print(
            f"You are {self._person.name}. Type help, a command, a move or a button's number.\n"
            "`as NAME` hands the keyboard to someone else, and `quit` ends.",
            flush=True,
        )
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        Thread(target=_read, args=(asyncio.get_running_loop(), lines), daemon=True).start()
        while (line := await lines.get()) is not None and line.lower() not in ("quit", "exit"):
            word, _, rest = line.partition(" ")
            if word.lower() == "as" and rest:
                self._become(_called(rest))
            elif line:
                await chat.receive(self._incoming(line))
                # So that piped lines each meet the position that the one before made.
                with suppress(TimeoutError):
                    await asyncio.wait_for(chat.idle(), _LONGEST_WAIT_SECONDS)

    def _incoming(self, line: str) -> Incoming:
        numbers = {str(number): each.data for number, each in enumerate(self._buttons, 1)}
        return Incoming(
            id=uuid.uuid4().hex,
            sender=self._person,
            channel=CHANNEL,
            text=self.prefix + line.removeprefix(self.prefix),
            button=numbers.get(line),
        )

    def _become(self, person: Person) -> None:
        self._person = person
        print(f"You are {person.name}.", flush=True)
        for message in self._held.pop(person.id, ()):
            self._show(message)

    async def send(self, channel: str, message: Outgoing) -> None:
        self._show(message)

    async def send_private(self, user: str, message: Outgoing) -> None:
        if user == self._person.id:
            self._show(message)
        else:
            self._held[user] = [*self._held[user][-4:], message]

    def _show(self, message: Outgoing) -> None:
        lines = [f"(only for {self._person.name})"] if message.private else []
        last, self._last = self._last, message
        # One screen shows the channel and the private chat, so leave out what it has just shown.
        if not (message.replaces and message.board == last.board):
            lines += message.board.splitlines()
        known = last.text.splitlines() if message.choices and not last.private else []
        lines += [line for line in message.text.splitlines() if line not in known]
        if buttons := [*message.choices, *message.buttons]:
            self._buttons = buttons
            labels = [f"[{number}] {each.label}" for number, each in enumerate(buttons, 1)]
            lines += labels if sum(map(len, labels)) > 70 else ["  ".join(labels)]
        print("", *(plain(line.replace(BREAK, "")) for line in lines), sep="\n", flush=True)


def _called(name: str) -> Person:
    name = one_line(name) or "guest"
    return Person(name.casefold(), name, name)


def _read(loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[str | None]) -> None:
    # Unbuffered: Python cannot exit while another thread holds the lock of a buffered stdin.
    with suppress(RuntimeError):
        with suppress(OSError), open(os.dup(0), "rb", buffering=0) as source:
            for line in source:
                text = line.decode(sys.stdin.encoding, "replace").strip()
                loop.call_soon_threadsafe(lines.put_nowait, text)
        loop.call_soon_threadsafe(lines.put_nowait, None)
