"""A tournament's events in words."""

from collections.abc import Iterable, Mapping, Sequence

from turnlog import Event, listed, load_game
from turnlog import tournament_messages as messages
from turnlog.protocol import MatchEnded
from turnlog.tournament_messages import Result, Ruling

_HOW = {"ruling": ", by ruling", "unfinished": ", unfinished at the end"}
_MOST_NAMED = 8


def sentences(events: Iterable[Event], names: Mapping[str, str]) -> list[str]:
    return [sentence for event in events if (sentence := _sentence(event, names))]


def _sentence(event: Event, names: Mapping[str, str]) -> str:
    def named(players: Iterable[str]) -> list[str]:
        return [names.get(player, player) for player in players]

    match event:
        case messages.TournamentCreated(settings):
            return f"A tournament of {load_game(settings.game).title} is open for entries."
        case messages.Entered(_, name):
            return f"{name} enters."
        case messages.Withdrew(player):
            return f"{names.get(player, player)} withdraws."
        case messages.LotsDrawn(order, _, entropy):
            lots = f' The lots are drawn with "{entropy}".' if entropy else ""
            return f"The tournament starts with {len(order)} entrants.{lots}"
        case messages.GroupsDrawn(groups):
            return " ".join(
                f"Group {name}: {listed(named(each))}." for name, each in groups.items()
            )
        case messages.RoundCalled(number):
            return f"Round {number} is called."
        case messages.CutMade(seeds):
            return f"In the knockout: {listed(named(seeds))}."
        case messages.CutQuestioned():
            return (
                "That changes who qualifies. Unless a knockout move was played, a new cut follows."
            )
        case messages.CutKept():
            return (
                "The cut stands, though who qualifies has changed. `recut` or `reseat` changes it."
            )
        case messages.TimeCalled():
            return "The league has reached its end."
        case messages.GameDecided(_, table, game, players, result):
            return f"Table {table}, game {game}: {result_in_words(players, result, names)}."
        case messages.RoundPaired(_, _, title):
            return f"{title}: the pairings are out."
        case messages.TableSeated(_, table, match_id, players) if len(players) > 1:
            return f"Table {table}: {' v '.join(named(players))} ({match_id})."
        case messages.MatchCalledOff(match_id):
            return f"{match_id} is called off."
        case messages.MatchReported(outcome) if not outcome.ranks and not outcome.absent:
            return f"{outcome.match_id} was aborted."
        case messages.TableDecided(_, table, players, result) if players:
            return f"Table {table}: {result_in_words(players, result, names)}."
        case messages.RoundFinished(number):
            return f"Round {number} is finished."
        case messages.RulingMade(ruling):
            return ruling_in_words(ruling)
        case MatchEnded():
            return ending_in_words(event.reason, named(event.winners))
    return ""


def result_in_words(players: Sequence[str], result: Result, names: Mapping[str, str]) -> str:
    if result.source == "bye":
        return f"{listed(names[player] for player in players) or 'nobody'} has a bye"
    present = [seat for seat, player in enumerate(players) if player not in result.forfeited]
    parts = []
    if first := [names[players[seat]] for seat in present if result.ranks[seat] == 1]:
        scores = f" ({' : '.join(map(str, result.scores))})" if result.scores else ""
        if result.games and not result.forfeited:
            scores = f" (games {' : '.join(map(str, result.games))})"
        parts.append(f"{listed(first)} {'wins' if len(first) == 1 else 'tie'}{scores}")
    if gone := [names[player] for player in result.forfeited]:
        parts.append(f"{listed(gone)} forfeit{'s' * (len(gone) == 1)}")
    return ", ".join(parts) + _HOW.get(result.source, "")


def ruling_in_words(ruling: Ruling) -> str:
    ids = ruling.match_ids
    where = (
        f" on {len(ids)} matches" if len(ids) > _MOST_NAMED else f" on {listed(ids)}" * bool(ids)
    )
    return f"Ruling{where}: {ruling.detail}. Reason: {ruling.reason}"


def ending_in_words(reason: str | None, winners: Sequence[str]) -> str:
    if reason == "aborted":
        return "The tournament is called off."
    if not winners:
        return "The tournament ends with no winner."
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share'} the tournament."
