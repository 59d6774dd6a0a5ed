"""A sheet of whatever game, as it is written down, and the spelling of a rulebook's names."""

import re
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from stakes.rules import Phrase, Text, cast, replace, secrets_apart


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Return a name as formulas write it.

    >>> key_of("Devil’s bargain")
    'devils_bargain'
    """
    return re.sub(r"\W+", "_", re.sub("['’]", "", normalize("NFKC", name).casefold())).strip("_")


class Sheet(cast.Sheet, omit_defaults=True):
    secret_parts = {"secret_notes": "", "secret_values": {}}

    ratings: dict[str, Any] = {}
    """By label, a number."""
    traits: dict[str, Any] = {}
    """By a list's label and then a trait's name, its rating, or 1 if it has none."""
    notes: Text = ""
    words: dict[str, Any] = {}
    """By label, each pick and each text."""
    kind: Phrase = ""
    """Its kind of sheet, if that is not the players'."""
    secret_values: dict[str, Any] = {}
    """By label, whatever of those three is not for everyone."""

    @property
    def by_label(self) -> dict[str, Any]:
        return self.ratings | self.traits | self.words | self.secret_values

    def with_notes_parted(self) -> "Sheet":
        """Return the sheet with any secret part of its notes moved to its secret notes."""
        notes, secrets = secrets_apart(self.notes)
        return replace(self, notes=notes, secret_notes=f"{self.secret_notes}\n\n{secrets}".strip())

    def rows(self) -> tuple[tuple[str, str], ...]:
        ratings = ((label, str(rating)) for label, rating in self.ratings.items())
        traits = (
            (label, ", ".join(name if n == 1 else f"{name} {n}" for name, n in held.items()))
            for label, held in self.traits.items()
        )
        rows = *self.words.items(), *ratings, *traits, ("Notes", self.notes)
        return tuple((label, words) for label, words in rows if words)
