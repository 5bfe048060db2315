"""A tournament for people to read: sentences, and sheets as text or CSV."""
