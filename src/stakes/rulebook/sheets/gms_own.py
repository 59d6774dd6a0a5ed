"""What only the GM sees of a player's character.

A player has all of their own sheet, so these values are kept among what play has changed.
"""

from stakes.rulebook import writing
from stakes.rulebook.playing.events import Changed
from stakes.rulebook.running.parts import ROLLED, Kind
from stakes.rulebook.running.world import Holder, Value
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import THE_GM, Events, replace


def without(holder: Holder, sheet: Sheet) -> Sheet:
    """Return a sheet as its player may have it."""
    known = {
        label: value
        for label, value in sheet.secret_values.items()
        if not _is_the_gms(holder.kind, label)
    }
    return writing.settled(holder.world.book, replace(sheet, secret_values=known))


def kept(holder: Holder, sheet: Sheet, is_an_edit: bool) -> Events:
    """Return what keeps the rest. Only an edit takes the place of what play has changed."""
    slots: dict[str, Value | None] = {}
    for slot, value in holder.kind.slots_of(sheet).items():
        if _is_the_gms(holder.kind, slot) and not (is_an_edit and holder.values.get(slot) == value):
            slots |= {slot: value} if is_an_edit or slot not in holder.now else {}
            slots |= {slot + ROLLED: value} if type(value) is int and "/" not in slot else {}
    return [Changed(heard_by=THE_GM, holder=holder.id, slots=slots)] if slots else []


def _is_the_gms(kind: Kind, slot: str) -> bool:
    part = kind.part_at(slot) or kind.parts.get(key_of(slot))
    return part is not None and part.seen_by == "gm"
