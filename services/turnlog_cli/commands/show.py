from argparse import Namespace

from turnlog import Client, Replay, load_game
from turnlog.match import board, named
from turnlog.members import MatchNames
from turnlog.protocol import ENDED, TOURNAMENTS, AnyView, Look
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say, say_json
from turnlog_cli.domain.narration import require_player
from turnlog_cli.naming import MatchName, handler_for, match_name


def run(args: Namespace) -> None:
    name = match_name(args.match)

    async def look(client: Client) -> tuple[AnyView, AnyView, str]:
        """The view, the same with display names, and its board."""
        # The stored view needs no worker, and shows at once that a match does not exist.
        view = await client.public_view(*name)
        if args.player is not None or args.at is not None or name.game == TOURNAMENTS:
            require_player(view, args.player)
            read = _replayed if view.status in ENDED else _from_worker
            view, text = await read(client, name, args.at, args.player)
            if name.game == TOURNAMENTS:
                return view, view, text
        shown = named(view, await MatchNames(client).of(*name, view.players))
        return view, shown, board(load_game(name.game), shown)

    view, shown, text = with_client(args, look)
    if args.picture:
        from turnlog_cli.adapters.pictures import write_picture

        write_picture(shown, args.picture, args.width)
    if args.json:
        say_json(view)
    elif not args.picture:
        say(f"{name}, version {view.version}\n\n{text}")


async def _from_worker(
    client: Client, name: MatchName, version: int | None, player: str | None
) -> tuple[AnyView, str]:
    reply = (await client.send(*name, Look(version), player=player, include=["text"])).unwrap()
    assert reply.view and reply.text
    return reply.view, reply.text.board


async def _replayed(
    client: Client, name: MatchName, version: int | None, player: str | None
) -> tuple[AnyView, str]:
    """An ended log has every hand, and no worker knows it once it is archived."""
    replay = Replay(await client.export(*name), handler_for(name.game))
    return replay.view(version, player), replay.text(version, player).board
