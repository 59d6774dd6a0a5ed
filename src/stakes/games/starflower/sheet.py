"""A character's sheet: a name and its Qualities."""

from collections.abc import Sequence
from typing import Annotated

from stakes.rules import Data, Meta, Name, Phrase, about, cast, distinct, match, replace

MOST_QUALITIES = 100
NPC_PLACES = ("profession", "distinction", "other")
Qualities = Annotated[tuple[Name, ...], Meta(max_length=MOST_QUALITIES)]
Facts = tuple[tuple[str, str], ...]
_HINT = "Short phrases, such as “Expert swordsman”. Flaws earn points when others compel them."


class Origin(Data):
    quality: Name
    source: Name
    """Where the Quality came from, such as "fit", "unfit" or "unlike Wren"."""


class Sheet(cast.Sheet):
    """A player's character lists `qualities`. An NPC has the other three."""

    secret_parts = cast.Sheet.secret_parts | {"secret_qualities": ()}

    qualities: Annotated[Qualities, about("Qualities", _HINT, item="Quality")] = ()
    profession: Annotated[Phrase, about("Profession")] = ""
    distinction: Annotated[Phrase, about("What sets them apart in it")] = ""
    other: Annotated[Phrase, about("One more Quality")] = ""
    secret_qualities: Annotated[
        Qualities,
        about(
            "Secret Qualities",
            "Only its own seat and the GM know of one, until it is named in a bid or a rejection.",
            item="Secret Quality",
        ),
    ] = ()
    origins: Annotated[tuple[Origin, ...], cast.UNASKED] = ()

    def all_qualities(self) -> tuple[str, ...]:
        written = self.profession, self.distinction, self.other, *self.qualities
        return distinct(filter(None, written))

    def as_character(self) -> "Sheet":
        return self._with_public(self.all_qualities(), ())

    def as_npc(self, most: int = len(NPC_PLACES)) -> "Sheet":
        """Return the sheet with its first Qualities in an NPC's three places."""
        if not self.qualities and len(self.all_qualities()) <= most:
            return self._with_public((), (self.profession, self.distinction, self.other))
        return self._with_public((), self.all_qualities()[:most])

    def with_qualities(self, *origins: Origin) -> "Sheet":
        qualities = (*self.qualities, *(origin.quality for origin in origins))
        return replace(self, qualities=qualities, origins=(*self.origins, *origins)).as_character()

    def _with_public(self, qualities: tuple[str, ...], places: tuple[str, ...]) -> "Sheet":
        """Return the sheet with these public Qualities, less the secrets and origins gone stale."""
        public = (*qualities, *places)
        origins = {match(origin.quality, public): origin.source for origin in self.origins}
        return replace(
            self,
            qualities=qualities,
            **dict(zip(NPC_PLACES, (*places, "", "", ""), strict=False)),
            secret_qualities=distinct(
                quality for quality in self.secret_qualities if not match(quality, public)
            ),
            origins=tuple(
                Origin(quality, source) for quality, source in origins.items() if quality
            ),
        )

    def facts(self) -> Facts:
        return _fact("Qualities", self.all_qualities())

    def changes_from(self, was: "Sheet") -> Facts:
        had, has = was.all_qualities(), self.all_qualities()
        gains, losses = (
            [quality for quality in has if quality not in had],
            [quality for quality in had if quality not in has],
        )
        return _fact("Gains", gains) + _fact("Loses", losses)


def _fact(label: str, qualities: Sequence[str]) -> Facts:
    return ((label, " · ".join(qualities)),) if qualities else ()
