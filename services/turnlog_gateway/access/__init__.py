"""Who is calling, whom they may speak for, and how much they may ask."""
