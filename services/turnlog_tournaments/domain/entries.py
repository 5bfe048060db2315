"""Creating a tournament, coming and going, and the start."""

from collections.abc import Iterator, Sequence

import msgspec

from turnlog.match import load_game
from turnlog.protocol import (
    FORMAT_VERSION,
    MAX_LABELS,
    BadSignature,
    Event,
    Malformed,
    MatchCreated,
    Refusal,
    check_labels,
    check_name,
    check_text,
)
from turnlog.tournament_messages import (
    MAX_ID,
    TOURNAMENTS,
    Create,
    Entered,
    Entry,
    GroupsDrawn,
    LotsDrawn,
    RoundCalled,
    Ruling,
    RulingMade,
    Settings,
    SignUp,
    Start,
    TournamentCreated,
    Withdraw,
    Withdrew,
)
from turnlog_tournaments.domain import groups, keys, league, round_robin
from turnlog_tournaments.domain.orders import OWN_LABELS
from turnlog_tournaments.domain.settings import CYCLES, check_settings, filled_in, most_entrants
from turnlog_tournaments.domain.state import GAME_RULES, TournamentState, name_key
from turnlog_tournaments.domain.versions import NEWEST, RULES

_LONGEST_LEAGUE_MS = 366 * 24 * 3600 * 1000


def create(state: TournamentState, action: Create) -> Iterator[Event]:
    assert state.secret is not None
    if len(state.id) > MAX_ID:
        raise Malformed(f"A tournament's id has at most {MAX_ID} characters.")
    settings = filled_in(action.settings)
    version, options = _versions(state.recorded, action)
    check_settings(settings, options.get(GAME_RULES, 1))
    check_labels(action.labels)
    if len(action.labels) > (limit := MAX_LABELS - len(OWN_LABELS)):
        raise Malformed(f"There are {len(action.labels)} labels; a tournament's limit is {limit}.")
    if taken := [name for name in OWN_LABELS if name in action.labels]:
        raise Malformed(f"The label `{taken[0]}` is one that the tournament gives its matches.")
    entered = _admit(state, settings, action.entrants)
    keys.require(settings, entered)
    commitment = state.secret.commitment(TOURNAMENTS, state.id)
    yield MatchCreated(FORMAT_VERSION, version, options, commitment, action.labels, [], 0)
    yield TournamentCreated(settings)
    yield from entered


def _versions(recorded: MatchCreated | None, action: Create) -> tuple[int, dict[str, int]]:
    """That of the tournament rules, and the game's as `match_created` holds it."""
    version = action.rules_version or (recorded.rules_version if recorded else NEWEST)
    if version not in RULES:
        raise Malformed(f"This installation has no version {version} of the tournament rules.")
    if version == 1:
        return version, {}
    newest = max(load_game(action.settings.game).rules)
    return version, {GAME_RULES: recorded.options.get(GAME_RULES, 1) if recorded else newest}


def _admit(
    state: TournamentState, settings: Settings, entries: Sequence[Entry], entropy: str | None = None
) -> list[Entered]:
    closed = state.status != "lobby" and (
        settings.format != "swiss" or len(state.rounds) >= (state.planned_rounds or 0)
    )
    names: set[str] = set()
    admitted: dict[str, Entered] = {}
    for entry in entries:
        name, player = entry.name, entry.name if entry.player is None else entry.player
        check_name("name", name.strip())
        check_name("name", name)
        check_name("player", player)
        known = state.entrants.get(player)
        if player in admitted or (known and not known.withdrawn):
            raise Refusal("already_entered", f"{player} has entered already.")
        if not known and closed:
            raise Refusal("entries_closed", "Entries are closed: no Swiss round is left to pair.")
        called = name_key(name)
        if not known and (called in state.name_keys or called in names):
            raise Refusal("name_taken", f"Another entrant is called {name}.")
        names.add(called)
        key = keys.on_entry(state, settings, player, entry.key)
        admitted[player] = Entered(player, known.name if known else name, entropy, key)
    if settings.signed:
        keys.check_unshared(state, list(admitted.values()))
    limit = most_entrants(settings)
    if len(state.entrants) + sum(player not in state.entrants for player in admitted) > limit:
        raise Refusal("tournament_full", f"This format takes at most {limit} entrants.")
    return list(admitted.values())


