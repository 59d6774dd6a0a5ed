"""A move, from its first choice to its outcome and what that changes."""
