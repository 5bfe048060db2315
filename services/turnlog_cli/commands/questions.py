"""`results`, `leaderboard` and `player`. They need the database, and Redis only for names."""

import asyncio
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any, TypeVar

from turnlog import Malformed, Unavailable, Unreadable
from turnlog.history import History
from turnlog.members import Directory
from turnlog_cli.adapters import history_sheets as sheets
from turnlog_cli.adapters.connection import connect
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.adapters.terminal import say_json, warn
from turnlog_cli.naming import game_name

T = TypeVar("T")


class _Asking:
    def __init__(self, args: Namespace, history: History, directory: Directory | None) -> None:
        self.history, self._args, self._directory = history, args, directory

    async def who(self, typed: str | None) -> Any:
        """An id that history knows wins over a display name."""
        if typed is None or (await self.history.results(player=typed, limit=1)).results:
            return typed
        return (self._directory and await self._directory.find(typed)) or typed

    async def pages(self, ask: Callable[..., Awaitable[T]], field: str) -> T:
        """One page, or for a spreadsheet all as one."""
        args = self._args
        everything = args.csv and args.limit is None
        page: Any = await ask(limit=1000 if everything else args.limit or 50, after=args.after)
        while everything and page.next:
            following: Any = await ask(limit=1000, after=page.next)
            getattr(page, field).extend(getattr(following, field))
            page.next = following.next
        return page  # type: ignore[no-any-return]


def results(args: Namespace) -> None:
    typed = args.game or args.game_flag
    wanted = {name: getattr(args, name) for name in ("tournament", "label", "since", "until")}
    wanted["game"] = None if typed is None else game_name(typed)

    async def ask(asking: _Asking) -> Any:
        player, opponent = await asking.who(args.player), await asking.who(args.opponent)
        find = partial(asking.history.results, player=player, opponent=opponent, **wanted)
        return await asking.pages(find, "results")

    page = _answer(args, ask)
    _show(args, page, sheets.results(page.results, args.csv), "No results.")


def leaderboard(args: Namespace) -> None:
    game = game_name(args.game)
    page = _answer(args, lambda a: a.pages(partial(a.history.leaderboard, game), "players"))
    nothing = f"No match of {game} has been rated."
    _show(args, page, sheets.leaderboards({game: page.players}, args.csv), nothing)


def player(args: Namespace) -> None:
    game = None if args.ratings is None else game_name(args.ratings)

    async def ask(asking: _Asking) -> Any:
        who = await asking.who(args.player)
        if game:
            return await asking.pages(partial(asking.history.ratings, game, who), "ratings")
        return await asking.history.player(who, versus=await asking.who(args.versus))

    answer = _answer(args, ask)
    if game:
        nothing = f"{args.player} has no rated match of {game}."
        _show(args, answer, sheets.ratings(answer.ratings, args.csv), nothing)
    else:
        against = f" against {args.versus}" if args.versus else ""
        nothing = f"{answer.name} has finished no match{against}."
        _show(args, answer, sheets.record(answer, args.csv), nothing)


def _answer(args: Namespace, ask: Callable[[_Asking], Awaitable[T]]) -> T:
    async def connected() -> T:
        settings, client = settings_from(args), None
        async with AsyncExitStack() as stack:
            with suppress(Unavailable):
                client = await stack.enter_async_context(await connect(settings))
            history = await stack.enter_async_context(History(client or settings))
            answer = await ask(_Asking(args, history, Directory(client.bus) if client else None))
        if client is None:
            warn(
                "Redis does not answer, so players are shown by id, and new results may be missing."
            )
        return answer

    try:
        return asyncio.run(connected())
    except Malformed as error:
        raise Unreadable(str(error)) from None


def _show(args: Namespace, answer: Any, rows: sheets.Rows, nothing: str) -> None:
    if args.json:
        say_json(answer)
        return
    sheets.show(rows, args.csv, nothing)
    if following := getattr(answer, "next", None):
        warn(f"There are more: add --after {following}")
