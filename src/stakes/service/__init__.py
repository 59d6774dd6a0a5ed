"""The tables that are running. It knows no HTTP and no HTML.

A `Room` does one piece of work at a time: it asks its `Table` for an entry, commits that, and only
then wakes its `Connections`. `Rooms` brings tables into memory and lets them go, a `Presenter`
builds each view once, and `Upkeep` looks after the store meanwhile.
"""
