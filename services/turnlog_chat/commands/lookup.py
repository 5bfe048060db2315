"""Works out which match a command means, and asks only when that is not plain."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from turnlog import Game, Refusal, Unavailable
from turnlog.bus import Summary
from turnlog.protocol import ENDED, AnyView, Status, is_slug
from turnlog_chat.app import App
from turnlog_chat.commands.request import OUT_OF_DATE, Hint, Request
from turnlog_chat.domain.buttons import Press
from turnlog_chat.domain.names import inert, one_line
from turnlog_chat.presenters.terms import terms
from turnlog_chat.store import Match

T = TypeVar("T")
Listed = Summary | AnyView

MOST_LISTED = 15
_MOST_CONSIDERED = 200


def match_of(listed: Listed) -> Match:
    return Match(listed.game, listed.match_id)


def prefer(found: list[T], *tests: Callable[[T], object]) -> list[T]:
    """Applies each test in turn, unless it would leave nothing."""
    for test in tests:
        found = [each for each in found if test(each)] or found
    return found


def normalised(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def game_called(app: App, text: str) -> Game | None:
    """By its name or title, its initials, or the start of either."""
    wanted = normalised(text)
    games = list(app.games.values())
    exact = [game for game in games if wanted in (normalised(game.name), normalised(game.title))]
    found = exact or [
        game
        for game in games
        if any(normalised(each).startswith(wanted) for each in (game.name, game.title))
        or wanted == normalised("".join(word[0] for word in game.title.split()))
    ]
    return found[0] if wanted and len(found) == 1 else None


async def my_matches(request: Request, *, ended: bool = False) -> list[Listed]:
    """The sender's matches, the newest first."""
    page = await request.app.client.matches(
        request.app.games,
        status=("finished", "aborted") if ended else ("lobby", "playing"),
        player=request.player,
        limit=MOST_LISTED if ended else _MOST_CONSIDERED,
    )
    if ended and not page.matches:
        return await _last_archived(request)
    return list(page.matches)


async def _last_archived(request: Request) -> list[Listed]:
    with suppress(Unavailable):
        page = await request.app.history.results(player=request.player, limit=1)
        return await views(request.app, (Match(r.game, r.match_id) for r in page.results))
    return []


async def views(app: App, matches: Iterable[Match]) -> list[Listed]:
    async def view(match: Match) -> AnyView | None:
        try:
            return await app.client.public_view(*match)
        except Refusal:
            return None

    found = await asyncio.gather(*(view(match) for match in matches if match.game in app.games))
    return [each for each in found if each]


async def played_here(request: Request) -> list[Match]:
    return await request.app.store.played_in(request.channel) if request.channel else []


async def pressed(request: Request) -> Match | None:
    if request.press is None:
        return None
    match = await request.app.store.find(request.press.subject)
    if match is None or match.game not in request.app.games:
        raise Hint(OUT_OF_DATE)
    return match


async def candidates(
    request: Request, *, onlooker: bool = False, past: bool = False
) -> list[Listed]:
    """The matches that may be meant: the one named, else those in this channel, else any.

    `onlooker` admits other people's matches in this channel, and `past` the last one that ended.
    """
    app = request.app
    if match := await pressed(request):
        return [await app.client.public_view(*match)]
    here = await played_here(request)
    mine = await my_matches(request)
    others = await views(app, here) if onlooker else []
    if request.named is not None:
        return await _named(request, request.named, [*mine, *others])
    found = [each for each in mine if match_of(each) in here]
    found = found or [each for each in others if each.status not in ENDED] or mine
    if past and not found:
        found = (others or await my_matches(request, ended=True))[:1]
    return found


async def _named(request: Request, named: str, known: list[Listed]) -> list[Listed]:
    exact = [Match(game, named) for game in request.app.games if is_slug(named)]
    found = await views(request.app, exact)
    if not found:
        near = {match_of(each): each for each in known if each.match_id.startswith(named)}
        found = list(near.values())
    if not found:
        raise Hint(f"I know no match {inert(one_line('#' + named, 70))}.")
    return prefer(found, lambda each: request.player in each.players)


async def one_or_ask(request: Request, found: Sequence[Listed], *, by_button: bool = True) -> Match:
    """The one match, or else a `Hint` that asks which."""
    app = request.app
    if not found:
        raise in_no_match(app)
    if len(found) == 1:
        return match_of(found[0])
    found = found[:MOST_LISTED]
    lines = await described(app, found)
    choices = []
    for each, line in zip(found, lines, strict=True) if by_button else ():
        await app.store.register(match_of(each))
        choices.append(Press(request.command, match_of(each).digest).button(line))
    example = f"{app.prefixed(request.command)} #{found[0].match_id}" + " …" * (not by_button)
    raise Hint("\n".join([f"Which match? Name it, as in: {example}", *lines]), tuple(choices))


def in_no_match(app: App) -> Hint:
    return Hint(f"You are in no match. Start one with {app.prefixed('new')}.")


async def stated(request: Request) -> Match | None:
    """The match that this message meant before, or that its button or `#id` names."""
    if pinned := await request.pinned():
        return pinned
    if request.press or request.named:
        return await one_or_ask(request, await candidates(request))
    return None


async def with_status(request: Request, status: Status) -> Match:
    """The match that this message meant before, or else the one with that status."""
    if pinned := await request.pinned():
        return pinned
    found = await candidates(request)
    return await one_or_ask(request, prefer(found, lambda each: each.status == status))


async def described(app: App, found: Iterable[Listed], *, in_full: bool = False) -> list[str]:
    lines = []
    for each in found:
        names = await app.names_in(each)
        players = ", ".join(
            names(player) + " (to move)" * (player == each.to_move) for player in each.players
        )
        waiting = " (not started)" * (each.status == "lobby")
        lines.append(f"{app.games[each.game].title} #{each.match_id}{waiting}: {players}")
        if in_full and (said := terms(app.games[each.game], each)):
            lines[-1] += f" · {said}"
    return lines


async def best_guess(request: Request, *, onlooker: bool = False) -> Match:
    """For a command that changes nothing, so that a good guess is enough."""
    found = await candidates(request, onlooker=onlooker, past=True)
    game = game_called(request.app, request.text)
    found = prefer(
        found,
        lambda each: game and each.game == game.name,
        lambda each: each.status == "playing",
        lambda each: each.to_move == request.player,
    )
    return await one_or_ask(request, found)
