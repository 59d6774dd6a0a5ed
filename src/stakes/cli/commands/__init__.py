"""A module for each command, with a `run` that takes its parser and the rest of the line."""
