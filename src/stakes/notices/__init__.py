"""Tells people, on other services, that their table has moved.

A notice's `wording` is stored in the outbox with the move that caused it. The `courier` sends it
later, and tries again if it must, to an address that one of the allowed `services` recognises.
"""
