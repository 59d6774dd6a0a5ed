"""A rulebook as it is written, before any name in it means anything.

`source` reads the TOML and knows each thing's line, and `records` fits that to the `schema`.
"""
