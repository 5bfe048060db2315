"""A player's side of a tournament. Organisers use `turnlog tournament`."""

import secrets

from turnlog import Refusal
from turnlog.bus import Summary
from turnlog.protocol import Status
from turnlog.tournament_messages import TOURNAMENTS, SignUp, Withdraw
from turnlog_chat.buttons import Press, owner_tag
from turnlog_chat.choosing import MOST_LISTED, match_of, narrowed
from turnlog_chat.messages import Button, Outgoing
from turnlog_chat.names import inert, one_line
from turnlog_chat.request import Hint, Request
from turnlog_chat.sheets import Sheet, follow_in
from turnlog_chat.store import Match

_OPEN: tuple[Status, ...] = ("lobby", "playing")
_NONE = "No tournament is open."


async def _sheet(request: Request, match: Match) -> Sheet:
    sheet = await Sheet.of(request.desk, await request.desk.client.public_view(*match))
    await request.desk.store.note(match)
    return sheet


async def _listed(request: Request, status: tuple[Status, ...] | None = _OPEN) -> list[Summary]:
    return (await request.desk.client.matches(TOURNAMENTS, status=status, limit=200)).matches


async def _meant(request: Request, named: str = "", *, entering: bool = False) -> Sheet:
    desk, named = request.desk, request.named or named
    if pinned := await desk.store.pinned(request.key):
        return await _sheet(request, pinned[0])
    if request.press:
        match = await desk.store.find(request.press.subject)
        if match is None or match.game != TOURNAMENTS:
            raise Hint("That button is out of date.")
        return await _sheet(request, match)
    if named:
        try:
            return await _sheet(request, Match(TOURNAMENTS, named))
        except Refusal:
            raise Hint(f'I know no tournament "{inert(one_line(named, 70))}".') from None
    found = await _listed(request)
    if not found and not entering:
        found = (await _listed(request, None))[:1]
    if not found:
        raise Hint(_NONE)
    found = narrowed(found, lambda each: (request.player in each.players) != entering)
    if entering:
        found = narrowed(found, lambda each: each.status == "lobby")
    if len(found) > 1:
        lines, choices = await _described(request, found, request.command)
        example = f"{desk.typed(request.command)} #{found[0].match_id}"
        raise Hint("\n".join([f"Which tournament? Name it, as in: {example}", *lines]), choices)
    return await _sheet(request, match_of(found[0]))


async def _described(
    request: Request, found: list[Summary], command: str, verb: str = ""
) -> tuple[list[str], tuple[Button, ...]]:
    sheets = [await _sheet(request, match_of(each)) for each in found[:MOST_LISTED]]
    buttons = (Press(command, each.match.digest).button(verb + each.title) for each in sheets)
    return [each.status() for each in sheets], tuple(buttons)


async def tournaments(request: Request) -> None:
    if not (found := await _listed(request)):
        raise Hint(_NONE)
    lines, choices = await _described(request, found, "signup", "Sign up: ")
    await request.say("\n".join([*lines, f"To enter: {request.desk.typed('signup')} #ID"]), choices)


async def signup(request: Request) -> None:
    desk, sender = request.desk, request.incoming.sender
    sheet = await _meant(request, request.text, entering=True)
    match = sheet.match
    if sheet.tournament.settings.game not in desk.games:
        raise Hint("This bot does not have that tournament's game.")
    await desk.store.pin(request.key, match, 0)
    # A namesake who came first must not keep anyone out.
    for attempt, name in enumerate((sender.name, f"{sender.name} ({owner_tag(request.player)})")):
        entry = SignUp(name, secrets.token_hex(16))
        reply = await request.send(match, entry, id=f"{request.command_id}-{attempt}")
        if reply.error is None or reply.error.code != "name_taken":
            break
    entered = request.player in (await desk.client.public_view(*match)).players
    # A message that comes again has new entropy, so the referee takes it for another command.
    if not (entered and reply.error and reply.error.code == "id_reused"):
        await request.insist(match, reply)
    if request.channel is not None:
        await follow_in(desk, sheet, request.channel)
        request.changed(match)
    await request.say(
        f"{inert(sender.name)} has entered {sheet.title}. I will write in private when it is time "
        f"to check in. {desk.adapter.reach_hint}".rstrip()
    )


async def withdraw(request: Request) -> None:
    words = request.text.split()
    sure = request.press.detail == "yes" if request.press else words[-1:] == ["yes"]
    sheet = await _meant(request, " ".join(words[:-1] if sure else words))
    if sheet.view.status != "lobby" and not sure:
        yes = Press("withdraw", sheet.match.digest, owner=owner_tag(request.player), detail="yes")
        text = (
            f"Leave {sheet.title}? Only the organiser could bring you back. "
            f"If so: {request.desk.typed('withdraw')} #{sheet.match.id} yes"
        )
        return await request.answer(Outgoing(text=text, buttons=(yes.button("Yes, withdraw"),)))
    await request.desk.store.pin(request.key, sheet.match, 0)
    await request.insist(sheet.match, await request.send(sheet.match, Withdraw()))
    return await request.say(f"{inert(request.incoming.sender.name)} has left {sheet.title}.")


async def pairings(request: Request) -> None:
    text = request.text
    sheet = await _meant(request, "" if text.isdecimal() else text)
    rounds = sheet.tournament.rounds
    number = int(text) if text.isdecimal() else len(rounds)
    if not 1 <= number <= len(rounds):
        raise Hint(f"That round has not been paired. {sheet.status()}")
    await request.say(sheet.pairings(rounds[number - 1], request.player))


async def standings(request: Request) -> None:
    sheet = await _meant(request, request.text)
    await request.say(f"{sheet.standings(request.player)}\n{sheet.status()}")
