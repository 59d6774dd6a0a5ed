"""Starting the `server` with its `settings`: its `listening`, `reach`, `sharing` and `tunnel`."""
