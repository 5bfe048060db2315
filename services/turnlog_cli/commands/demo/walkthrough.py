"""What the demo shows. All of it really happens, on the bus."""

import asyncio
from contextlib import aclosing
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec

from turnlog import Chance, Client, Command, Game, Log, Replay, TurnlogError, Unavailable, verify
from turnlog.log import canonical, new_secret
from turnlog.protocol import Create, Look
from turnlog.rules import usual_bot
from turnlog.runtime import cancel, write_file
from turnlog_cli.adapters.terminal import heading, say, say_lines
from turnlog_cli.commands.demo.tournament import demo_event
from turnlog_cli.domain.narration import numbered
from turnlog_cli.supervisor import Supervisor
from turnlog_tournaments import HANDLER, Bundle, audit

_MATCH = "demo"
_GUEST = "ann"
_SECONDS = 600
_RECORDS_TOLD = 3


class Walkthrough:
    def __init__(self, supervisor: Supervisor, games: list[Game], folder: Path) -> None:
        self._supervisor, self._folder = supervisor, folder
        self._games = games
        self._client = Client(supervisor.settings, timeout=_SECONDS)
        self._key = supervisor.public_key

    async def run(self) -> None:
        showing = asyncio.create_task(self._show_all())
        try:
            async with asyncio.timeout(_SECONDS):
                while not (await asyncio.wait([showing], timeout=0.2))[0]:
                    for child in (*self._supervisor.redis, *self._supervisor.services):
                        if ending := child.ending():
                            raise Unavailable(f"{child.name} stopped ({ending}).")
            showing.result()
        except TimeoutError:
            raise Unavailable(f"The demo did not end in {_SECONDS} s.") from None
        finally:
            await cancel(showing)
            await self._client.close()

    async def _show_all(self) -> None:
        for child in (*self._supervisor.redis, *self._supervisor.services):
            say(f"  {child.name:<20}process {child.process and child.process.pid}")
        write_file(self._folder / "server.pub", f"{self._key}\n".encode())
        logs: list[Log] = []
        for game in self._games:
            heading(game.title)
            await self._play(game, first=not logs)
            logs.append(await self._audit(game))
        heading("A forged result")
        self._forge(logs[0])
        heading("A tournament")
        await self._tournament(self._games[0])

    async def _play(self, game: Game, *, first: bool) -> None:
        """One seat is played from here, as any client would; the bots service plays the rest."""
        client, where = self._client, (game.name, _MATCH)
        best = usual_bot(game)
        bots = [f"bot:{best}", *(f"bot:{best}:{n}" for n in range(2, game.seats[0]))]
        say(f"{_GUEST}, a bot in this process, meets {', '.join(bots)} over the bus.")
        (await client.send(*where, Create([_GUEST, *bots], check_in=_SECONDS))).unwrap()
        (await client.join(*where, _GUEST)).unwrap()
        dice = Chance(new_secret().encode()).dice("demo")
        async with aclosing(client.follow(*where)) as records:
            async for record in records:
                if record.to_move != _GUEST:
                    continue
                look = await client.send(*where, Look(), player=_GUEST, include=["legal"])
                assert look.view is not None
                view = game.typed(look.view)
                move = game.bots[best](view, game.typed_moves(look.legal or []), dice)
                id = f"c-{view.version}"
                turn: dict[str, Any] = {"player": _GUEST, "expect_version": view.version, "id": id}
                reply = (await client.move(*where, move, **turn)).unwrap()
                if first:
                    first = False
                    again = (await client.move(*where, move, **turn)).unwrap()
                    say("\nA move is a message on a Redis stream, and the reply has its events:")
                    _show_json("->", Command(id, _MATCH, move, _GUEST))
                    _show_json("<-", {"version": reply.version, "events": reply.events})
                    say("Sent again, it is not played twice:")
                    _show_json("<-", {"version": again.version, "duplicate": again.duplicate})

    async def _audit(self, game: Game) -> Log:
        path = self._folder / f"{game.name}.jsonl"
        write_file(path, (await self._client.export(game.name, _MATCH)).dump())
        log = Log.parse(path.read_bytes())
        replay = Replay(log)
        say("\n      ...")
        for version in range(max(1, len(replay) // 2), len(replay))[:_RECORDS_TOLD]:
            say_lines(numbered(version, replay.text(version).sentences))
        say(f"      ...\n\n{indent(replay.text().board, '  ')}\n")
        say(f"Exported to {path.name}, then checked from that file and the public key alone:")
        verdict = verify(log, [self._key])
        say_lines(f"  {line}" for line in verdict.describe())
        if not verdict.ok:
            raise TurnlogError(f"The demo's own match failed at {verdict.fault}.")
        return log

    def _forge(self, log: Log) -> None:
        last = msgspec.json.decode(log.records[-1])
        ending = last["events"][-1]
        seat = ending["scores"].index(min(ending["scores"]))
        ending["scores"][seat] += 100
        say(f"Someone gives {ending['players'][seat]} 100 more points in a copy of the first log:")
        verdict = verify(Log([*log.records[:-1], canonical(last)], log.seal), [self._key])
        say_lines(f"  {line}" for line in verdict.describe())
        if verdict.ok:
            raise TurnlogError("The forged log was not caught.")

    async def _tournament(self, game: Game) -> None:
        say(f"Bots play Swiss rounds of {game.title}, then a final.\n")
        path = self._folder / "tournament.jsonl"
        write_file(path, await demo_event(self._client, game.name))
        bundle = Bundle.parse(path.read_bytes())
        say(indent(Replay(bundle.tournament, HANDLER).text().board, "  "))
        say(f"\nExported to {path.name}, then audited in the same way:")
        found = audit(bundle, [self._key])
        say_lines(f"  {line}" for line in found.describe())
        if not found.ok:
            raise TurnlogError("The demo's own tournament failed its audit.")


def _show_json(arrow: str, value: object) -> None:
    say(f"  {arrow} {msgspec.json.encode(value).decode()}")
