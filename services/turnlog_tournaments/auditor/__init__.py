"""Checks a tournament's bundle offline, and says what it found."""
