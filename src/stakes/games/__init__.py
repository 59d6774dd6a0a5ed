"""The games that ship with Stakes.

Each is a package with an entry point, and imports only `stakes.rules`, as an outside game does.
"""
