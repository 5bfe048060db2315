"""A replay as one HTML file that needs no server and fetches nothing."""

import base64
import gzip
import hashlib
import re
from html import escape

import msgspec

from turnlog import Log, Replay, load_game, plain, verify
from turnlog_gateway.views.assets import assets, modules_of
from turnlog_gateway.views.story import scene_of, story_of

_LINKAGE = re.compile(r"^import [^;]*;|^export ", re.MULTILINE)
_TAGS = re.compile(r"(?=<[^/])")


def replay_page(log: Log) -> str:
    """Every version's picture, with the hands if the match has ended, and the log itself.

    Raises `Unreadable` for a damaged log.
    """
    game, replay = load_game(log.game), Replay(log)
    story, verdict = story_of(game, log, replay), verify(log)
    # Neighbouring pictures share most of their tags, so each tag is stored once.
    tags: dict[str, int] = {}
    frames = []
    for version in range(1, len(replay) + 1):
        pictures = []
        for viewer in (None, *(story.players if story.hands else ())):
            scene = scene_of(game, replay.view(version, viewer))
            pictures.append([tags.setdefault(tag, len(tags)) for tag in _TAGS.split(scene.svg)])
        frames.append({"status": scene.status, "pictures": pictures})
    reel = {
        "story": story,
        "matchId": log.match_id,
        "tags": list(tags),
        "frames": frames,
        "audit": {"verdict": verdict, "lines": verdict.describe()},
        "file": f"{log.game}-{log.match_id}.jsonl",
        "log": log.dump().decode(errors="replace"),
    }
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(reel), 6, mtime=0)).decode()
    return _page(f"{game.title}: {', '.join(story.players)}", packed)


def _page(title: str, packed: str) -> str:
    style = assets()["page.css"].decode()
    modules = modules_of("replay/standalone.js")
    script = "".join(_LINKAGE.sub("", assets()[name].decode()) for name in modules)
    icon = base64.b64encode(assets()["icon.svg"]).decode()
    policy = (
        f"default-src 'none'; script-src '{_hash(script)}'; style-src '{_hash(style)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(plain(title))}</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>{style}</style>
<main data-reel="{packed}"><noscript>This replay needs JavaScript.</noscript></main>
<script type="module">{script}</script>
</html>
"""


def _hash(source: str) -> str:
    # A browser hashes the text after it has made all line ends alike.
    digest = hashlib.sha256(source.replace("\r\n", "\n").encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"
