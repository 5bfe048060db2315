"""Works out which match a command means, and asks only when that is not plain."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from turnlog import Game, Refusal
from turnlog.bus import Summary
from turnlog.protocol import ENDED, AnyView, is_slug
from turnlog_chat.buttons import Press
from turnlog_chat.desk import Desk
from turnlog_chat.names import inert, one_line
from turnlog_chat.request import Hint, Request
from turnlog_chat.store import Match

T = TypeVar("T")
Listed = Summary | AnyView

MOST_LISTED = 15
_MOST_CONSIDERED = 200


def match_of(listed: Listed) -> Match:
    return Match(listed.game, listed.match_id)


def narrowed(found: list[T], *tests: Callable[[T], object]) -> list[T]:
    """Applies each test in turn, unless it would leave nothing."""
    for test in tests:
        found = [each for each in found if test(each)] or found
    return found


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def game_called(desk: Desk, text: str) -> Game | None:
    """By its name or title, its initials, or the start of either."""
    wanted = squeezed(text)
    games = list(desk.games.values())
    exact = [game for game in games if wanted in (squeezed(game.name), squeezed(game.title))]
    found = exact or [
        game
        for game in games
        if any(squeezed(each).startswith(wanted) for each in (game.name, game.title))
        or wanted == squeezed("".join(word[0] for word in game.title.split()))
    ]
    return found[0] if wanted and len(found) == 1 else None


async def own(request: Request, *, ended: bool = False) -> list[Listed]:
    """The sender's matches, the newest first."""
    page = await request.desk.client.matches(
        request.desk.games,
        status=("finished", "aborted") if ended else ("lobby", "playing"),
        player=request.player,
        limit=MOST_LISTED if ended else _MOST_CONSIDERED,
    )
    return list(page.matches)


async def views(desk: Desk, matches: Iterable[Match]) -> list[Listed]:
    async def view(match: Match) -> AnyView | None:
        try:
            return await desk.client.public_view(*match)
        except Refusal:
            return None

    found = await asyncio.gather(*(view(match) for match in matches if match.game in desk.games))
    return [each for each in found if each]


async def played_here(request: Request) -> list[Match]:
    return await request.desk.store.played_in(request.channel) if request.channel else []


async def pressed(request: Request) -> Match | None:
    if request.press is None:
        return None
    match = await request.desk.store.find(request.press.subject)
    if match is None or match.game not in request.desk.games:
        raise Hint("That button is out of date.")
    return match


async def candidates(
    request: Request, *, onlooker: bool = False, past: bool = False
) -> list[Listed]:
    """The matches that may be meant: the one named, else those in this channel, else any.

    `onlooker` admits other people's matches in this channel, and `past` the last one that ended.
    """
    desk = request.desk
    if match := await pressed(request):
        return [await desk.client.public_view(*match)]
    here = await played_here(request)
    mine = await own(request)
    others = await views(desk, here) if onlooker else []
    if request.named is not None:
        return await _named(request, request.named, [*mine, *others])
    found = [each for each in mine if match_of(each) in here]
    found = found or [each for each in others if each.status not in ENDED] or mine
    if past and not found:
        found = (others or await own(request, ended=True))[:1]
    return found


async def _named(request: Request, named: str, known: list[Listed]) -> list[Listed]:
    exact = [Match(game, named) for game in request.desk.games if is_slug(named)]
    found = await views(request.desk, exact)
    if not found:
        near = {match_of(each): each for each in known if each.match_id.startswith(named)}
        found = list(near.values())
    if not found:
        raise Hint(f"I know no match {inert(one_line('#' + named, 70))}.")
    return narrowed(found, lambda each: request.player in each.players)


async def only(request: Request, found: Sequence[Listed], *, by_button: bool = True) -> Match:
    """The one match, or else a `Hint` that asks which."""
    desk = request.desk
    if not found:
        raise Hint(f"You are in no match. Start one with {desk.typed('new')}.")
    if len(found) == 1:
        return match_of(found[0])
    found = found[:MOST_LISTED]
    lines = await described(desk, found)
    choices = []
    for each, line in zip(found, lines, strict=True) if by_button else ():
        await desk.store.note(match_of(each))
        choices.append(Press(request.command, match_of(each).digest).button(line))
    example = f"{desk.typed(request.command)} #{found[0].match_id}" + " …" * (not by_button)
    raise Hint("\n".join([f"Which match? Name it, as in: {example}", *lines]), tuple(choices))


async def described(desk: Desk, found: Iterable[Listed]) -> list[str]:
    lines = []
    for each in found:
        names = await desk.names(each.players)
        players = ", ".join(
            names(player) + " (to move)" * (player == each.to_move) for player in each.players
        )
        waiting = " (not started)" * (each.status == "lobby")
        lines.append(f"{desk.games[each.game].title} #{each.match_id}{waiting}: {players}")
    return lines


async def meant(request: Request, *, onlooker: bool = False) -> Match:
    """For a command that changes nothing, so that a good guess is enough."""
    found = await candidates(request, onlooker=onlooker, past=True)
    game = game_called(request.desk, request.text)
    found = narrowed(
        found,
        lambda each: game and each.game == game.name,
        lambda each: each.status == "playing",
        lambda each: each.to_move == request.player,
    )
    return await only(request, found)
