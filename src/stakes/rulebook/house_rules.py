"""A rulebook, with the house rules that it declares."""

from importlib.resources import files

from stakes.rulebook.book.public import public_text
from stakes.rulebook.book.reading import book_of
from stakes.rulebook.book.schema import Book, key_of
from stakes.rulebook.book.source import Faulty
from stakes.rulebook.book.trial import problems_of
from stakes.rules import Field, WrittenRules

EXAMPLES = ("close-calls", "blades-in-the-dark", "fate-accelerated", "24xx", "breathless")


def example(name: str) -> str:
    return (files(__package__) / "rulebooks" / f"{name}.toml").read_text(encoding="utf-8")


class Rules(WrittenRules):
    @property
    def book(self) -> Book:
        return book_of(self.rulebook)

    @property
    def numbers(self) -> dict[str, int]:
        """Each house rule, for formulas."""
        usual = {key_of(label): it.value for label, it in self.book.house_rules.items()}
        return usual | {name: int(value) for name, value in self.values}

    def public_text(self) -> str:
        return public_text(self.rulebook)

    def check(self) -> None:
        if problems := problems_of(self.rulebook):
            raise Faulty(problems)

    def declared(self) -> tuple[Field, ...]:
        return tuple(
            Field(key_of(label), label, "flag", False, bool(it.value), it.about)
            if it.is_switch
            else Field(key_of(label), label, "number", True, it.value, it.about, it.min, it.max)
            for label, it in self.book.house_rules.items()
        )
