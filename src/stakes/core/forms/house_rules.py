"""House rules: a record whose annotations are all that forms, docs and checks need."""

from collections.abc import Container, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from msgspec import Meta, defstruct
from msgspec.structs import asdict

from stakes.core import data
from stakes.core.data import Data, replace
from stakes.core.forms import fields
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import Unreadable, key_name, read
from stakes.core.refusal import Malformed
from stakes.core.text.words import listed

LANGUAGE_KEY = "rulebook language"
"""Stored beside the house rules, none of whose names has a space."""


class HouseRules(Data):
    """A game's settings: numbers, flags and choices, each with a default and an `about`."""


class WrittenRules(HouseRules):
    """House rules that a designer's text declares, for a game that plays such a text."""

    rulebook: str = ""
    values: tuple[tuple[str, int | bool], ...] = ()
    """The rules that differ from their declared values."""
    language: int = 2
    """The version of its language that the text is read in, so that its meaning never changes."""

    def declared(self) -> tuple[Field, ...]:
        """Return a number or flag field for each declared rule, at its usual value."""
        raise NotImplementedError

    def check(self) -> None:
        """Refuse a text that cannot be played. One that a table already has is never checked."""

    def public_text(self) -> str:
        """The text without what is for the GM alone."""
        return self.rulebook

    def with_rulebook(self, text: str) -> Self:
        """Return the rules for a new text, keeping each changed rule that it allows."""
        fresh = type(self)(text)
        fresh.check()
        for name, value in self.values:
            with suppress(Unreadable):
                fresh = amend(fresh, {name: value})
        return fresh


class RuleSet(NamedTuple):
    """Some house rules that go together, and a sentence on what they are for."""

    rules: Mapping[str, Any]
    blurb: str


R = TypeVar("R", bound=HouseRules)


def settings(rules: HouseRules) -> dict[str, Any]:
    if isinstance(rules, WrittenRules):
        return {rule.name: rule.value for rule in rules.declared()} | dict(rules.values)
    return asdict(rules)


def unusual(rules: HouseRules) -> dict[str, Any]:
    return dict(rules.values) if isinstance(rules, WrittenRules) else data.unusual(rules)


def recorded(rules: HouseRules) -> dict[str, Any]:
    """Return what a table must store to restore these rules, even if the defaults change."""
    if isinstance(rules, WrittenRules):
        return {"rulebook": rules.rulebook, LANGUAGE_KEY: rules.language} | settings(rules)
    return settings(rules)


def restored(rules: R, stored: Mapping[str, Any]) -> R:
    """Return the rules with stored changes, which have been checked already."""
    if not isinstance(rules, WrittenRules):
        return replace(rules, **stored)
    language = stored.get(LANGUAGE_KEY, rules.language)
    fresh = type(rules)(stored.get("rulebook", rules.rulebook), (), language)
    current = {**dict(rules.values), **stored}
    values = (
        (rule.name, current[rule.name])
        for rule in fresh.declared()
        if current.get(rule.name, rule.value) != rule.value
    )
    return replace(fresh, values=tuple(values))


def under(rules: R, rulebook: str) -> R:
    """Return the rules with a rulebook's text, if one is given."""
    if rulebook and not isinstance(rules, WrittenRules):
        raise Malformed("Only the game “rulebook” takes a rulebook.")
    return rules.with_rulebook(rulebook) if isinstance(rules, WrittenRules) and rulebook else rules


def amend(rules: R, changes: Mapping[str, object]) -> R:
    """Return the rules with these changes, which may be written as on a command line."""
    named = {key_name(name): value for name, value in changes.items()}
    if isinstance(rules, WrittenRules):
        return restored(
            rules,
            asdict(read(_record_type_for(rules.declared()), settings(rules) | named, loose=True)),
        )
    return read(type(rules), asdict(rules) | named, loose=True)


def _record_type_for(declared: tuple[Field, ...]) -> Any:
    return _record_type(tuple((rule.name, rule.least, rule.most) for rule in declared))


@lru_cache(maxsize=256)
def _record_type(rules: tuple[tuple[str, int | None, int | None], ...]) -> Any:
    kinds: list[tuple[str, Any]] = [
        (name, bool if least is None else Annotated[int, Meta(ge=least, le=most)])
        for name, least, most in rules
    ]
    return defstruct("Rules", kinds)


@lru_cache(maxsize=256)
def form(rules: HouseRules) -> tuple[Field, ...]:
    if isinstance(rules, WrittenRules):
        return tuple(replace(rule, value=settings(rules)[rule.name]) for rule in rules.declared())
    return fields.form(type(rules), asdict(rules))


def changed(rules: HouseRules) -> list[str]:
    """Return NAME=VALUE for each rule that is not at its default."""
    return [f"{name}={spell(value)}" for name, value in unusual(rules).items()]


def in_words(rules: HouseRules, names: Container[str]) -> tuple[tuple[str, str], ...]:
    """Return the label and the value of each named rule, as its form shows them."""
    return tuple(
        (rule.label, worded(rule.value, rule)) for rule in form(rules) if rule.name in names
    )


def worded(value: object, field: Field | None = None) -> str:
    """Return a rule's value as its form shows it.

    >>> worded(True), worded("next_die"), worded(None)
    ('on', 'next die', 'none')
    """
    if isinstance(value, bool):
        return "on" if value else "off"
    labels = {str(option.value): option.label for option in field.options} if field else {}
    return labels.get(str(value), spell(value).replace("_", " "))


def values_of(rule: Field) -> str:
    """What a rule can be, in a sentence."""
    if rule.kind == "number":
        return f"From {rule.least} to {rule.most:,}{'' if rule.required else ', or none'}."
    values = [str(option.value) for option in rule.options] or ["true", "false"]
    return f"One of {listed(values, 'or')}." if rule.kind in ("choice", "flag") else ""


def label(rules: HouseRules) -> str:
    return ", ".join(changed(rules)) or "usual rules"


def spell(value: object) -> str:
    """A rule's value as people write it."""
    return "none" if value is None else str(value).lower()
