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
    """Each field is a dial: a bounded number, a flag or a choice. The defaults are plain play."""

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
    """The first few players are watched, and play a strategy if there is a word for one."""

    seats: int
    word: str = ""


@lru_cache(maxsize=256)
def strategy_for(word: str, kinds: Sequence[type[Strategy]]) -> Strategy | None:
    """None if the word starts with the tag of none of these."""
    tag, *dials = word.split(":")
    if not (kind := next((each for each in kinds if tag_of(each) == key_name(tag)), None)):
        return None
    try:
        return read(kind, dict(each.partition("=")[::2] for each in dials), loose=True)
    except Malformed as refusal:
        raise Malformed(f"In the bot {quoted(word)}: {refusal}") from refusal
