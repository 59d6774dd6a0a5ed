"""Getting a seat at a table, moving there, and hearing of moves."""
