"""A challenge, from its declaration to its result. `phases` is the map of this folder."""
