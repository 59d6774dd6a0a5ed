"""Backups, and the ways back from damage.

A `repair` never writes to the damaged file. `pages` reads what it can from it, `rebuilding` puts
that in a new file and fills the gaps, and `cutting` ends each table where a gap is left.
"""
