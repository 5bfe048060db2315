"""From the flags of `play` to a seat in a match: a new one, an open one, or one left earlier."""

import secrets
import shlex
from argparse import Namespace
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnlog import Game, Malformed, Refusal, Signer, Unavailable, Unreadable, load_game
from turnlog.protocol import ENDED, Create, check_name
from turnlog.rules import (
    BOT,
    bot_name,
    free_name,
    invitation,
    is_bot,
    option_types,
    read_options,
    usual_bot,
)
from turnlog.runtime import race
from turnlog_cli.adapters.settings import keys_from, player_from, settings_from
from turnlog_cli.adapters.terminal import say, warn, write
from turnlog_cli.commands.play.dialogue import Dialogue
from turnlog_cli.commands.play.session import BusSession, LocalSession, Session
from turnlog_cli.naming import MatchName, game_name, match_name

if TYPE_CHECKING:
    from turnlog import Client


async def play(args: Namespace) -> None:
    named = "/" in args.match
    name = (
        match_name(args.match)
        if named
        else MatchName(game_name(args.match), f"play-{secrets.token_hex(3)}")
    )
    game, player = load_game(name.game), _player(args)
    # A match with no name cannot be found by anyone else, so it is against bots.
    against = args.against or ([] if named or args.seats else ["bot"] * (game.seats[0] - 1))
    create = _create(game, args, [player, *_opponents(game, against)])
    keys = keys_from(args, player)
    if keys and create.players:
        seats = [keys[each].public_key if each in keys else None for each in create.players]
        create = replace(create, keys=seats)
    bots = create.players[1:]
    solitary = len(create.players) == create.seats and all(map(is_bot, bots))
    client = await _client(args, keys, may_play_here=solitary and (args.local or not named))
    session: Session
    if client is None:
        session = LocalSession(game, name, player, bots, keys)
    else:
        back = _command(args, name, player, args.sign)
        session = BusSession(client, name, player, back)
    try:
        await _sit(session, create, args)
        await _stay(game, session, args.save)
    finally:
        if client:
            await client.close()


async def _client(
    args: Namespace, keys: dict[str, Signer] | None, *, may_play_here: bool
) -> "Client | None":
    if args.local and not may_play_here:
        raise Unreadable("--local is for a match against bots only: add --against bot.")
    if not args.local:
        from turnlog_cli.adapters.connection import connect

        settings = settings_from(args)
        try:
            return await connect(settings, keys=keys)
        except Unavailable:
            if not may_play_here or args.clock is not None or settings.redis_url:
                raise
    this = "This" if args.local else "turnlog is not up, so this"
    kept = f"written to {args.save}" if args.save else "not stored (--save FILE keeps its log)"
    say(f"{this} match is played in this process and {kept}.")
    return None


async def _sit(session: Session, create: Create, args: Namespace) -> None:
    created = await session.send(create)
    if created.error and created.error.code == "malformed":
        raise Unreadable(created.error.message)
    if created.error and created.error.code == "bad_signature":
        raise Refusal("bad_signature", f"{created.error.message} Give that key with --sign FILE.")
    if created.error and created.error.code != "match_exists":
        created.unwrap()
    if not created.ok and (args.against or args.option or args.seats or args.clock):
        warn(f"{session.name} exists already, and keeps its own players and options.")
    view = (await session.look()).view
    assert view is not None
    seated = session.player in view.players and session.player not in view.awaiting
    has_room = session.player in view.players or len(view.players) < view.seats
    if view.status == "lobby" and has_room and not seated:
        (await session.join()).unwrap()
    elif session.player not in view.players:
        how = "replay" if view.status in ENDED else "watch"
        known = await session.names(view.players)
        ids = (f"{id} for {known[id]}" if known.get(id, id) != id else id for id in view.players)
        raise Refusal(
            "not_a_player",
            f"{session.name} has no seat for {session.player}. Give your id with --as "
            f"({', '.join(ids)}), or try `turnlog {how} {session.name}`.",
        )
    names = await session.names([session.player])
    say(f"You are {names.get(session.player, session.player)} in {session.name}.")
    others = [name for name in view.awaiting if name != session.player]
    people = [name for name in others if not is_bot(name)]
    if len({*view.players, session.player}) < view.seats:
        people.append("NAME")
    for person in people if view.status == "lobby" else ():
        say(f"In another terminal: {_command(args, session.name, person)}")


async def _stay(game: Game, session: Session, save: str | None) -> None:
    if save:
        # Now as well, to learn before the match and not after it that the file cannot be written.
        write(save, (await session.export()).dump())
    dialogue = Dialogue(game, session)
    try:
        # A read from Redis can swallow Ctrl-C, and `race` cancels until it is heeded.
        await race(dialogue.play())
        if dialogue.finished:
            await session.check_final_log()
    finally:
        if not dialogue.ended:
            say(f"\n{session.farewell}")
        if save:
            write(save, (await session.export()).dump())
            say(f"Wrote {save}.")


def _player(args: Namespace) -> str:
    player = player_from(args)
    try:
        check_name("--as", player)
    except Malformed as error:
        raise Unreadable(error.message) from None
    if is_bot(player):
        raise Unreadable("Names that start with bot: are the bots'. Choose another with --as.")
    return player


def _opponents(game: Game, against: list[str]) -> list[str]:
    seats: list[str] = []
    for name in against:
        name = BOT + usual_bot(game) if name == "bot" else name
        if is_bot(name):
            if bot_name(name) not in game.bots:
                known = ", ".join(BOT + bot for bot in game.bots)
                raise Unreadable(f"{game.title} has no {name}. It has {known}.")
            name = free_name(name, seats)
        seats.append(name)
    return seats


def _create(game: Game, args: Namespace, players: list[str]) -> Create:
    try:
        options = read_options(game, [_option(game, text) for text in args.option])
    except Malformed as error:
        raise Unreadable(str(error)) from None
    return invitation(game, players, args.seats, options, args.clock)


def _option(game: Game, text: str) -> tuple[str, str]:
    names = option_types(game)
    name, equals, value = text.partition("=")
    if not equals or name not in names:
        raise Unreadable(f"--option takes NAME=VALUE. {game.title} has: {', '.join(names)}.")
    return name, value


def _command(args: Namespace, name: MatchName, player: str, key: str | None = None) -> str:
    signing = ["--sign", key] if key else []
    folder = ["--data", args.data] if args.data else []
    command = shlex.join(["turnlog", "play", str(name), "--as", player, *signing, *folder])
    return command + (" --redis-url URL" if args.redis_url else "")
