"""Starting the `server` with its `settings`: its `listening` socket, `reach` and any `tunnel`."""
