"""Keeping the same cards out of a deck that a changed rulebook has added to, cut or reordered."""

from collections.abc import Iterator

from stakes.rulebook.running.book import Book, RandomTable
from stakes.rulebook.running.world import Holder, Value
from stakes.rulebook.sheets.lost_names import Became


def carried(table: Holder, new: Book, became: Became) -> Iterator[tuple[str, Value]]:
    """Yield the table's slot for each deck that is partly drawn, as the new rulebook has it."""
    for old in table.world.book.tables.values():
        deck, used = new.tables.get(became.deck(old.key)), old.used(table)
        if used and deck and deck.gets_used_up:
            heirs = _heirs(old, deck)
            yield deck.used_slot, tuple(heirs[row] for row in used if row in heirs)


def _heirs(old: RandomTable, new: RandomTable) -> dict[str, str]:
    """Pair rows by their words. If as many are left of each, those were reworded."""
    left, heirs, unmatched = [*new.rows], {}, []
    for row in old.rows:
        if same := [one for one in left if one.text.on_the_page == row.text.on_the_page]:
            heirs[str(row.low)] = str(same[0].low)
            left = [one for one in left if one is not same[0]]
        else:
            unmatched.append(row)
    reworded = zip(unmatched, left, strict=True) if len(unmatched) == len(left) else ()
    return heirs | {str(row.low): str(heir.low) for row, heir in reworded}
