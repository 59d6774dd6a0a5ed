"""The tables that are in use: each in a `room`, with its `connections` and what they are shown."""
