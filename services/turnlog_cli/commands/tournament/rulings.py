"""`turnlog tournament`: the arbiter's rulings, and the clocks."""

import asyncio
from argparse import Namespace
from typing import Any

from turnlog import Client
from turnlog import tournament_messages as messages
from turnlog.protocol import AddTime, Pause, Refusal, Resume
from turnlog.tournament_messages import Table, Tournament
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say_json, say_lines
from turnlog_cli.commands.tournament.organiser import act, look, player_called
from turnlog_cli.parsers.tournament import TABLE_FORMS


def _table(tournament: Tournament, text: str) -> Table:
    text = text.removeprefix(f"{tournament.settings.game}/")
    for played in tournament.rounds:
        for table in played.tables:
            if text in (table.match_id, f"{played.number}.{table.number}"):
                return table
            if any(attempt.match_id == text for attempt in table.matches):
                raise Refusal("replaced", f"{table.match_id} has taken the place of {text}.")
    raise Refusal("not_a_match", f"This tournament has no table {text[:80]}. Give {TABLE_FORMS}.")


def result(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.SetResult:
        table, ranks = _table(tournament, args.match), args.ranks
        if args.winner is not None:
            winner = player_called(tournament, args.winner)
            if winner not in table.players:
                raise Refusal("not_a_player", f"{args.winner} is not at that table.")
            ranks = [1 if player == winner else 2 for player in table.players]
        return messages.SetResult(table.match_id, args.reason, args.scores, ranks)

    act(args, action)


def forfeit(args: Namespace) -> None:
    act(
        args,
        lambda tournament: messages.Forfeit(
            _table(tournament, args.match).match_id,
            player_called(tournament, args.who),
            args.reason,
        ),
    )


def replay(args: Namespace) -> None:
    act(args, lambda event: messages.Rematch(_table(event, args.match).match_id, args.reason))


def reseat(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.Reseat:
        tables = [[player_called(tournament, who) for who in table] for table in args.table]
        return messages.Reseat(tables, args.reason)

    act(args, action)


def set_clocks(args: Namespace) -> int:
    """These go to the matches themselves, whose logs keep them for the audit."""

    async def work(client: Client) -> int:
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
