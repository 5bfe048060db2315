"""One person's seat at a match, in a terminal."""
