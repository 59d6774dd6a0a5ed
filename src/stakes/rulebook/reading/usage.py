"""What some formulas use, and so who may know their results."""

from dataclasses import dataclass, field

from stakes.rulebook.reading.written.schema import SeenBy
from stakes.rulebook.running.parts import Part

_SECRECY = ("everyone", "owner", "gm")


@dataclass
class Usage:
    keys: set[str] = field(default_factory=set)
    parts: set[tuple[str, bool]] = field(default_factory=set)
    """The keys of parts and groups, each with whether it is read from the actor's own sheet."""
    seen_by: SeenBy = "everyone"
    """Who may know all of that."""
    opponent: bool = False
    letters: int = 0

    def keep_secret(self, seen_by: SeenBy) -> None:
        self.seen_by = max(self.seen_by, seen_by, key=_SECRECY.index)

    def set_secrets_aside(self) -> SeenBy:
        """Return who may know all so far, and count only what is used from here on."""
        seen_by, self.seen_by = self.seen_by, "everyone"
        return seen_by

    def keep_secret_of(self, part: Part, is_own: bool) -> None:
        self.keep_secret(part.seen_by if is_own or part.seen_by == "everyone" else "gm")
