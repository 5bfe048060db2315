"""The outside, as commands meet it: the terminal, files, settings and Redis."""
