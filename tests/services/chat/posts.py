"""What a platform has shown, and the check that nothing in public gave a card away."""

import re
import time
from dataclasses import dataclass, field

from turnlog import Replay, load_game
from turnlog.drawing import png_of, svg_of
from turnlog.match import text as words
from turnlog_chat.pictures import WIDTH

_COLOURS = "yellow|blue|white|green|red|purple"
_CARD = re.compile(rf"\b(?:({_COLOURS}) (\d\d?|investment)|([ybwgrp])(\d\d?|i))\b", re.I)
_LOST_CITIES = load_game("lost_cities")


@dataclass
class Post:
    to: str
    public: bool
    text: str
    buttons: dict[str, str] = field(default_factory=dict)
    """Data by label."""
    picture: bytes | None = None
    pinged: list[str] = field(default_factory=list)
    raw: object = None
    at: float = field(default_factory=time.time)


def cards_in(text):
    found = (filter(None, groups) for groups in _CARD.findall(text))
    return {colour[0].upper() + (value if value.isdigit() else "I") for colour, value in found}


async def leaks(client, posts, names):
    """The posts that show a Lost Cities card before any event did, or a picture that is not of
    the public view. `names` has the name of each player whose matches count."""
    matches = {
        (each.game, each.match_id)
        for player in names
        for each in (await client.matches("lost_cities", player=player)).matches
    }
    if not matches:
        return []
    records = [record for match in matches for record in await client.records(*match)]
    pictures = set()
    for match in matches if any(post.picture for post in posts) else ():
        replay = Replay(await client.export(*match))
        for version in range(1, len(replay) + 1):
            view = words.renamed(replay.view(version), lambda player: names.get(player, player))
            if view.table is not None:
                pictures.add(png_of(svg_of(_LOST_CITIES, view), WIDTH))
    found = []
    for post in posts:
        events = (e for record in records if record.at <= post.at * 1000 for e in record.events)
        seen = {event.get("card") for event in events}
        text = " ".join([post.text.replace(_LOST_CITIES.help, ""), *post.buttons])
        if cards_in(text) - seen or "Your hand" in text or post.picture not in (None, *pictures):
            found.append(post)
    return found


async def assert_nothing_leaked(client, posts, names):
    leaked = await leaks(client, [post for post in posts if post.public], names)
    assert not leaked, [post.text for post in leaked]
