"""`turnlog tournament`: the arbiter's rulings, and the clocks."""

import asyncio
from argparse import Namespace
from contextlib import suppress

from msgspec import UNSET

from turnlog import Action, Client
from turnlog import tournament_messages as messages
from turnlog.protocol import Refusal
from turnlog.tournament_messages import TOURNAMENTS, Table, Tournament
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say_json, say_lines, warn
from turnlog_cli.commands.tournament.organiser import act, look, player_called, send
from turnlog_cli.parsers.tournament import TABLE_FORMS
from turnlog_tournaments.domain import clocks
from turnlog_tournaments.domain.keys import usable


def _table(tournament: Tournament, text: str) -> tuple[Table, str]:
    """With the match that is meant: its latest, unless another's id was given."""
    text = text.removeprefix(f"{tournament.settings.game}/")
    for played in tournament.rounds:
        for table in played.tables:
            if text in (table.match_id, f"{played.number}.{table.number}"):
                return table, table.match_id
            if any(attempt.match_id == text for attempt in table.matches):
                return table, text
    raise Refusal("not_a_match", f"This tournament has no table {text[:80]}. Give {TABLE_FORMS}.")


def result(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.SetResult:
        (table, match_id), ranks = _table(tournament, args.match), args.ranks
        if args.winner is not None:
            winner = player_called(tournament, args.winner)
            if winner not in table.players:
                raise Refusal("not_a_player", f"{args.winner} is not at that table.")
            ranks = [1 if player == winner else 2 for player in table.players]
        return messages.SetResult(match_id, args.reason, args.scores, ranks, args.game or UNSET)

    act(args, action)


def forfeit(args: Namespace) -> None:
    act(
        args,
        lambda tournament: messages.Forfeit(
            _table(tournament, args.match)[1],
            player_called(tournament, args.who),
            args.reason,
        ),
    )


def replay(args: Namespace) -> None:
    act(args, lambda event: messages.Rematch(_table(event, args.match)[1], args.reason))


def reseat(args: Namespace) -> None:
    def action(tournament: Tournament) -> messages.Reseat:
        tables = [[player_called(tournament, who) for who in table] for table in args.table]
        return messages.Reseat(tables, args.reason)

    act(args, action)


def recut(args: Namespace) -> None:
    act(args, lambda _: messages.Recut(args.reason))


def rekey(args: Namespace) -> None:
    key = usable(args.key)

    async def work(client: Client) -> None:
        tournament, who = (await look(client, args.id)).table, args.who
        with suppress(Refusal):  # One who left before the start is off the list, but has a key.
            who = player_called(tournament, who)
        keep = [] if args.replay else await _started(client, tournament, who)
        await send(client, args, messages.Rekey(who, key, args.reason, keep))
        for match_id in keep:
            warn(
                f"{match_id} has started, and goes on under the old key. If that is lost, `replay` "
                "deals it again under the new one, and `result` or `forfeit` decides it."
            )

    with_client(args, work)


async def _started(client: Client, tournament: Tournament, player: str) -> list[str]:
    """A player's open matches that are past their check-in."""
    started = []
    for played in tournament.open_rounds:
        for table in played.tables:
            if table.live and player in table.players and player not in table.forfeited:
                with suppress(Refusal):  # It may not have been created yet.
                    match = await client.public_view(tournament.settings.game, table.match_id)
                    started += [table.match_id] * (match.status != "lobby")
    return started


async def _clock_ruling(client: Client, args: Namespace) -> Action:
    tournament: Tournament = (await look(client, args.id)).table
    match_id = None if args.match is None else _table(tournament, args.match)[1]
    if args.clocks != "add" or match_id is None:
        return (messages.Pause if args.clocks == "pause" else messages.Resume)(
            args.reason, match_id
        )
    who = player_called(tournament, args.who)
    if _table(tournament, match_id)[0].live:
        match = await client.public_view(tournament.settings.game, match_id)
        if match.status == "lobby":
            raise Refusal("not_started", "That match has not started. `pause` stops its check-in.")
    return messages.AddTime(match_id, who, args.seconds, args.reason)


def set_clocks(args: Namespace) -> int:
    """The conductor would pass the ruling on. Doing that here, under its id, shows each answer."""

    async def work(client: Client) -> int:
        action = await _clock_ruling(client, args)
        reply = (await client.send(TOURNAMENTS, args.id, action, include=["view"])).unwrap()
        assert reply.view is not None
        tournament = messages.tournament_in(reply.view)
        due, game = clocks.commands(tournament.rulings), tournament.settings.game
        latest = {each: due[each].popitem() for each in tournament.rulings[-1].match_ids}
        replies = await asyncio.gather(
            *(
                client.send(game, match_id, command, id=id, include=["text"])
                for match_id, (id, command) in latest.items()
            )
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
