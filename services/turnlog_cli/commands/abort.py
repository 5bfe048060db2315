import asyncio
from argparse import Namespace

from msgspec import Struct

from turnlog import Client, Malformed, Refusal, Unreadable, game_names
from turnlog.bus import Summary, open_matches
from turnlog.match import TOURNAMENT_PREFIX
from turnlog.protocol import TOURNAMENTS, Abort, check_name, check_text
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.members import member_called
from turnlog_cli.adapters.terminal import say, say_json, say_lines, warn
from turnlog_cli.naming import distinct_games

_AT_ONCE = 20


class _Report(Struct):
    aborted: list[str] = []
    left: list[str] = []
    """Matches of tournaments."""
    problems: list[str] = []


def run(args: Namespace) -> int:
    games = distinct_games(args.games) or game_names()
    if TOURNAMENTS in games:
        raise Unreadable("To take a player out of a tournament, use `turnlog tournament withdraw`.")
    try:
        check_name("--player", args.player)
        check_text("--reason", args.reason or "")
    except Malformed as error:
        raise Unreadable(str(error)) from None
    report = with_client(args, lambda client: _abort_all(client, games, args))
    for problem in report.problems:
        warn(f"turnlog: {problem}")
    if args.json:
        say_json(report)
    else:
        _describe(report, args)
    return 1 if report.problems else 0


async def _abort_all(client: Client, games: list[str], args: Namespace) -> _Report:
    report = _Report()

    async def abort(match: Summary) -> None:
        name = f"{match.game}/{match.match_id}"
        try:
            if not await _belongs_to(args.player, client, match):
                return
            if match.match_id.startswith(TOURNAMENT_PREFIX) and not args.with_tournaments:
                report.left.append(name)
                return
            if not args.dry_run:
                (await client.send(match.game, match.match_id, Abort(args.reason))).unwrap()
            report.aborted.append(name)
        except Refusal as refusal:
            if refusal.code not in ("match_over", "archived"):
                report.problems.append(refusal.message)

    # All of them, not the player's own list: a creator need not take a seat.
    due = []
    async for match in open_matches(client, games, page_size=_AT_ONCE):
        due.append(match)
        if len(due) == _AT_ONCE:
            await asyncio.gather(*map(abort, due))
            due = []
    await asyncio.gather(*map(abort, due))
    return _Report(sorted(report.aborted), sorted(report.left), report.problems)


async def _belongs_to(player: str, client: Client, match: Summary) -> bool:
    if player in match.players:
        return True
    return (await client.records(match.game, match.match_id, limit=1))[0].player == player


def _describe(report: _Report, args: Namespace) -> None:
    say_lines(report.aborted)
    count, verb = len(report.aborted), "Would abort" if args.dry_run else "Aborted"
    say(f"{verb} {count} {'match' if count == 1 else 'matches'} of {args.player}.")
    if not (count or report.left or report.problems):
        if member := with_client(args, lambda client: member_called(client, args.player)):
            warn(f"{args.player} is a name. That member's id is {member}.")
        else:
            warn("Give the whole id, such as discord:123, as `turnlog list --json` shows it.")
    if report.left:
        warn(
            f"Left to their tournaments: {', '.join(report.left)}. "
            "Use `turnlog tournament forfeit`, or add --with-tournaments."
        )
