"""Starting the server, and working out who can reach it."""
