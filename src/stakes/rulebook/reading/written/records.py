"""Fits what is written to the schema's records, with the short ways of writing each."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from stakes.rulebook.reading.written.source import Path, Source
from stakes.rulebook.reading.written.unsaid import Unsaid
from stakes.rulebook.sheet import key_of
from stakes.rules import Name, quoted, replace
from stakes.rules.cast import Unreadable, read

T = TypeVar("T")
Entry = tuple[str, Any, Path]
"""A thing's label, what is written for it, and where."""
_LIKE_A_STEP = re.compile(r"""[a-z_.]+ *[-+−]?= *\S|(make|draw|gain [\w.]+) +"|end game$""")
_TRIGGERS = ("at_zero", "at_max", "past_max", "past_min", "full")


class Records:
    def __init__(self, source: Source, unsaid: Unsaid) -> None:
        self.fault, self._unsaid = source.fault, unsaid

    def entries(self, table: Any, at: Path, most: int) -> Iterator[Entry]:
        if not isinstance(table, dict):
            self.fault(at, f"{quoted(at[-1])} holds things by name, as in [{at[-1]}.Name].")
            return
        if len(table) > most:
            self.fault(at, f"{quoted(at[-1])} can hold at most {most}. Remove some.")
        seen: set[str] = set()
        for written, raw in [*table.items()][:most]:
            if label := self.value(Name, written, at):
                if (
                    key := label.casefold()
                    if label[0] in "+-−" or label[-1] in "+-−"
                    else key_of(label) or label
                ) in seen:
                    self.fault([*at, written], f"{quoted(label)} is given twice. Rename one.")
                seen.add(key)
                yield label, raw, [*at, written]

    def value(self, kind: Any, raw: Any, at: Path) -> Any:
        """Return what can be read of it, so that one fault hides no other. None if nothing can."""
        raw = self._unsaid.without_comments(kind, raw)
        for is_retry in (False, True):
            try:
                return read(kind, raw, loose=True)
            except Unreadable as unreadable:
                faults = unreadable.faults
            for fault in () if is_retry else faults:
                self.fault(
                    [*at, *fault.path], str(replace(fault, path=fault.path or tuple(at[-1:])))
                )
            if isinstance(raw, Mapping):
                faulty = {key_of(str(fault.path[0])) for fault in faults if fault.path}
                raw = {key: part for key, part in raw.items() if key_of(key) not in faulty}
        return None

    def record(self, kind: type[T], raw: Any, at: Path, short: str = "") -> T:
        """Read a record, which if it is written as words alone has those as its `short` key."""
        triggers = (part for key, part in by_key(raw).items() if key in _TRIGGERS)
        for words in (raw,) if short == "text" else triggers:
            if isinstance(words, str) and _LIKE_A_STEP.match(words):
                fix = "To have it happen, write { do = '…' } round it."
                self.fault(at, f"{quoted(words)} would only be told. {fix}", words)
        if short and not isinstance(raw, Mapping):
            raw = {short: raw}
        if isinstance(raw, Mapping):
            raw = {key: _in_full(kind, key_of(key), part) for key, part in raw.items()}
        record: T | None = self.value(kind, raw, at)
        return kind() if record is None else record


def by_key(table: Any) -> dict[str, Any]:
    """Return a table's parts by key, so that letter case and spacing do not matter."""
    return {key_of(name): part for name, part in table.items()} if isinstance(table, dict) else {}


def _in_full(kind: type, key: str, written: Any) -> Any:
    if key == "from" and isinstance(written, str):
        return [written]
    if key in ("options", "choose") and isinstance(written, list):
        return {str(label): {} for label in written}
    if key == "when" and kind.__name__ != "SideResult" and not isinstance(written, dict):
        return {"": written}
    if key in _TRIGGERS and isinstance(written, str):
        return {"text": written}
    if key in ("do", "changes", "cost") and isinstance(written, list):
        return "\n".join(map(str, written))
    if key in ("usual", "main") and isinstance(written, bool):
        return str(int(written))
    return written
