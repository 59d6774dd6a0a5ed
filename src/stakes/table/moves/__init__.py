"""The moves of every game, each beside its events. Their prompts are shown in this order."""

from stakes.core import table_events
from stakes.table import opening
from stakes.table.moves import (
    bot_seats,
    by_post,
    dice,
    free_rolls,
    invitations,
    safety,
    scenes,
    seats,
    talk,
    undo,
)

MODULES = (
    *(safety, invitations, undo, talk, scenes, by_post, free_rolls, seats, dice, bot_seats),
    *(opening, table_events),
)
