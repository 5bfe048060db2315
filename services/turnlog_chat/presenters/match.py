"""A match as messages. What is made from a seat's own view is always marked private."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from turnlog import Record, Replay
from turnlog.match import TOURNAMENT_PREFIX, board, duration, renamed, sentences, status_line
from turnlog.protocol import ENDED, AnyView
from turnlog_chat.app import App
from turnlog_chat.domain.buttons import Press, owner_tag
from turnlog_chat.domain.messages import Button, Outgoing
from turnlog_chat.domain.names import Names
from turnlog_chat.domain.steps import Picks, Turn, mark
from turnlog_chat.pictures import draw
from turnlog_chat.store import Match


class MatchPresenter:
    """One view of a match: the public one, or a seat's with its legal moves."""

    def __init__(
        self, app: App, view: AnyView, names: Names, legal: Sequence[dict[str, Any]] | None = None
    ) -> None:
        self.app, self.names = app, names
        self.game = app.games[view.game]
        self.view = self.game.typed(view)
        self.match = Match(view.game, view.match_id)
        self.legal = self.game.typed_moves(legal or [])
        self.title = f"{self.game.title} #{view.match_id}"

    @classmethod
    async def of(
        cls, app: App, view: AnyView, legal: Sequence[dict[str, Any]] | None = None
    ) -> "MatchPresenter":
        return cls(app, view, await app.names_in(view), legal)

    @classmethod
    async def public(cls, app: App, match: Match) -> "MatchPresenter":
        return await cls.of(app, await app.client.public_view(*match))

    @classmethod
    async def private(cls, app: App, match: Match, player: str) -> "MatchPresenter":
        reply = await app.client.send(*match, {"type": "view"}, player=player, include=["legal"])
        if reply.error and reply.error.code == "archived":
            replay = Replay(await app.client.export(*match))
            return await cls.of(app, await asyncio.to_thread(replay.view, None, player))
        view = reply.unwrap().view
        assert view is not None
        return await cls.of(app, view, reply.legal)

    def status(self) -> str:
        view = renamed(self.view, self.names)
        line = status_line(view)
        if view.clock and view.to_move and not view.clock.paused:
            left = view.clock.remaining_ms[view.players.index(view.to_move)]
            line = f"{view.to_move} to move ({duration(left)} on the clock)."
        return f"{self.title}: {line}"

    async def sentences(self, records: Iterable[Record]) -> list[str]:
        events = [event for record in records for event in record.events]
        # Someone who left the lobby is no longer among the players.
        visitors = [
            e["player"] for e in events if e.get("type") in ("player_joined", "player_left")
        ]
        names = self.names
        if set(visitors) - set(self.view.players):
            names = await self.app.names_in(self.view, *visitors)
        return sentences(self.game, events, self.view.players, names)

    def text_board(self) -> str:
        # Its last line is the status, which a message has already.
        return board(self.game, renamed(self.view, self.names)).rpartition("\n")[0]

    async def picture(self, picks: Picks = ()) -> bytes | None:
        if not (self.app.platform.pictures and self.game.picture and self.view.table is not None):
            return None
        keys = [step.key for step in picks] if self.game.steps else []
        return await draw(self.app.pool, self.game, renamed(self.view, self.names.drawn), keys)

    async def shown(self, text: str, picks: Picks = (), *, drawn: bool = True) -> Outgoing:
        """Text with the picture, or failing that the text board."""
        picture = await self.picture(picks) if drawn else None
        board = "" if self.view.table is None else self.text_board()
        message = Outgoing(text=text, private=self.view.seat is not None)
        if picture:
            return replace(message, picture=picture, picture_as_text=board)
        return replace(message, board=board)

    def buttons(self) -> tuple[Button, ...]:
        """Those that anyone may see and press."""
        view = self.view
        if view.status in ENDED:
            offers = (
                {"rematch": "Rematch"} if view.ranks and "tournament" not in view.labels else {}
            )
        elif view.status == "lobby":
            seats_open = len(view.players) < view.seats
            offers = {"join": "Join", "leave": "Leave"} if seats_open else {"join": "Check in"}
            if view.awaiting and not view.match_id.startswith(TOURNAMENT_PREFIX):
                offers["decline"] = "Decline"
        else:
            hand = {"hand": "My hand"} if self.game.hand_view else {}
            offers = {"play": "Play", **hand, "board": "Board"}
        return tuple(Press(name, self.match.digest).button(text) for name, text in offers.items())

    def with_replay(self, message: Outgoing) -> Outgoing:
        """Adds the link, if the match was played and is over."""
        view, site = self.view, self.app.public_url
        if not site or view.status not in ENDED or view.table is None:
            return message
        link = f"{site}/matches/{view.game}/{view.match_id}"
        return replace(message, text=f"{message.text}\nReplay: {link}", link=link)

    def how_to_join(self) -> list[str]:
        if self.view.status != "lobby":
            return []
        return [f"To take your seat: {self.app.prefixed('join')} #{self.match.id}"]

    def turn(self) -> Turn:
        return Turn(self.game, self.view, self.legal)

    async def menu(self, intro: Sequence[str], picks: Picks = (), page: int = 0) -> Outgoing:
        """The seat's board, and the next question of its turn."""
        size = self.app.platform.max_choices
        if not size:
            example = f"{self.app.prefixed('move')} {self.game.notate(self.legal[0], self.view)}"
            hint = f"Type a move, such as: {example}\nFor all of them: {self.app.prefixed('moves')}"
            return await self.shown("\n".join([*intro, hint]))
        picks, answers, back = self.turn().question(picks)
        pages = -(-len(answers) // size)
        page = min(page, pages - 1)
        assert self.view.to_move is not None
        press = Press("pick", self.match.digest, self.view.version, owner_tag(self.view.to_move))

        def button(label: str, picks: Picks, page: int = 0) -> Button:
            return press._replace(detail=mark(picks), page=page).button(label)

        offered = answers[page * size : (page + 1) * size]
        controls = [] if back is None else [button("Back", back)]
        if page > 0:
            controls.append(button("Previous", picks, page - 1))
        if page < pages - 1:
            controls.append(button("More", picks, page + 1))
        if back is None:
            controls.append(Press("resign", press.subject, owner=press.owner).button("Resign"))
        trail = ["; ".join(step.label for step in picks) + "."] if picks else []
        prompt = answers[0].prompt + (f" (page {page + 1} of {pages})" if pages > 1 else "")
        return replace(
            await self.shown("\n".join([*intro, *trail, prompt]), picks),
            choices=tuple(button(step.label, (*picks, step)) for step in offered),
            buttons=tuple(controls),
        )
