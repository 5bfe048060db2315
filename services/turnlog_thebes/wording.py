"""Small phrases that refusals, sentences, buttons and the board share."""

from collections.abc import Mapping, Sequence

from turnlog_thebes.messages import Score
from turnlog_thebes.places import Site


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def by_site(counts: Mapping[Site, int]) -> str:
    return listed([f"{count} from {site.title()}" for site, count in counts.items()])


def sources(score: Score) -> str:
    return (
        f"artifacts {score.artifacts}, exhibitions {score.exhibitions}, "
        f"congresses {score.congresses}, majorities {score.majorities}"
    )
