"""The time track. A marker's time is a count of weeks; 0 is the space before the first week."""

from typing import NamedTuple

WEEKS_A_YEAR = 52
LAST_YEAR = 1903


class Track(NamedTuple):
    first_year: int
    start: int
    end: int
    """Week 1 of 1904."""

    def year(self, time: int) -> int:
        return self.first_year + max(time - 1, 0) // WEEKS_A_YEAR


TRACKS = {2: Track(1901, 0, 157), 3: Track(1901, 16, 157), 4: Track(1902, 0, 105)}
"""By the number of players."""


def week(time: int) -> int:
    """The week of the year, from 1 to 52, or 0 on the start space."""
    return (time - 1) % WEEKS_A_YEAR + 1 if time else 0
