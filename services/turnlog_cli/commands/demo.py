from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: every installed game")
    parser.add_argument("--keep", metavar="DIR", help="keep the logs and the public key there")
    add_examples(parser, "turnlog demo", "turnlog demo thebes --keep logs")


def run(args: Namespace) -> None:
    import asyncio
    import os
    import sys
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from turnlog import Unavailable, game_names, load_game

    if sys.platform == "win32":
        raise Unavailable("The demo needs Linux or macOS. On Windows, use WSL or Compose.")

    from turnlog.runtime import Settings
    from turnlog_cli.naming import game_name
    from turnlog_cli.supervisor import Supervisor, stop_signals
    from turnlog_cli.terminal import heading, make_folder, say, warn
    from turnlog_cli.tour import Tour

    games = [load_game(name) for name in dict.fromkeys(map(game_name, args.games or game_names()))]
    games.sort(key=lambda game: game.name != "lost_cities")  # The quickest to take in.
    without = ["gateway", *(set(game_names()) - {game.name for game in games})]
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
                asyncio.run(Tour(supervisor, games, logs).run())
            except Unavailable:
                warn("\n".join(output.read_text(errors="replace").splitlines()[-20:]))
                raise
    heading("All stopped, and the scratch folder is gone")
    if args.keep:
        say(f"  turnlog verify {logs} --key {logs / 'server.pub'}")
    say(f"  turnlog play {games[0].name:<14}play against a bot")
    say(f"  turnlog {'up':<19}run it for your own bots and players")
