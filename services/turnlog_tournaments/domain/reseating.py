"""The ruling that changes who sits where."""

from collections.abc import Iterator

from turnlog.protocol import Event, Malformed, Refusal, check_name
from turnlog.tournament_messages import CutMade, Reseat, Round, Ruling, RulingMade, Table
from turnlog_tournaments.domain import rulings, tables
from turnlog_tournaments.domain.knockout import Seating
from turnlog_tournaments.domain.state import TournamentState


def reseat(state: TournamentState, action: Reseat) -> Iterator[Event]:
    if not state.rounds:
        raise Refusal("not_due", "No round has been paired yet.")
    played, size = state.rounds[-1], state.settings.table_size
    moved = [player for players in action.tables for player in players]
    if not moved or not all(1 <= len(players) <= size for players in action.tables):
        raise Malformed(f"Give tables of 1 to {size} players.")
    if len(movers := set(moved)) < len(moved):
        raise Malformed("A player can sit at only one table.")
    for player in moved:
        check_name("tables", player)
        if player not in state.entrants:
            raise Refusal("not_a_player", f"{player} is not in this tournament.")
    if state.in_league:
        pair = set(action.tables[0])
        meeting = (each for each in state.rounds for t in each.tables if set(t.players) == pair)
        rulings.require_open(state, played := next(meeting, played))
    old = [table for table in played.tables if not movers.isdisjoint(table.players)]
    before = dict.fromkeys(player for table in old for player in table.players)
    called_up, left_out = (
        [p for p in moved if p not in before],
        [p for p in before if p not in movers],
    )
    if played.stage == "knockout":
        _check_knockout(state, old, action.tables, called_up)
    else:
        _check_round(state, played, old, action.tables, left_out)
    tables.check_attempts(old)
    groups = action.tables + [[] for _ in old[len(action.tables) :]]
    seatings = {
        t.number: Seating.at(played, t, group) for t, group in zip(old, groups, strict=False)
    }
    seatings |= dict(enumerate(map(Seating, groups[len(old) :]), len(played.tables) + 1))
    detail = "the pairing is changed to " + "; ".join(state.named(t) for t in action.tables)
    yield RulingMade(Ruling("reseat", [table.match_id for table in old], detail, action.reason))
    if called_up and played.stage == "knockout":
        yield CutMade(_seeds_with(state, called_up, left_out))
    yield from tables.seat(state, played, seatings)


def _check_round(
    state: TournamentState,
    played: Round,
    old: list[Table],
    new: list[list[str]],
    left_out: list[str],
) -> None:
    swiss = played.stage == "swiss"
    left_out = [p for p in left_out if not (swiss and state.entrants[p].withdrawn)]
    if left_out:
        raise Refusal("bad_pairing", f"That leaves {state.named(left_out, ', ')} with no seat.")
    if played.stage == "round_robin" and set(map(frozenset, new)) != {
        frozenset(table.players) for table in old
    }:
        raise Refusal("bad_pairing", "In a round robin only who starts can be changed.")


def _check_knockout(
    state: TournamentState, old: list[Table], new: list[list[str]], called_up: list[str]
) -> None:
    if len(new) != len(old) or sum(map(len, new)) != sum(len(table.players) for table in old):
        raise Refusal(
            "bad_pairing",
            "A knockout round keeps its numbers of players and tables. To call someone up, "
            "name a table with them in place of one who is there.",
        )
    for player in called_up:
        if state.entrants[player].withdrawn:
            raise Refusal("not_a_player", f"{state.named([player])} has withdrawn.")
    if old[0].side and len(state.rounds) > 1:
        sides = {player: table.side for table in old for player in table.players}
        for table, players in zip(old, new, strict=True):
            if any(sides.get(player) != table.side for player in players):
                raise Refusal("bad_pairing", "In a double elimination each keeps to their bracket.")


def _seeds_with(state: TournamentState, called_up: list[str], left_out: list[str]) -> list[str]:
    """In the first round a substitute takes over the seed. Later, they are seeded last."""
    seeds = state.bracket_seeds
    if len(state.bracket) > 1:
        return seeds + [player for player in called_up if player not in seeds]
    substitute = dict(zip(left_out, called_up, strict=True))
    return [substitute.get(player, player) for player in seeds]
