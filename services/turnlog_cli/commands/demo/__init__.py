"""`turnlog demo`. All that it shows really happens, on a Redis of its own."""

import asyncio
import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from turnlog import Client, Game, Unavailable, game_names, load_game
from turnlog.history import RatedPlayer
from turnlog.runtime import Settings, race, write_file
from turnlog_cli.adapters.terminal import heading, make_folder, say, warn
from turnlog_cli.commands.demo.matches import show_matches
from turnlog_cli.commands.demo.players import Players
from turnlog_cli.commands.demo.season import show_audit, show_season
from turnlog_cli.commands.demo.stage import SECONDS, Stage, quote, tell
from turnlog_cli.naming import distinct_games
from turnlog_cli.supervisor import Supervisor, stop_signals


def run(args: Namespace) -> None:
    games = [load_game(name) for name in distinct_games(args.games or game_names())]
    games.sort(key=lambda game: game.name != "lost_cities")  # The quickest to take in.
    without = ["gateway", *(set(game_names()) - {game.name for game in games})]
    # The demo must never reach the user's own Redis, key or data.
    for variable in [name for name in os.environ if name.upper().startswith("TURNLOG_")]:
        del os.environ[variable]
    with stop_signals(), TemporaryDirectory(prefix="turnlog-demo-") as scratch:
        logs, output = Path(args.keep or scratch), Path(scratch, "services.log")
        make_folder(logs)
        say("Starting Redis and the services in a scratch folder...")
        with (
            output.open("wb") as file,
            Supervisor(Settings(data=Path(scratch)), warn, without=without, output=file) as servers,
        ):
            try:
                servers.start()
                stage = _stage(servers, logs)
                leaders = asyncio.run(_show(servers, stage, games))
            except Unavailable:
                warn("\n".join(output.read_text(errors="replace").splitlines()[-20:]))
                raise
        show_audit(stage, games[0], leaders)
    _say_how_to_play(games[0], args.keep)


def _stage(servers: Supervisor, logs: Path) -> Stage:
    children, settings = (*servers.redis, *servers.services), servers.settings
    quote(f"{each.name:<20}process {each.process and each.process.pid}" for each in children)
    write_file(logs / "server.pub", f"{servers.public_key}\n".encode())
    operator, players = Client(settings, timeout=SECONDS), Players(settings, SECONDS)
    return Stage(operator, players, servers.public_key, logs, settings.data / "archive")


async def _show(servers: Supervisor, stage: Stage, games: list[Game]) -> list[RatedPlayer]:
    leaders: list[RatedPlayer] = []

    async def both_parts() -> None:
        await show_matches(stage, games)
        leaders.extend(await show_season(stage, games[0]))

    try:
        async with stage.operator, stage.players.client, asyncio.timeout(SECONDS):
            await race(both_parts(), _watch(servers))
    except TimeoutError:
        raise Unavailable(f"The demo did not end in {SECONDS} s.") from None
    return leaders


async def _watch(servers: Supervisor) -> None:
    while True:
        for child in (*servers.redis, *servers.services):
            if ending := child.ending():
                raise Unavailable(f"{child.name} stopped ({ending}).")
        await asyncio.sleep(0.2)


def _say_how_to_play(game: Game, kept: str | None) -> None:
    # After `make demo`, the command is not on the PATH.
    beside = Path(sys.executable).with_name("turnlog")
    turnlog = "turnlog" if which("turnlog") or not beside.exists() else os.path.relpath(beside)
    if kept:
        tell("\nThe logs are kept. To check them yourself:")
        quote([shlex.join([turnlog, "verify", kept, "--key", str(Path(kept, "server.pub"))])])
    heading("Your turn")
    uses = {
        f"play {game.name}": "against a bot, in this terminal",
        "up": "in a browser: open the link that it prints",
    }
    width = max(map(len, uses))
    quote(f"{shlex.quote(turnlog)} {words:<{width}}  # {use}" for words, use in uses.items())
