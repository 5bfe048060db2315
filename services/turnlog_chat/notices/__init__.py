"""What the bot says unasked: it follows the feeds, and tells channels and players the news."""
