"""The moves of every game, each beside its events. Their prompts are shown in this order."""

from stakes.core import table_events
from stakes.table import opening, pictures, posts
from stakes.table.moves import (
    bot_seats,
    by_post,
    dice,
    ending,
    feedback,
    free_rolls,
    invitations,
    naming,
    prepared,
    returning,
    safety,
    scenes,
    seats,
    talk,
    undo,
)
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
