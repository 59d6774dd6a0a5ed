"""Play without people: bots at a table, the lesson, the playtest, and the solver for two."""
