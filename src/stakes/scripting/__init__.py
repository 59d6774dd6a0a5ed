"""Stakes from Python, with no server: a `table` to play at, and the `lab` as plain functions."""