def enter(state: TournamentState, entries: Sequence[Entry]) -> list[Entered]:
    if not entries:
        raise Malformed("`entrants` is empty.")
    entered = _admit(state, state.settings, entries)
    keys.require(state.settings, entered)
    return entered


def sign_up(
    state: TournamentState, player: str | None, action: SignUp, signer: str | None
) -> list[Entered]:
    if player is None:
        raise Refusal("not_a_player", "`sign_up` needs a `player`. The operator sends `enter`.")
    if not state.settings.open:
        raise Refusal("forbidden", "Only the organiser enters players in this tournament.")
    if player in state.entrants and state.entrants[player].withdrawn:
        raise Refusal("forbidden", "Only the organiser can bring back someone who withdrew.")
    check_text("entropy", action.entropy or "", 256)
    key = signer if signer and state.settings.signed else msgspec.UNSET
    entry = Entry(player if action.name is None else action.name, player, key)
    entered = _admit(state, state.settings, [entry], action.entropy)
    if state.settings.signed and signer is None:
        raise BadSignature(
            "This tournament is signed, so `sign_up` must be. The key that signs it becomes yours."
        )
    return entered


def withdraw(state: TournamentState, player: str | None, action: Withdraw) -> Iterator[Event]:
    who = action.who or player
    if who is None:
        raise Malformed("`withdraw` needs `who`, or a `player`.")
    if player not in (None, who):
        raise Refusal("forbidden", "Only the operator may withdraw someone else.")
    check_name("who", who)
    if who not in state.entrants or state.entrants[who].withdrawn:
        raise Refusal("not_a_player", f"{who} is not in this tournament.")
    # Where keys count, even before the start: a namesake with another key could follow.
    if player is None and (state.status != "lobby" or state.settings.signed):
        detail = f"{state.entrants[who].name} is withdrawn"
        yield RulingMade(Ruling("withdraw", [], detail, action.reason or "no reason given"))
    yield Withdrew(who)
    if state.in_league:
        yield from league.forfeit_the_rest(state, who)


def start(state: TournamentState, action: Start, at: int) -> Iterator[Event]:
    assert state.secret is not None
    if state.status != "lobby":
        raise Refusal("already_started", "The tournament has started already.")
    settings, order = state.settings, list(state.players)
    if len(order) < 2:
        raise Refusal("too_few", f"A tournament needs two entrants; this one has {len(order)}.")
    if settings.groups and len(order) < (least := 2 * settings.groups):
        raise Refusal(
            "too_few", f"{settings.groups} groups need {least} entrants; there are {len(order)}."
        )
    if settings.ends and not at < settings.ends <= at + _LONGEST_LEAGUE_MS:
        raise Refusal("not_due", "A league starts before its `ends`, and at most 366 days before.")
    public = [] if action.entropy is msgspec.UNSET else [_checked(action.entropy, settings)]
    if settings.seeding == "lot":
        order = state.secret.chance(state.entropy + public).shuffle("lots", order)
    if settings.format == "swiss":
        rounds = settings.rounds or (len(order) - 1).bit_length()
    else:
        largest = -(-len(order) // (settings.groups or 1))
        rounds = CYCLES.get(settings.format, 0) * round_robin.rounds_for(largest)
    yield LotsDrawn(order, rounds, action.entropy)
    if settings.groups:
        yield GroupsDrawn(groups.drawn(order, settings.groups))
    yield RoundCalled(1)


def _checked(entropy: str, settings: Settings) -> str:
    check_text("entropy", entropy, 256)
    if not entropy.strip():
        raise Malformed("`entropy` is empty.")
    if settings.seeding != "lot":
        raise Malformed("`entropy` goes into the lots, and this tournament is seeded by entry.")
    return entropy
