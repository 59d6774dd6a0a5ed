"""Strategies: ways to play, with dials that `stakes exploits` turns."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from stakes.core.data import Data, tag_of, unusual
from stakes.core.forms.house_rules import spell
from stakes.core.forms.validation import key_name, read
from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted


class Strategy(Data, tag_field="strategy"):
    """A way to play, which is plain play at its defaults.

    Each field is a dial: a bounded number, a flag or a choice.
    """

    seats: ClassVar[int] = 1
    """How many play it together."""

    def told(self) -> Iterable[str]:
        """What it does, as advice to a player: a sentence for each dial that is turned."""
        raise NotImplementedError

    @property
    def word(self) -> str:
        """What `--bots` takes, such as `sharp:price=7`."""
        dials = (f"{name}={spell(value)}" for name, value in unusual(self).items())
        return ":".join([tag_of(type(self)), *dials])

    @property
    def description(self) -> str:
        return " ".join(self.told())


class Trial(NamedTuple):
    """How many of the first players are watched, and the word for their strategy, if any."""

    seats: int
    word: str = ""


@lru_cache(maxsize=256)
def strategy_for(word: str, kinds: Sequence[type[Strategy]]) -> Strategy | None:
    """Return the strategy that a word describes, or None if its tag is of none of these kinds."""
    tag, *dials = word.split(":")
    kind = next((kind for kind in kinds if tag_of(kind) == key_name(tag)), None)
    if not kind:
        return None
    try:
        return read(kind, dict(dial.partition("=")[::2] for dial in dials), loose=True)
    except Malformed as refusal:
        raise Malformed(f"In the bot {quoted(word)}: {refusal}") from refusal
