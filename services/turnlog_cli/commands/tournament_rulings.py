"""`turnlog tournament`: the arbiter's rulings, and the clocks."""

import asyncio
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from turnlog import tournament_messages as messages
from turnlog.protocol import AddTime, Pause, Refusal, Resume
from turnlog.tournament_messages import Table, Tournament
from turnlog_cli.commands.tournament_common import act, add_action, look, player_called
from turnlog_cli.options import add_examples, whole

if TYPE_CHECKING:
    from turnlog import Client

_MATCH = "a match's id, or ROUND.TABLE such as 2.5"
_WHO = "a name or a player id"


def add_actions(actions: Any) -> None:
    def ruling(name: str, summary: str, run: Any, *, match: bool = True) -> ArgumentParser:
        parser = add_action(actions, name, summary, run)
        if match:
            parser.add_argument("match", metavar="MATCH", help=_MATCH)
        parser.add_argument("--reason", required=True, help="goes into the log and the audit")
        return parser

    parser = ruling("result", "override a result, or enter one from a real table", _result)
    parser.add_argument("scores", metavar="SCORE", type=int, nargs="*", help="in seat order")
    places = parser.add_mutually_exclusive_group()
    places.add_argument("--winner", metavar="WHO", help="whatever the scores; all others tie")
    places.add_argument("--ranks", type=whole(1), nargs="+", default=[], help="in seat order")
    add_examples(parser, 'turnlog tournament result cup 2.5 96 70 --reason "played on a board"')
    parser = ruling("forfeit", "a player loses at a table", _forfeit)
    parser.add_argument("who", metavar="WHO", help=_WHO)
    ruling("replay", "a table of the current round plays again", _replay)
    parser = ruling("reseat", "change the current round's pairing", _reseat, match=False)
    parser.add_argument(
        "--table", metavar="WHO", nargs="+", action="append", required=True, help="in seat order"
    )
    add_examples(parser, "turnlog tournament reseat cup --table Ann Cy --table Bo Di --reason kin")
    for name, summary in (("pause", "stop the clocks"), ("resume", "start the clocks again")):
        parser = ruling(name, summary, _set_clocks, match=False)
        parser.add_argument("match", metavar="MATCH", nargs="?", help=f"{_MATCH}; default: all")
        parser.set_defaults(clocks=name)
    parser = ruling("add-time", "give a player more time", _set_clocks)
    parser.add_argument("who", metavar="WHO", help=_WHO)
    parser.add_argument("seconds", metavar="SECONDS", type=whole(1))
    parser.set_defaults(clocks="add")


def _table(tournament: Tournament, text: str) -> Table:
    text = text.removeprefix(f"{tournament.settings.game}/")
    for played in tournament.rounds:
        for table in played.tables:
            if text in (table.match_id, f"{played.number}.{table.number}"):
                return table
            if any(attempt.match_id == text for attempt in table.matches):
                raise Refusal("replaced", f"{table.match_id} has taken the place of {text}.")
    raise Refusal("not_a_match", f"This tournament has no table {text[:80]}. Give {_MATCH}.")


def _result(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.SetResult:
        table, ranks = _table(tournament, args.match), args.ranks
        if args.winner is not None:
            winner = player_called(tournament, args.winner)
            if winner not in table.players:
                raise Refusal("not_a_player", f"{args.winner} is not at that table.")
            ranks = [1 if player == winner else 2 for player in table.players]
        return messages.SetResult(table.match_id, args.reason, args.scores, ranks)

    act(args, action)


def _forfeit(args: Namespace) -> None:
    act(
        args,
        lambda tournament: messages.Forfeit(
            _table(tournament, args.match).match_id,
            player_called(tournament, args.who),
            args.reason,
        ),
    )


def _replay(args: Namespace) -> None:
    act(args, lambda event: messages.Rematch(_table(event, args.match).match_id, args.reason))


def _reseat(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.Reseat:
        tables = [[player_called(tournament, who) for who in table] for table in args.table]
        return messages.Reseat(tables, args.reason)

    act(args, action)


def _set_clocks(args: Namespace) -> int:
    """These go to the matches themselves, whose logs keep them for the audit."""
    from turnlog_cli.connect import with_client
    from turnlog_cli.terminal import say_json, say_lines

    async def work(client: "Client") -> int:
        tournament: Tournament = (await look(client, args.id)).table
        tables = [table for played in tournament.rounds[-1:] for table in played.tables]
        if args.match is not None:
            tables = [_table(tournament, args.match)]
        if not (live := [table.match_id for table in tables if table.live]):
            raise Refusal("not_due", "No match is being played there.")
        action: Any = (Pause if args.clocks == "pause" else Resume)(args.reason)
        if args.clocks == "add":
            who = player_called(tournament, args.who)
            action = AddTime(who, args.seconds, args.reason)
        game = tournament.settings.game
        replies = await asyncio.gather(
            *(client.send(game, match_id, action, include=["text"]) for match_id in live)
        )
        for reply in replies:
            if args.json:
                say_json(reply)
            else:
                said = reply.text.sentences if reply.text else []
                words = reply.error.message if reply.error else " ".join(said)
                say_lines([f"{reply.match_id}: {words}"])
        return 0 if any(reply.ok for reply in replies) else 1

    return with_client(args, work)
