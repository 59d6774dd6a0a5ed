"""Play without people: bots' tactics, standing answers, the lesson and the playtest."""
