from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from turnlog_cli.options import add_examples, add_json, add_player, add_settings, whole

if TYPE_CHECKING:
    from turnlog.bus import Summary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", metavar="GAME", nargs="*", help="default: every installed game")
    parser.add_argument(
        "--status", action="append", choices=("lobby", "playing", "finished", "aborted")
    )
    add_player(parser, "only this player's matches")
    parser.add_argument("--limit", type=whole(1, 1000), default=50, metavar="N", help="default: 50")
    parser.add_argument("--after", metavar="NEXT", help="the page that follows an earlier one")
    add_json(parser, '{"matches": [...], "next": ...}')
    add_settings(parser)
    add_examples(parser, "turnlog list", "turnlog list thebes --status playing --player ann")


def run(args: Namespace) -> None:
    from turnlog import Malformed, Unreadable, game_names
    from turnlog_cli.connect import with_client
    from turnlog_cli.naming import game_name
    from turnlog_cli.terminal import say, say_json, say_table, warn

    games = list(dict.fromkeys(map(game_name, args.games))) or game_names()
    wanted = {name: getattr(args, name) for name in ("status", "player", "limit", "after")}
    try:
        page = with_client(args, lambda client: client.matches(games, **wanted))
    except Malformed as error:
        raise Unreadable(str(error)) from None
    if args.json:
        say_json(page)
    elif page.matches:
        say_table([("MATCH", "STATUS", "VERSION", "PLAYERS", ""), *map(_row, page.matches)])
        if page.next:
            warn(f"There are more: add --after {page.next}")
    else:
        say("No matches.")


def _row(match: "Summary") -> tuple[str, ...]:
    from turnlog.match import listed

    players, note = match.players, ""
    if match.status != "lobby" and len(match.scores) == len(players):
        players = [f"{name} {score}" for name, score in zip(players, match.scores, strict=True)]
    if len(players) > 5:
        players = [f"{len(players)} players"]
    if match.to_move:
        note = f"{match.to_move} to move"
    elif match.winners:
        note = f"won by {listed(match.winners)}"
    elif match.status == "lobby" and match.seats:
        note = f"waiting for {match.seats - len(match.players) + len(match.awaiting)}"
    name = f"{match.game}/{match.match_id}"
    return name, match.status, str(match.version), ", ".join(players), note
