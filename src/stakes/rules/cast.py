"""What a game with characters imports: sheets, NPCs, cards and file import."""

from stakes.core.forms.fields import UNASKED
from stakes.core.forms.validation import Fault, Unreadable, read
from stakes.core.sheets import pieces
from stakes.kits.cast.card_moves import Edit, Editing, Reassigned, copy_names
from stakes.kits.cast.characters import (
    ANYONE,
    KEPT,
    OWN,
    SECRET_NOTES,
    VISIBLE,
    CastState,
    Character,
    Sheet,
    character_field,
    characters_field,
    original,
    target_field,
)
from stakes.kits.cast.entering import CastMove, Hidden, entrances
from stakes.kits.cast.kit import Cast

__all__ = [
    "ANYONE",
    "KEPT",
    "OWN",
    "SECRET_NOTES",
    "UNASKED",
    "VISIBLE",
    "Cast",
    "CastMove",
    "CastState",
    "Character",
    "Edit",
    "Editing",
    "Fault",
    "Hidden",
    "Reassigned",
    "Sheet",
    "Unreadable",
    "character_field",
    "characters_field",
    "copy_names",
    "entrances",
    "original",
    "pieces",
    "read",
    "target_field",
]  # fmt: skip
