"""Creating a match, and what happens until it starts."""

from collections.abc import Iterator

import msgspec

from turnlog.log import canonical, check_key
from turnlog.match import play
from turnlog.match.clock import check_time_control
from turnlog.match.state import MatchState
from turnlog.protocol import (
    FORMAT_VERSION,
    Create,
    Event,
    Join,
    Malformed,
    MatchCreated,
    MatchStarted,
    PlayerJoined,
    PlayerLeft,
    PlayerRetired,
    Refusal,
    check_labels,
    check_name,
    check_slug,
    check_text,
    convert,
)
from turnlog.rules import is_bot, seats_in_words

TOURNAMENT_PREFIX = "t."


def tournament_of(match_id: str) -> str | None:
    """From the id of a tournament's match: `t.<tournament>.<round>.<table>.<attempt>`."""
    if not match_id.startswith(TOURNAMENT_PREFIX):
        return None
    return match_id.removeprefix(TOURNAMENT_PREFIX).rsplit(".", 3)[0]


def create(match: MatchState, player: str | None, action: Create) -> Iterator[Event]:
    game, secret = match.game, match.secret
    assert secret is not None
    if player is not None:
        _check_player_may_create(match, player, action)
    seats = _count_seats(match, action)
    keys = _seat_keys(action, seats)
    check_labels(action.labels)
    if action.clock:
        check_time_control(action.clock)
    if action.imported_from is not None:
        check_slug("imported_from", action.imported_from)
    version = action.rules_version or match.rules_version
    if version not in game.rules:
        raise Malformed(f"This installation has no version {version} of the {game.title} rules.")
    rules, options = game.rules[version], convert(action.options, game.options, "options")
    # Tried now, so that bad options or a bad deal are refused here and not at the last join.
    rules.set_up(options, seats)
    if secret.deal is not None:
        if game.deal is None:
            raise Malformed(f"{game.title} takes no `deal`.")
        deal = convert(secret.deal, game.deal, "deal")
        rules.hide(options, seats, secret.chance([]), deal)
    # Mappings are sorted as a replay will find them, so that views come out the same.
    yield MatchCreated(
        format_version=FORMAT_VERSION,
        rules_version=version,
        options=msgspec.json.decode(canonical(options)),
        commitment=secret.commitment(game.name, match.match_id),
        labels=dict(sorted(action.labels.items())),
        players=action.players,
        seats=seats,
        creator=player,
        check_in=action.check_in,
        clock=action.clock,
        fixed_deal=secret.deal is not None,
        imported_from=action.imported_from,
        keys=keys if any(keys) else msgspec.UNSET,
    )
    yield from _start_if_ready(match)


def _check_player_may_create(match: MatchState, player: str, action: Create) -> None:
    if match.match_id.startswith(TOURNAMENT_PREFIX):
        deed = f"create a match whose id starts with `{TOURNAMENT_PREFIX}`"
    elif match.secret and match.secret.deal is not None:
        deed = "fix the deal"
    elif action.imported_from is not None:
        deed = "import a match"
    elif action.rules_version:
        deed = "choose the version of the rules"
    elif action.check_in is None and any(other != player for other in action.players):
        deed = "seat other players without `check_in`"
    else:
        return
    raise Refusal("forbidden", f"Only the operator may {deed}.")


def _count_seats(match: MatchState, action: Create) -> int:
    allowed, players = match.game.seats, action.players
    seats = (len(players) or allowed[0]) if action.seats is None else action.seats
    if seats not in allowed:
        hint = " Give `seats` to leave some open." if action.seats is None else ""
        raise Malformed(
            f"{match.game.title} is for {seats_in_words(match.game)} players, not {seats}."
            + (hint if seats < allowed[0] else "")
        )
    if len(players) > seats:
        raise Malformed(f"There are {len(players)} players for {seats} seats.")
    for index, name in enumerate(players):
        check_name("players", name)
        if name in players[:index]:
            hint = f" Call the second one {name}:2." if is_bot(name) else ""
            raise Malformed(f"{name} cannot take two seats.{hint}")
    return seats


def _seat_keys(action: Create, seats: int) -> list[str | None]:
    keys, named = action.keys or [], len(action.players)
    if keys and not named <= len(keys) <= seats:
        raise Malformed(f"`keys` has {len(keys)} entries. Give each of `players` a key or null.")
    if any(key is not None for key in keys[named:]):
        raise Malformed("An open seat cannot have a key. Name its player in `players`.")
    for key in keys:
        if key is not None:
            check_key("keys", key)
    return keys[:named]


def join(match: MatchState, player: str, action: Join) -> Iterator[Event]:
    if action.commitment not in (None, match.created.commitment):
        raise Refusal("wrong_commitment", "That commitment is not this match's.")
    if action.entropy is not None:
        check_text("entropy", action.entropy, 256)
    if player in match.joined:
        raise Refusal("already_joined", "You have joined this match already.")
    if player not in match.players and len(match.players) == match.created.seats:
        raise Refusal("match_full", "All seats are taken or reserved.")
    yield PlayerJoined(player, action.entropy)
    yield from _start_if_ready(match)


def leave(match: MatchState, player: str) -> Iterator[Event]:
    if player not in match.players or player in match.awaiting:
        raise Refusal("not_a_player", "You have not joined this match.")
    yield PlayerLeft(player)


def decline(match: MatchState, player: str) -> Iterator[Event]:
    """The seat is not opened to strangers: the others agreed to play this player."""
    if match.match_id.startswith(TOURNAMENT_PREFIX):
        raise Refusal("forbidden", "A tournament's match cannot be declined. Withdraw instead.")
    reserved = match.created.players if match.created.check_in else []
    if player not in reserved or reserved.index(player) in match.retired:
        raise Refusal("not_a_player", "No seat is reserved for you in this match.")
    yield msgspec.structs.replace(play.ending(match, "declined", []), absent=[player])


def can_start_without(match: MatchState, player: str) -> bool:
    """Whether a check-in for reserved seats would still leave a game to play."""
    created = match.created
    left = [each for seat, each in enumerate(created.players) if seat not in match.retired]
    reserved = created.check_in is not None and len(created.players) == created.seats
    playable = match.rules.retire is not None and player in left and len(left) > 2
    return match.status == "lobby" and reserved and playable


def forfeit(match: MatchState, player: str) -> Iterator[Event]:
    yield PlayerRetired(match.players.index(player), player, "forfeit")
    yield from _start_if_ready(match)


def _start_if_ready(match: MatchState) -> Iterator[Event]:
    if len(match.players) == match.created.seats and not match.awaiting:
        yield MatchStarted(list(match.players))
        yield from match.rules.start(match.table, match.hidden)
        for seat in match.retired:
            assert match.rules.retire is not None
            yield from match.rules.retire(match.table, match.hidden, seat)
