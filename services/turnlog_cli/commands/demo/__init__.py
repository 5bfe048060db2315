import asyncio
import os
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from turnlog import Unavailable, game_names, load_game
from turnlog.runtime import Settings
from turnlog_cli.adapters.terminal import heading, make_folder, say, warn
from turnlog_cli.commands.demo.walkthrough import Walkthrough
from turnlog_cli.naming import distinct_games
from turnlog_cli.supervisor import Supervisor, stop_signals


def run(args: Namespace) -> None:
    games = [load_game(name) for name in distinct_games(args.games or game_names())]
    games.sort(key=lambda game: game.name != "lost_cities")  # The quickest to take in.
    without = ["history", "gateway", *(set(game_names()) - {game.name for game in games})]
    # The demo must never reach the user's own Redis, key or data.
    for variable in [name for name in os.environ if name.upper().startswith("TURNLOG_")]:
        del os.environ[variable]
    with stop_signals(), TemporaryDirectory(prefix="turnlog-demo-") as scratch:
        logs, output = Path(args.keep or scratch), Path(scratch, "services.log")
        make_folder(logs)
        settings = Settings(data=Path(scratch))
        say("Starting Redis, a worker for each game and the bots, in a scratch folder...")
        with (
            output.open("wb") as file,
            Supervisor(settings, warn, without=without, output=file) as supervisor,
        ):
            try:
                supervisor.start()
                asyncio.run(Walkthrough(supervisor, games, logs).run())
            except Unavailable:
                warn("\n".join(output.read_text(errors="replace").splitlines()[-20:]))
                raise
    heading("All stopped, and the scratch folder is gone")
    if args.keep:
        say(f"  turnlog verify {logs} --key {logs / 'server.pub'}")
    say(f"  turnlog play {games[0].name:<14}play against a bot")
    say(f"  turnlog {'up':<19}run it for your own bots and players")
