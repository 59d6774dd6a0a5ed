"""The moves of every game, each beside its events. Their prompts are shown in this order."""

from stakes.core import table_events
from stakes.table import opening, pictures
from stakes.table.moves import (
    bot_seats,
    by_post,
    dice,
    free_rolls,
    invitations,
    prepared,
    safety,
    scenes,
    seats,
    talk,
    undo,
)
from stakes.table.notebook import importing, pages, writing

MODULES = (
    *(safety, invitations, undo, talk, scenes, prepared, by_post, free_rolls, seats, dice),
    *(bot_seats, pages, writing, importing, pictures, opening, table_events),
)
