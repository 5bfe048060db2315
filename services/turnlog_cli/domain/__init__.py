"""Reading, checking and narrating logs. Nothing here touches a file, a terminal or Redis."""
