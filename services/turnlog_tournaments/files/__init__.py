"""Reads the files that an organiser brings."""
