"""Whose key is whose, in a signed tournament. Only a ruling replaces one."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET, UnsetType

from turnlog.log import check_key, public_key
from turnlog.match import counted
from turnlog.protocol import Event, Malformed, Refusal, Unreadable, check_name
from turnlog.rules import is_bot
from turnlog.tournament_messages import (
    Entered,
    KeyReplaced,
    Rekey,
    Round,
    Ruling,
    RulingMade,
    Settings,
    Table,
)
from turnlog_tournaments.domain import tables
from turnlog_tournaments.domain.state import TournamentState


def usable(text: str) -> str:
    """A public key as people paste it. Raises `Unreadable` if nobody could sign with it."""
    key = public_key(text)
    try:
        check_key("key", key)
    except Malformed:
        raise Unreadable(
            "No Ed25519 public key has these digits: it is mistyped, or it is a secret key."
        ) from None
    return key


def on_entry(
    state: TournamentState, settings: Settings, player: str, given: str | UnsetType
) -> str | UnsetType:
    """The key that a player enters with. Whoever has had one here comes back with that."""
    held = state.keys.get(player, UNSET)
    if given is UNSET:
        return held
    key = _checked(settings, player, given)
    if held and held != key:
        raise Refusal("forbidden", f"{player} has another key here. Only a ruling replaces it.")
    return key


def require(settings: Settings, entered: Sequence[Entered]) -> None:
    for each in entered:
        if settings.signed and not (each.key or is_bot(each.player)):
            raise Malformed(f"This tournament is signed, and {each.player} has no `key`.")


def _checked(settings: Settings, player: str, key: str) -> str:
    if not settings.signed:
        raise Malformed(f"{player} is given a `key`, but this tournament is not `signed`.")
    if is_bot(player):
        raise Malformed(f"{player} is a built-in bot. It signs nothing, so it takes no `key`.")
    try:
        return usable(key)
    except Unreadable as error:
        raise Malformed(f"The `key` of {player} is not valid. {error}") from None


def check_unshared(state: TournamentState, claims: Sequence[Entered | KeyReplaced]) -> None:
    holders = {each.key: each.player for each in state.entrants.values()}
    for claim in claims:
        if claim.key and holders.setdefault(claim.key, claim.player) != claim.player:
            raise Refusal(
                "key_taken", f"{claim.player} cannot have the key that {holders[claim.key]} has."
            )


def rekey(state: TournamentState, action: Rekey) -> Iterator[Event]:
    who = action.who
    check_name("who", who)
    replaced = KeyReplaced(who, _checked(state.settings, who, action.key))
    if who not in state.keys:
        raise Refusal("not_a_player", f"{who} has never been in this tournament.")
    if replaced.key == state.keys[who]:
        raise Refusal("key_taken", f"{who} has that key already.")
    check_unshared(state, [replaced])
    playing = _open_tables(state, who)
    if stray := next((id for id in action.keep if id not in playing), None):
        raise Refusal("not_a_match", f"{stray[:80]} is not an open match of {who}.")
    again = {id: place for id, place in playing.items() if id not in action.keep}
    tables.check_attempts(table for _, table in again.values())
    name = state.named([who]) if who in state.entrants else who
    detail = f"{name} has the new key {replaced.key}"
    if kept := len(playing) - len(again):
        detail += f", and plays on with the old one in {counted(kept, 'match', 'matches')}"
    yield RulingMade(Ruling("rekey", list(again), detail, action.reason, who))
    yield replaced
    # A match's keys are fixed when it is created, so only a new match can take the new one.
    for played, table in again.values():
        yield from tables.call_off(table)
        yield from tables.play_on(state, played, table)


def _open_tables(state: TournamentState, player: str) -> dict[str, tuple[Round, Table]]:
    """By the id of the match that the player should be in."""
    if state.in_league and state.time_called:
        return {}
    return {
        id: (played, table)
        for id, (played, table, attempt) in state.unreported.items()
        if player in attempt.players and not (attempt.called_off or player in table.forfeited)
    }
