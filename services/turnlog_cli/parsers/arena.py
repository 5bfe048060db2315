"""The command that sets bots against each other."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress

from turnlog_cli.parsers import common


def arena(parser: ArgumentParser) -> None:
    parser.description = (
        "Plays each deal from every seat, and gives win rates and margins with 95% intervals.\n"
        "Each bot runs in its own process, and is sent only what its seat may see.\n"
        "This is no sandbox: a bot can do whatever you can, so run only code that you trust."
    )
    parser.add_argument("game", metavar="GAME")
    parser.add_argument(
        "bots", metavar="BOT", nargs="+", help="two or more: a game's bot, or FILE.py:function"
    )
    add, whole = parser.add_argument, common.whole
    add("--pairs", type=whole(1, 10**6), default=100, metavar="N", help="deals; default: 100")
    add("--seats", type=whole(2), metavar="N", help="at each table; default: the fewest")
    common.add_repeated(parser, "--option", "NAME=VALUE", "one of the game's options")
    add("--seed", help="fixes the deals and the bots' dice; default: a fresh one, which is shown")
    add(
        "--move-time",
        type=_seconds,
        default=5.0,
        metavar="SECONDS",
        help="a bot that takes longer for a move loses that game; default: 5",
    )
    add("--jobs", type=whole(1, 256), metavar="N", help="games at once; default: one for each core")
    add("--logs", metavar="DIR", help="write each game's log into this folder")
    common.add_json(parser)
    common.add_examples(
        parser,
        "turnlog arena thebes sensible random",
        "turnlog arena lost_cities mine.py:bot sensible --pairs 500 --option rounds=1",
    )


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0.001 <= (seconds := float(text)) <= 86400:
            return seconds
    raise ArgumentTypeError(f"{text[:40]!r} is not a number of seconds from 0.001 to 86400")
