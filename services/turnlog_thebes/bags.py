"""What lies buried at each site."""

from msgspec import Struct

from turnlog_thebes.places import Site

DEBRIS = 16
BONUS_ARTIFACT = 1

ARTIFACTS: dict[Site, tuple[int, ...]] = {
    "greece": (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 5, 6),
    "crete": (1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5),
    "egypt": (1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6),
    "palestine": (1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7),
    "mesopotamia": (1, 1, 1, 1, 1, 3, 3, 3, 4, 4, 4, 5, 5),
}

BOOK_TOKENS: dict[Site, Site] = {
    "greece": "crete",
    "crete": "greece",
    "egypt": "mesopotamia",
    "palestine": "egypt",
    "mesopotamia": "palestine",
}
"""Each bag holds one book about another site."""


class Tokens(Struct, frozen=True):
    """Tokens of one site: what its bag still holds, or what a dig brought up.

    `artifacts` are their points. `book` names the site that the book token is about, if it is
    here, and `general` says whether the general knowledge token is. `bonus` is the points of the
    artifact that waits beside the bag for the first to dig, or 0.
    """

    artifacts: tuple[int, ...]
    book: Site | None
    general: bool
    debris: int
    bonus: int

    @property
    def count(self) -> int:
        """The tokens in the bag, or out of it. The bonus artifact is never in it."""
        return len(self.artifacts) + (self.book is not None) + self.general + self.debris

    @property
    def points(self) -> int:
        return sum(self.artifacts) + self.bonus

    def without(self, found: "Tokens") -> "Tokens":
        """This bag after a dig. The debris goes back in."""
        artifacts = list(self.artifacts)
        for artifact in found.artifacts:
            artifacts.remove(artifact)
        return Tokens(
            artifacts=tuple(artifacts),
            book=None if found.book else self.book,
            general=self.general and not found.general,
            debris=self.debris,
            bonus=self.bonus - found.bonus,
        )


def full_bag(site: Site) -> Tokens:
    artifacts = list(ARTIFACTS[site])
    artifacts.remove(BONUS_ARTIFACT)
    return Tokens(tuple(artifacts), BOOK_TOKENS[site], True, DEBRIS, BONUS_ARTIFACT)
