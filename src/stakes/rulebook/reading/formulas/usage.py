"""What some formulas use."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

Reads = set[tuple[str, bool]]
"""The keys of parts and groups, each with whether it is read from the actor's own sheet."""


@dataclass
class Usage:
    keys: set[str] = field(default_factory=set)
    parts: Reads = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """The move's own."""
    made: set[str] = field(default_factory=set)
    """The keys of the moves that it makes."""
    left_by: set[str] = field(default_factory=set)
    """Those of the moves whose names it reads."""
    unopposed: set[str] = field(default_factory=set)
    """Those of the moves that it makes without saying against whom."""
    opponent: bool = False
    letters: int = 0

    @contextmanager
    def apart(self) -> Iterator["Usage"]:
        """Yield what comes to hold just the parts and names that are read within the block."""
        parts, names, within = self.parts, self.names, Usage()
        self.parts, self.names = within.parts, within.names
        yield within
        parts |= within.parts
        names |= within.names
        self.parts, self.names = parts, names
