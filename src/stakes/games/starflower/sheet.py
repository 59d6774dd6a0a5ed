"""A character's sheet: a name and its Qualities."""

from collections.abc import Sequence
from typing import Annotated

from stakes.rules import Meta, Name, Phrase, about, cast, distinct

MOST_QUALITIES = 100
NPC_PLACES = ("profession", "distinction", "other")
Qualities = Annotated[tuple[Name, ...], Meta(max_length=MOST_QUALITIES)]
Facts = tuple[tuple[str, str], ...]
_HINT = "Short phrases, such as “Expert swordsman”. Flaws earn points when others compel them."


class Sheet(cast.Sheet):
    """A player's character lists `qualities`. An NPC has the other three."""

    qualities: Annotated[Qualities, about("Qualities", _HINT, item="Quality")] = ()
    profession: Annotated[Phrase, about("Profession")] = ""
    distinction: Annotated[Phrase, about("What sets them apart in it")] = ""
    other: Annotated[Phrase, about("One more Quality")] = ""

    def all_qualities(self) -> tuple[str, ...]:
        written = self.profession, self.distinction, self.other, *self.qualities
        return distinct(filter(None, written))

    def as_character(self) -> "Sheet":
        return Sheet(self.name, self.all_qualities())

    def as_npc(self, most: int = len(NPC_PLACES)) -> "Sheet":
        """Its first Qualities in an NPC's three places."""
        if not self.qualities and len(self.all_qualities()) <= most:
            return self
        return Sheet(self.name, (), *self.all_qualities()[:most])

    def facts(self) -> Facts:
        return _fact("Qualities", self.all_qualities())

    def changes_from(self, was: "Sheet") -> Facts:
        had, has = was.all_qualities(), self.all_qualities()
        gains, losses = [q for q in has if q not in had], [q for q in had if q not in has]
        return _fact("Gains", gains) + _fact("Loses", losses)


def _fact(label: str, qualities: Sequence[str]) -> Facts:
    return ((label, " · ".join(qualities)),) if qualities else ()
