"""A referee for board games that other software talks to by messages."""
