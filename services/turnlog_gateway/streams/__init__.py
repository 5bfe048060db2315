"""Following the feeds for callers: where each is, whom a record concerns, and what is sent."""
