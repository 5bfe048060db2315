"""What the bot does when asked. `routing` has the table of commands."""
