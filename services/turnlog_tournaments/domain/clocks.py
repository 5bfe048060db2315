"""Rulings on clocks. The tournament records them, and the conductor passes them on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnlog import protocol
from turnlog.protocol import Action, Event, Refusal
from turnlog.tournament_messages import AddTime, Pause, Resume, Ruling, RulingMade
from turnlog_tournaments.domain import rulings
from turnlog_tournaments.domain.state import TournamentState


def pause_or_resume(state: TournamentState, action: Pause | Resume) -> Iterator[Event]:
    match_ids = _live(state, action.match)
    if not (state.settings.clock or state.settings.check_in):
        raise Refusal("no_clock", "These matches have no clock.")
    if isinstance(action, Pause):
        yield RulingMade(Ruling("pause", match_ids, "the clocks are stopped", action.reason))
    else:
        yield RulingMade(Ruling("resume", match_ids, "the clocks run again", action.reason))


def add_time(state: TournamentState, action: AddTime) -> Iterator[Event]:
    (match_id,), who = _live(state, action.match), action.who
    protocol.check_name("who", who)
    table = state.tables[match_id][1]
    if who not in table.players or who in table.forfeited:
        raise Refusal("not_a_player", f"{who} is not playing in {match_id}.")
    if not state.settings.clock:
        raise Refusal("no_clock", "These matches have no clock.")
    detail = f"{state.named([who])} gets {action.seconds} s more"
    yield RulingMade(Ruling("add_time", [match_id], detail, action.reason, who, action.seconds))


def _live(state: TournamentState, match_id: str | None) -> list[str]:
    if match_id is None:
        live = [id for id, (*_, attempt) in state.unreported.items() if not attempt.called_off]
    else:
        live = [match_id] if rulings.find(state, match_id, latest=True)[1].live else []
    if not live:
        raise Refusal("not_due", "No match is being played there.")
    return live


def commands(ruled: Sequence[Ruling]) -> dict[str, dict[str, Action]]:
    """For each match, what it must be sent, under ids that make sending again safe. Of its
    pauses and resumptions only the latest counts."""
    due: dict[str, dict[str, Action]] = defaultdict(dict)
    latest: dict[str, str] = {}
    for number, ruling in enumerate(ruled, 1):
        id = f"ruling-{number}"
        if ruling.who and ruling.seconds:
            due[ruling.match_ids[0]][id] = protocol.AddTime(
                ruling.who, ruling.seconds, ruling.reason
            )
        elif kind := {"pause": protocol.Pause, "resume": protocol.Resume}.get(ruling.kind):
            for match_id in ruling.match_ids:
                due[match_id].pop(latest.get(match_id, ""), None)
                due[match_id][id], latest[match_id] = kind(ruling.reason), id
    return due
