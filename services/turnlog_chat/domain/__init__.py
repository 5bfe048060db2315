"""Messages, buttons, names and the steps of a turn. No Redis, and no particular platform."""
