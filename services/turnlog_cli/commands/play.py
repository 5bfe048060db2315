from argparse import ArgumentParser, Namespace

from turnlog.protocol import Unreadable
from turnlog_cli.options import add_examples, add_player, add_settings, whole


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "match",
        metavar="GAME[/ID]",
        help="GAME plays a bot; GAME/ID joins or resumes that match, or opens it for others",
    )
    add_player(parser, "your name; default: your login")
    new = parser.add_argument_group("for a new match")
    new.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="NAME",
        help="a person, bot, bot:random or bot:sensible; once for each opponent",
    )
    new.add_argument("--seats", type=whole(1, 100), metavar="N", help="others may join free ones")
    new.add_argument(
        "--option", action="append", default=[], metavar="NAME=VALUE", help="a game's option"
    )
    where = new.add_mutually_exclusive_group()
    where.add_argument("--clock", type=whole(1), metavar="SECONDS", help="each player's time")
    where.add_argument("--local", action="store_true", help="in this process, against bots")
    parser.add_argument("--save", metavar="FILE", help="write the log there on leaving")
    add_settings(parser, "redis_url", "data")
    add_examples(
        parser,
        "turnlog play lost_cities --option rounds=1",
        "turnlog play thebes --against bot --against bot:random",
        "turnlog play carcassonne/friday --as ann    (and --as bob in another terminal)",
    )


def run(args: Namespace) -> None:
    import asyncio
    from contextlib import suppress

    from turnlog_cli.playing.seating import play

    if args.save == "-":
        raise Unreadable("--save needs the name of a file.")
    # Leaving is no failure: the match can be taken up again.
    with suppress(KeyboardInterrupt):
        asyncio.run(play(args))
