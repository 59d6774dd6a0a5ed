"""A challenge, from its declaration through its answers and its dice to its result."""
