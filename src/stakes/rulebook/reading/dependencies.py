"""What each value of a sheet is worked out from: it may not be itself, and may be a secret."""

from copy import copy
from graphlib import CycleError, TopologicalSorter

from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.usage import Reads, Usage
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.written.schema import SeenBy
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import Kind, Part, strictest
from stakes.rules import quoted

_OF_A_THING = " of a thing"


class Dependencies:
    def __init__(self, reader: Reader, sheets: Scope) -> None:
        self._reader, self._sheets = reader, sheets
        self._names: dict[str, tuple[set[str], Path]] = {}
        """By each value's key, the names that it is worked out from."""
        self._reads: dict[Part, Reads] = {}

    def note(self, part: Part, usage: Usage, at: Path, on_things: bool) -> None:
        def named(key: str) -> str:
            return key + _OF_A_THING if on_things and key in self._sheets.thing_keys else key

        self._names.setdefault(named(part.key), (set(), at))[0].update(map(named, usage.keys))
        self._reads.setdefault(part, set()).update(usage.parts)

    def require_no_ring(self) -> None:
        try:
            TopologicalSorter({key: names for key, (names, _) in self._names.items()}).prepare()
        except CycleError as error:
            ring = (quoted(key.removesuffix(_OF_A_THING)) for key in error.args[1][::-1])
            cause = f"{' is worked out from '.join(ring)}, which never ends. Change one."
            self._reader.fault(self._names[error.args[1][-1]][1], cause)

    def spread_secrets(self) -> None:
        """Make each value as secret as all that it follows from, on each kind of sheet."""
        has_spread = True
        while has_spread:
            has_spread = False
            for kind in self._reader.book.every_kind:
                for part in [*kind.parts.values()]:
                    if (seen_by := self._secrecy(kind, part)) != part.seen_by:
                        self._hide(kind, part, seen_by)
                        has_spread = True

    def _secrecy(self, kind: Kind, part: Part) -> SeenBy:
        seen_by = {part.seen_by}
        for key, is_own in self._reads.get(part, ()):
            for source in parts_meant(self._reader.book, key, kind if is_own else None):
                seen_by.add(source.seen_by if is_own or source.seen_by == "everyone" else "gm")
        return strictest(seen_by)

    def _hide(self, kind: Kind, part: Part, seen_by: SeenBy) -> None:
        """Hide a copy, since another kind may have borrowed the part, or lent it."""
        hidden = kind.parts[part.key] = copy(part)
        hidden.seen_by, self._reads[hidden] = seen_by, self._reads[part]
        self._sheets.parts[part.key].append(hidden)


def parts_meant(book: Book, key: str, on: Kind | None = None) -> list[Part]:
    """Return the parts that a name means on one kind of sheet, or else may mean on any."""
    kinds = (on, book.table, book.gm) if on else book.every_kind
    found = [[one.parts[key]] if key in one.parts else one.in_group(key) for one in kinds]
    return next(filter(None, found), []) if on else [part for own in found for part in own]


def unseen_by_players(book: Book, reads: Reads, of_foes_too: bool = False) -> Part | None:
    """Return a part that a player's character reads here, and that only the GM sees."""
    meant = (
        part
        for key, is_own in sorted(reads)
        for part in parts_meant(book, key, None if of_foes_too and not is_own else book.main)
    )
    return next((part for part in meant if part.seen_by == "gm"), None)
