"""Points, tie-breaks and ranks, from the results alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from turnlog.tournament_messages import Entrant, Result, Round, Settings, Standing, TieBreak
from turnlog_tournaments.domain import groups, knockout
from turnlog_tournaments.domain.versions import NEWEST, RULES, Rules


class Meeting(NamedTuple):
    opponent: str
    halves: int
    """2 for finishing ahead of them, 1 for level, 0 for behind."""


@dataclass(slots=True)
class Tally:
    points: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    missed: int = 0
    score: int = 0
    margin: int = 0
    games_won: int = 0
    games_lost: int = 0
    meetings: list[Meeting] = field(default_factory=list)


def standings(
    settings: Settings,
    entrants: Iterable[Entrant],
    rounds: Sequence[Round],
    seeds: Sequence[str],
    rules: Rules = RULES[NEWEST],
) -> list[Standing]:
    """The best first, and equals in the order of their seeds."""
    entered = sorted(entrants, key=lambda entrant: entrant.seed or 0)
    bracket = [played for played in rounds if played.stage == "knockout"]
    pure = settings.format in knockout.FORMATS
    tallies = _tallies(
        settings, entered, rounds if pure else rounds[: len(rounds) - len(bracket)], rules
    )
    merits = {player: [tally.points] for player, tally in tallies.items()}
    for tie_break in settings.tie_breaks or ():
        values = {player: _value(tie_break, player, tallies, merits) for player in tallies}
        for player, value in values.items():
            merits[player].append(value)
    reached, unwon = knockout.progress(settings, seeds, bracket)
    in_group = _group_ranks(entered, merits)
    keys: dict[str, tuple[Any, ...]] = {}
    for player, merit in merits.items():
        rank, size = in_group.get(player, (0, 0))
        order = groups.merit(settings, rank, merit, size) if size else merit[pure:]
        keys[player] = *reached.get(player, (0, 0)), *order
    rows: list[Standing] = []
    for entrant in sorted(entered, key=lambda each: keys[each.player], reverse=True):
        player, tally = entrant.player, tallies[entrant.player]
        level = rows and keys[rows[-1].player] == keys[player]
        rank = rows[-1].rank if level else max(len(rows) + 1, 1 + unwon)
        counts = tally.wins, tally.draws, tally.losses, tally.byes, entrant.withdrawn
        rows.append(Standing(rank, player, entrant.name, tally.points, merits[player][1:], *counts))
        if entrant.group:
            rows[-1].group, rows[-1].group_rank = entrant.group, in_group[player][0]
    return rows


def _tallies(
    settings: Settings, entrants: Sequence[Entrant], rounds: Sequence[Round], rules: Rules
) -> dict[str, Tally]:
    tallies = {entrant.player: Tally() for entrant in entrants}
    seated: dict[str, list[int]] = defaultdict(list)
    for played in rounds:
        for table in played.tables:
            for seat, player in enumerate(table.players):
                seated[player].append(played.number)
                if table.result:
                    _count(settings, tallies[player], table.players, seat, table.result, rules)
    if settings.format == "swiss":
        for entrant in entrants:
            tally, present = tallies[entrant.player], seated[entrant.player]
            until = max(present, default=0) if entrant.withdrawn else len(rounds)
            tally.missed = until - len(present)
            tally.points += tally.missed * settings.points.missed * (settings.table_size - 1)
    return tallies


def _count(
    settings: Settings,
    tally: Tally,
    players: Sequence[str],
    seat: int,
    result: Result,
    rules: Rules,
) -> None:
    award, opponents = settings.points, settings.table_size - 1
    if result.source == "bye":
        tally.byes += 1
        # In a round robin everyone rests as often, and in a knockout points decide nothing.
        if settings.format == "swiss":
            tally.points += award.bye * opponents
            tally.games_won += sum(result.games or [1])
        return
    others = [other for other in range(len(players)) if other != seat]
    if result.games:
        tally.games_won += result.games[seat]
        tally.games_lost += sum(result.games) - result.games[seat]
    if players[seat] in result.forfeited:
        tally.games_lost += not result.games
        tally.losses += 1
        tally.points += award.forfeit_loss * opponents
        tally.meetings += [Meeting(players[other], 0) for other in others]
        return
    rank, worst = result.ranks[seat], 2
    tally.points += award.draw * (opponents - len(others))  # for the empty chairs
    for other in others:
        halves = (rank < result.ranks[other]) + (rank <= result.ranks[other])
        gone = players[other] in result.forfeited
        tally.points += award.forfeit_win if gone else (award.loss, award.draw, award.win)[halves]
        tally.meetings.append(Meeting(players[other], halves))
        worst = min(worst, halves)
    tally.wins += worst == 2
    tally.draws += worst == 1
    tally.losses += worst == 0
    if not result.games:
        tally.games_won += worst == 2
        tally.games_lost += worst == 0
    if result.scores:
        scores = rules.margin_scores(result)
        rivals = [scores[other] for other in others if players[other] not in result.forfeited]
        tally.score += result.scores[seat]
        tally.margin += scores[seat] - max(rivals, default=0)


def _value(
    tie_break: TieBreak, player: str, tallies: dict[str, Tally], so_far: dict[str, list[int]]
) -> int:
    tally = tallies[player]
    match tie_break:
        case "buchholz" | "buchholz_cut":
            faced = [tallies[meeting.opponent].points for meeting in tally.meetings]
            weakest = 0 if tally.byes or tally.missed else min(faced, default=0)
            return sum(faced) - (weakest if tie_break == "buchholz_cut" else 0)
        case "sonneborn_berger":
            return sum(tallies[opponent].points * halves for opponent, halves in tally.meetings)
        case "head_to_head":
            level = so_far[player]
            return sum(halves for opponent, halves in tally.meetings if so_far[opponent] == level)
        case "wins":
            return tally.wins
        case "score_difference":
            return tally.margin
        case "games_won":
            return tally.games_won
        case "game_difference":
            return tally.games_won - tally.games_lost
        case "score":
            return tally.score


def _group_ranks(
    entrants: Sequence[Entrant], merits: dict[str, list[int]]
) -> dict[str, tuple[int, int]]:
    """Each player's rank in their group, and its size."""
    members = defaultdict(list)
    for entrant in entrants:
        if entrant.group:
            members[entrant.group].append(entrant.player)
    return {
        player: (1 + sum(merits[other] > merits[player] for other in group), len(group))
        for group in members.values()
        for player in group
    }
