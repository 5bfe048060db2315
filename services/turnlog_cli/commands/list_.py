from argparse import Namespace

from turnlog import Client, Malformed, Unreadable, counted, game_names, listed
from turnlog.bus import Page, Summary
from turnlog.members import MatchNames
from turnlog.protocol import TOURNAMENTS
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.members import member_called
from turnlog_cli.adapters.terminal import say, say_json, say_table, warn
from turnlog_cli.naming import distinct_games


def run(args: Namespace) -> None:
    games = distinct_games(args.games) or game_names()
    if args.past and (games != [TOURNAMENTS] or args.status or args.player):
        raise Unreadable(
            "--past goes with `list tournaments` and no filter. For matches, see `turnlog results`."
        )
    wanted = {name: getattr(args, name) for name in ("status", "player", "limit", "after")}

    async def look(client: Client) -> Page:
        if args.past:
            from turnlog.history import History  # SQL is slow to load.

            async with History(client) as history:
                return await history.tournaments(limit=args.limit, after=args.after)
        page = await client.matches(games, **wanted)
        if (
            args.player
            and not page.matches
            and (member := await member_called(client, args.player))
        ):
            wanted["player"] = member
            page = await client.matches(games, **wanted)
        await MatchNames(client).fill_in(page.matches)
        return page

    try:
        page = with_client(args, look)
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
    if page.archived and not args.json:
        other = "list tournaments --past" if games == [TOURNAMENTS] else "results"
        warn(f"Archived ones are left out. `turnlog {other}` lists all that have ended.")


def _row(match: Summary) -> tuple[str, ...]:
    names = {player: player for player in match.players} | (match.names or {})
    players, note = list(names.values()), ""
    if match.status != "lobby" and len(match.scores) == len(players):
        players = [f"{name} {score}" for name, score in zip(players, match.scores, strict=True)]
    if match.game == TOURNAMENTS:  # Its points mean little without its format.
        players = [counted(len(players), "entrant")]
    elif len(players) > 5:
        players = [f"{len(players)} players"]
    if match.to_move:
        note = f"{names[match.to_move]} to move"
    elif match.winners:
        note = f"won by {listed(names[player] for player in match.winners)}"
    elif match.status == "lobby" and match.seats:
        note = f"waiting for {match.seats - len(match.players) + len(match.awaiting)}"
    name = f"{match.game}/{match.match_id}"
    return name, match.status, str(match.version), ", ".join(players), note
