"""The moves of every game, each beside its events. Their prompts are shown in this order."""

from stakes.core import table_events
from stakes.table import opening, pictures, posts
from stakes.table.moves import (
    by_post,
    dice,
    ending,
    feedback,
    naming,
    prepared,
    safety,
    scenes,
    undo,
)
from stakes.table.moves.posting import free_rolls, talk
from stakes.table.moves.seating import bot_seats, invitations, returning, seats
from stakes.table.notebook import events, importing, sharing, writing

MODULES = (
    safety,
    returning,
    invitations,
    undo,
    talk,
    scenes,
    prepared,
    ending,
    feedback,
    by_post,
    free_rolls,
    seats,
    naming,
    dice,
    bot_seats,
    events,
    writing,
    sharing,
    importing,
    pictures,
    posts,
    opening,
    table_events,
)
