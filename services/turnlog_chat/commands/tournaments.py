"""A player's side of a tournament. Organisers use `turnlog tournament`."""

import secrets

from turnlog import Refusal
from turnlog.bus import Summary
from turnlog.protocol import Status
from turnlog.tournament_messages import TOURNAMENTS, SignUp, Withdraw
from turnlog_chat.commands.lookup import MOST_LISTED, match_of, prefer
from turnlog_chat.commands.request import CANNOT_SIGN, OUT_OF_DATE, Hint, Request
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.messages import Button, Outgoing
from turnlog_chat.domain.names import inert, quoted
from turnlog_chat.notices.tournaments import follow_in
from turnlog_chat.presenters.tournament import TournamentPresenter
from turnlog_chat.store import Match

_OPEN: tuple[Status, ...] = ("lobby", "playing")
_NONE = "No tournament is open."
_FORFEITS = "You forfeit at once every match that has no result, those under way too. "


async def _presenter(request: Request, match: Match) -> TournamentPresenter:
    view = await request.app.client.public_view(*match)
    await request.app.store.register(match)
    return await TournamentPresenter.of(request.app, view)


async def _listed(request: Request, status: tuple[Status, ...] | None = _OPEN) -> list[Summary]:
    return (await request.app.client.matches(TOURNAMENTS, status=status, limit=200)).matches


async def _which(
    request: Request, named: str = "", *, entering: bool = False
) -> TournamentPresenter:
    app, named = request.app, request.named or named
    if pinned := await request.pinned():
        return await _presenter(request, pinned)
    if request.press:
        match = await app.store.find(request.press.subject)
        if match is None or match.game != TOURNAMENTS:
            raise Hint(OUT_OF_DATE)
        return await _presenter(request, match)
    if named:
        try:
            return await _presenter(request, Match(TOURNAMENTS, named))
        except Refusal:
            raise Hint(f"I know no tournament {quoted(named, 70)}.") from None
    found = await _listed(request)
    if not found and not entering:
        found = (await _listed(request, None))[:1]
    if not found:
        raise Hint(_NONE)
    found = prefer(found, lambda each: (request.player in each.players) != entering)
    if entering:
        found = prefer(found, lambda each: each.status == "lobby")
    if len(found) > 1:
        lines, choices = await _described(request, found, request.command)
        example = f"{app.prefixed(request.command)} #{found[0].match_id}"
        raise Hint("\n".join([f"Which tournament? Name it, as in: {example}", *lines]), choices)
    return await _presenter(request, match_of(found[0]))


async def _described(
    request: Request, found: list[Summary], command: str, verb: str = ""
) -> tuple[list[str], tuple[Button, ...]]:
    presenters = [await _presenter(request, match_of(each)) for each in found[:MOST_LISTED]]
    buttons = (Press(command, each.match.digest).button(verb + each.title) for each in presenters)
    return [each.status() for each in presenters], tuple(buttons)


async def tournaments(request: Request) -> None:
    if not (found := await _listed(request)):
        raise Hint(_NONE)
    lines, choices = await _described(request, found, "signup", "Sign up: ")
    lines.append(f"To enter: {request.app.prefixed('signup')} #ID")
    await request.say("\n".join(lines), choices)


def _require_unsigned(cup: TournamentPresenter) -> None:
    if cup.tournament.settings.signed:
        raise Hint(f"{cup.title} is signed. {CANNOT_SIGN}")


async def signup(request: Request) -> None:
    app, sender = request.app, request.incoming.sender
    cup = await _which(request, request.text, entering=True)
    match = cup.match
    if cup.tournament.settings.game not in app.games:
        raise Hint("This bot does not have that tournament's game.")
    _require_unsigned(cup)
    await request.pin(match)
    # A namesake who came first must not keep anyone out.
    for attempt, name in enumerate((sender.name, f"{sender.name} ({owner_tag(request.player)})")):
        entry = SignUp(name, secrets.token_hex(16))
        reply = await request.send(match, entry, id=f"{request.command_id}-{attempt}")
        if reply.error is None or reply.error.code != "name_taken":
            break
    entered = request.player in (await app.client.public_view(*match)).players
    # A message that comes again has new entropy, so the referee takes it for another command.
    if not (entered and reply.error and reply.error.code == "id_reused"):
        await request.check(match, reply)
    if request.channel is not None:
        await follow_in(app, cup, request.channel)
        request.changed(match)
    await request.say(
        f"{inert(sender.name)} has entered {cup.title}. I will write in private when it is time "
        f"to check in. {app.platform.reach_hint}".rstrip()
    )


async def withdraw(request: Request) -> None:
    words = request.text.split()
    sure = request.press.detail == "yes" if request.press else words[-1:] == ["yes"]
    cup = await _which(request, " ".join(words[:-1] if sure else words))
    _require_unsigned(cup)
    if cup.view.status != "lobby" and not sure:
        yes = Press("withdraw", cup.match.digest, owner=owner_tag(request.player), detail="yes")
        in_league = cup.tournament.settings.format == "league" and not cup.tournament.bracket_seeds
        text = (
            f"Leave {cup.title}? {_FORFEITS * in_league}Only the organiser could bring you back. "
            f"If so: {request.app.prefixed('withdraw')} #{cup.match.id} yes"
        )
        return await request.answer(Outgoing(text=text, buttons=(yes.button("Yes, withdraw"),)))
    await request.pin(cup.match)
    await request.check(cup.match, await request.send(cup.match, Withdraw()))
    return await request.say(f"{inert(request.incoming.sender.name)} has left {cup.title}.")


async def pairings(request: Request) -> None:
    text = request.text
    cup = await _which(request, "" if text.isdecimal() else text)
    rounds = cup.tournament.rounds
    number = int(text) if text.isdecimal() else len(rounds)
    if not 1 <= number <= len(rounds):
        raise Hint(f"That round has not been paired. {cup.status()}")
    chosen = cup.pairings(rounds[number - 1], request.player) if text.isdecimal() else None
    await request.say(chosen or cup.current(request.player))


async def standings(request: Request) -> None:
    cup = await _which(request, request.text)
    await request.say(f"{cup.standings(request.player)}\n{cup.status()}")
