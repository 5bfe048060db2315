"""Turns the view of a match or a tournament into messages."""
