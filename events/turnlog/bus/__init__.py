"""Redis: its keys, the connection, and the client that every service uses."""
