"""Plays one game at a time, in a process of the pool that keeps a bot's process for each seat."""

from collections.abc import Sequence
from functools import cache

from turnlog.arena.contest import Contest, Fixture, Outcome, distinct
from turnlog.arena.process import BotProcess, Fault
from turnlog.offline import LocalReferee
from turnlog.protocol import Abort, Action, AnyView, Create, Event, Forfeit, Unreadable
from turnlog.rules import Dice, asks_for

MOST_MOVES = 10_000
"""Two bots can keep a round of Lost Cities going for ever."""


class _Endless(Exception):
    pass


class _Seats:
    """Processes last for one round, in which no deal comes twice. So none can remember a deal."""

    def __init__(self) -> None:
        self._round = 0
        self._processes: dict[int, BotProcess] = {}

    def filled(self, contest: Contest, fixture: Fixture) -> dict[int, BotProcess]:
        if fixture.round != self._round:
            self._round = fixture.round
            for seat in list(self._processes):
                self.vacate(seat)
        for seat, bot in enumerate(fixture.seating):
            if seat not in self._processes:
                self._processes[seat] = BotProcess(contest.game, contest.bots[bot])
            self._processes[seat].new_game()
        return self._processes

    def vacate(self, seat: int) -> None:
        self._processes.pop(seat).close()


_seats = cache(_Seats)


def check_loads(game: str, bot: str) -> None:
    process = BotProcess(game, bot)
    try:
        process.loaded()
    except Fault as fault:
        cause = str(fault) if str(fault).endswith(".") else f"It {fault}."
        raise Unreadable(f"Cannot load the bot {bot[:200]}. {cause}") from None
    finally:
        process.close()


def play(contest: Contest, fixture: Fixture) -> Outcome:
    processes, names = _seats().filled(contest, fixture), contest.names
    players = distinct([names[bot] for bot in fixture.seating])
    thinking: list[list[float]] = [[] for _ in players]

    @asks_for("history")
    def relay(view: AnyView, legal: Sequence[Action], dice: Dice, history: list[Event]) -> Action:
        if view.version > MOST_MOVES:
            raise _Endless
        assert view.seat is not None
        move, cpu = processes[view.seat].choose(view, legal, dice, history, contest.move_seconds)
        thinking[view.seat].append(cpu)
        return move

    referee, match_id = LocalReferee(contest.game, seed=contest.seed), f"deal-{fixture.deal}"
    referee.send(match_id, Create(players, options=contest.options)).unwrap()
    faults: dict[int, str] = {}
    while (view := referee.view(match_id)).to_move is not None:
        try:
            referee.play_out(match_id, dict.fromkeys(players, relay))
        except Fault as fault:
            seat = players.index(referee.view(match_id).to_move or "")
            faults[seat] = str(fault)
            _seats().vacate(seat)
            referee.send(match_id, Forfeit(players[seat])).unwrap()
        except _Endless:
            referee.send(match_id, Abort(f"No end after {MOST_MOVES} moves.")).unwrap()
    return Outcome(
        fixture=fixture,
        scores=view.scores,
        ranks=view.ranks or [len(players) if seat in faults else 1 for seat in range(len(players))],
        finished=view.status == "finished",
        faults=faults,
        thinking=thinking,
        log=referee.export(match_id).dump() if contest.keeps_logs else None,
    )
