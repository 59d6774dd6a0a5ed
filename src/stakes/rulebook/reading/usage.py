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
    opponent: bool = False
    letters: int = 0

    @contextmanager
    def apart(self) -> Iterator[Reads]:
        """Yield what comes to hold just the parts that are read within the block."""
        before, self.parts = self.parts, set()
        yield self.parts
        self.parts = before | self.parts
