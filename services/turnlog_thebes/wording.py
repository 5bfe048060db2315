"""Small phrases that refusals, sentences, buttons and the board share."""

from collections.abc import Mapping

from turnlog import listed
from turnlog_thebes.messages import Score
from turnlog_thebes.places import Site


def by_site(counts: Mapping[Site, int]) -> str:
    return listed([f"{count} from {site.title()}" for site, count in counts.items()])


def sources(score: Score) -> str:
    return (
        f"artifacts {score.artifacts}, exhibitions {score.exhibitions}, "
        f"congresses {score.congresses}, majorities {score.majorities}"
    )
