"""A rulebook, with the house rules that it declares, and the rulebooks that ship with Stakes."""

from importlib.resources import files

from stakes.rulebook.lab.checking import problems_of
from stakes.rulebook.reading.book import book_of
from stakes.rulebook.reading.public import public_text
from stakes.rulebook.reading.written.source import Faulty
from stakes.rulebook.running.book import Book
from stakes.rulebook.sheet import key_of
from stakes.rules import Field, WrittenRules

EXAMPLES = (
    "close-calls",
    "blades-in-the-dark",
    "fate-condensed",
    "ironsworn",
    "lasers-and-feelings",
    "24xx",
    "breathless",
    "bound-by-conviction",
    "name-your-price",
    "sealed-bids",
)


def example(name: str) -> str:
    return (files(__package__) / "rulebooks" / f"{name}.toml").read_text(encoding="utf-8")


class Rules(WrittenRules):
    @property
    def book(self) -> Book:
        return book_of(self.rulebook, self.language)

    @property
    def numbers(self) -> dict[str, int]:
        """Each house rule by key, for formulas."""
        return self.book.usual_rules | {name: int(value) for name, value in self.values}

    def public_text(self) -> str:
        return public_text(self.rulebook, self.language)

    def check(self) -> None:
        if problems := problems_of(self.rulebook):
            raise Faulty(problems)

    def declared(self) -> tuple[Field, ...]:
        return tuple(
            Field(key_of(label), label, "flag", False, bool(rule.value), rule.about)
            if rule.is_switch
            else Field(
                key_of(label), label, "number", True, rule.value, rule.about, rule.min, rule.max
            )
            for label, rule in self.book.house_rules.items()
        )
