"""Harm: the arithmetic of `shock`, the `wounds` that the story records, and `care`."""
