from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_json, add_settings, whole


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what",
        metavar="GAME[/ID]",
        nargs="?",
        help="a match, to its end; or a game, from now on; default: every game",
    )
    parser.add_argument(
        "--after", type=whole(0), metavar="N", help="for a match: skip versions up to N"
    )
    parser.add_argument(
        "--from-start", action="store_true", help="for a game: start at the feed's oldest record"
    )
    add_json(parser, "each record as a line of JSON")
    add_settings(parser)
    add_examples(parser, "turnlog watch lost_cities/m1", "turnlog watch thebes --json")


def run(args: Namespace) -> None:
    from turnlog import Unreadable, game_names
    from turnlog_cli.connect import with_client
    from turnlog_cli.naming import game_name, match_name
    from turnlog_cli.watching import watch_games, watch_match

    if args.what and "/" in args.what:
        name = match_name(args.what)
        with_client(args, lambda client: watch_match(client, name, args.after or 0, args.json))
    elif args.after is not None:
        raise Unreadable("--after is for one match, named as GAME/ID.")
    else:
        games = [game_name(args.what)] if args.what else game_names()
        with_client(args, lambda client: watch_games(client, games, args.from_start, args.json))
