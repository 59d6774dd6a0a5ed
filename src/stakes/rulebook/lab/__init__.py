"""A rulebook with nobody at the table: its faults in play, its exact odds, and its bots.

Each of these runs the machine with `Players` of its own, and with no events.
"""
