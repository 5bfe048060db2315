"""Creating a tournament, coming and going, and the start."""

from collections.abc import Iterator, Sequence

import msgspec

from turnlog.match import check_time_control, load_game
from turnlog.protocol import (
    FORMAT_VERSION,
    MAX_LABELS,
    Event,
    Malformed,
    MatchCreated,
    Refusal,
    check_labels,
    check_name,
    check_text,
    convert,
)
from turnlog.tournament_messages import (
    MAX_ENTRANTS,
    MAX_ID,
    TOURNAMENTS,
    Create,
    Entered,
    Entry,
    LotsDrawn,
    RoundCalled,
    Ruling,
    RulingMade,
    Settings,
    SignUp,
    TieBreak,
    TournamentCreated,
    Withdraw,
    Withdrew,
)
from turnlog_tournaments.domain import round_robin
from turnlog_tournaments.domain.orders import OWN_LABELS
from turnlog_tournaments.domain.state import GAME_RULES, TournamentState, name_key
from turnlog_tournaments.domain.versions import NEWEST, RULES

_TIE_BREAKS: dict[str, tuple[TieBreak, ...]] = {
    "swiss": ("buchholz_cut", "buchholz", "score_difference"),
    "round_robin": ("head_to_head", "sonneborn_berger", "score_difference"),
    "double_round_robin": ("head_to_head", "sonneborn_berger", "score_difference"),
    "knockout": (),
}
# Where play can go on for ever, two stubborn bots could fill Redis within their clocks.
_BOUNDS = {"lost_cities": {"turn_limit": 1000}}


def create(state: TournamentState, action: Create) -> Iterator[Event]:
    assert state.secret is not None
    if len(state.id) > MAX_ID:
        raise Malformed(f"A tournament's id has at most {MAX_ID} characters.")
    settings = _filled_in(action.settings)
    version, options = _versions(state.recorded, action)
    _check_settings(settings, options.get(GAME_RULES, 1))
    check_labels(action.labels)
    if len(action.labels) > (limit := MAX_LABELS - len(OWN_LABELS)):
        raise Malformed(f"There are {len(action.labels)} labels; a tournament's limit is {limit}.")
    if taken := [name for name in OWN_LABELS if name in action.labels]:
        raise Malformed(f"The label `{taken[0]}` is one that the tournament gives its matches.")
    entered = _admit(state, settings, action.entrants)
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


def _filled_in(settings: Settings) -> Settings:
    tie_breaks = settings.tie_breaks
    return msgspec.structs.replace(
        settings,
        # Sorted as a replay will find them, so that views come out the same.
        options=dict(sorted((_BOUNDS.get(settings.game, {}) | settings.options).items())),
        tie_breaks=_TIE_BREAKS[settings.format] if tie_breaks is None else tie_breaks,
    )


def _check_settings(settings: Settings, game_rules: int) -> None:
    game, size = load_game(settings.game), settings.table_size
    check_text("settings.title", settings.title, 200)
    if game_rules not in game.rules:
        raise Malformed(f"This installation has no version {game_rules} of the {game.title} rules.")
    # An uneven field makes smaller tables, and so does a no-show.
    if size not in game.seats or 2 not in game.seats:
        raise Malformed(f"{game.title} cannot be played at tables of 2 to {size}.")
    options = convert(settings.options, game.options, "settings.options")
    for seats in range(2, size + 1):
        game.rules[game_rules].set_up(options, seats)
    if settings.clock:
        check_time_control(settings.clock)
    has_knockout = settings.cut or settings.format == "knockout"
    if settings.rounds and settings.format != "swiss":
        raise Malformed("`rounds` is for Swiss: the other formats take as many as they need.")
    if settings.cut and settings.format == "knockout":
        raise Malformed("A `cut` leads to a knockout, so it follows Swiss or a round robin.")
    if size > 2 and settings.format.endswith("round_robin"):
        raise Malformed("A round robin is for tables of two. Use Swiss for larger tables.")
    if settings.third_place and (size > 2 or not has_knockout):
        raise Malformed("`third_place` needs a knockout at tables of two.")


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
        key = name_key(name)
        if not known and (key in state.name_keys or key in names):
            raise Refusal("name_taken", f"Another entrant is called {name}.")
        names.add(key)
        admitted[player] = Entered(player, known.name if known else name, entropy)
    limit = round_robin.MAX_PLAYERS if settings.format.endswith("round_robin") else MAX_ENTRANTS
    if len(state.entrants) + sum(player not in state.entrants for player in admitted) > limit:
        raise Refusal("tournament_full", f"This format takes at most {limit} entrants.")
    return list(admitted.values())


def enter(state: TournamentState, entries: Sequence[Entry]) -> list[Entered]:
    if not entries:
        raise Malformed("`entrants` is empty.")
    return _admit(state, state.settings, entries)


def sign_up(state: TournamentState, player: str | None, action: SignUp) -> list[Entered]:
    if player is None:
        raise Refusal("not_a_player", "`sign_up` needs a `player`. The operator sends `enter`.")
    if not state.settings.open:
        raise Refusal("forbidden", "Only the organiser enters players in this tournament.")
    if player in state.entrants and state.entrants[player].withdrawn:
        raise Refusal("forbidden", "Only the organiser can bring back someone who withdrew.")
    check_text("entropy", action.entropy or "", 256)
    entry = Entry(player if action.name is None else action.name, player)
    return _admit(state, state.settings, [entry], action.entropy)


def withdraw(state: TournamentState, player: str | None, action: Withdraw) -> Iterator[Event]:
    who = action.who or player
    if who is None:
        raise Malformed("`withdraw` needs `who`, or a `player`.")
    if player not in (None, who):
        raise Refusal("forbidden", "Only the operator may withdraw someone else.")
    check_name("who", who)
    if who not in state.entrants or state.entrants[who].withdrawn:
        raise Refusal("not_a_player", f"{who} is not in this tournament.")
    if player is None and state.status != "lobby":
        detail = f"{state.entrants[who].name} is withdrawn"
        yield RulingMade(Ruling("withdraw", [], detail, action.reason or "no reason given"))
    yield Withdrew(who)


def start(state: TournamentState) -> Iterator[Event]:
    assert state.secret is not None
    if state.status != "lobby":
        raise Refusal("already_started", "The tournament has started already.")
    settings, order = state.settings, list(state.players)
    if len(order) < 2:
        raise Refusal("too_few", f"A tournament needs two entrants; this one has {len(order)}.")
    if settings.seeding == "lot":
        order = state.secret.chance(state.entropy).shuffle("lots", order)
    rounds = {
        "swiss": settings.rounds or (len(order) - 1).bit_length(),
        "round_robin": round_robin.rounds_for(len(order)),
        "double_round_robin": 2 * round_robin.rounds_for(len(order)),
        "knockout": 0,
    }
    yield LotsDrawn(order, rounds[settings.format])
    yield RoundCalled(1)
