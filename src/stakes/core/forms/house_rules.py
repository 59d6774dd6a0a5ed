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


class HouseRules(Data):
    """Each field is a number, a flag or a choice, with a default, annotated with `about`."""


class WrittenRules(HouseRules):
    """For a game that plays what a designer has written. The text declares the house rules."""

    rulebook: str = ""
    values: tuple[tuple[str, int | bool], ...] = ()
    """Those that are not as declared."""

    def declared(self) -> tuple[Field, ...]:
        """A number or a flag for each, at its usual value."""
        raise NotImplementedError

    def check(self) -> None:
        """Refuse a text that cannot be played. One that a table already has is never checked."""

    def public_text(self) -> str:
        """The text without what is for the GM alone."""
        return self.rulebook

    def with_rulebook(self, text: str) -> Self:
        """Each changed house rule is kept, if the new text allows it."""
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
        return {it.name: it.value for it in rules.declared()} | dict(rules.values)
    return asdict(rules)


def unusual(rules: HouseRules) -> dict[str, Any]:
    return dict(rules.values) if isinstance(rules, WrittenRules) else data.unusual(rules)


def recorded(rules: HouseRules) -> dict[str, Any]:
    """All that a table must store to have these again, whatever becomes of the defaults."""
    text = {"rulebook": rules.rulebook} if isinstance(rules, WrittenRules) else {}
    return text | settings(rules)


def restored(rules: R, stored: Mapping[str, Any]) -> R:
    """With changes that have been checked already."""
    if not isinstance(rules, WrittenRules):
        return replace(rules, **stored)
    fresh = type(rules)(stored.get("rulebook", rules.rulebook))
    now = {**dict(rules.values), **stored}
    values = (
        (it.name, now[it.name]) for it in fresh.declared() if now.get(it.name, it.value) != it.value
    )
    return replace(fresh, values=tuple(values))


def under(rules: R, rulebook: str) -> R:
    """With a rulebook's text, if one is given."""
    if rulebook and not isinstance(rules, WrittenRules):
        raise Malformed("Only the game “rulebook” takes a rulebook.")
    return rules.with_rulebook(rulebook) if isinstance(rules, WrittenRules) and rulebook else rules


def amend(rules: R, changes: Mapping[str, object]) -> R:
    """`rules` with these changes, which may be written as on a command line."""
    named = {key_name(name): value for name, value in changes.items()}
    if isinstance(rules, WrittenRules):
        return restored(
            rules, asdict(read(_record_of(rules.declared()), settings(rules) | named, loose=True))
        )
    return read(type(rules), asdict(rules) | named, loose=True)


def _record_of(declared: tuple[Field, ...]) -> Any:
    return _record(tuple((it.name, it.least, it.most) for it in declared))


@lru_cache(maxsize=256)
def _record(rules: tuple[tuple[str, int | None, int | None], ...]) -> Any:
    kinds: list[tuple[str, Any]] = [
        (name, bool if least is None else Annotated[int, Meta(ge=least, le=most)])
        for name, least, most in rules
    ]
    return defstruct("Rules", kinds)


@lru_cache(maxsize=256)
def form(rules: HouseRules) -> tuple[Field, ...]:
    if isinstance(rules, WrittenRules):
        return tuple(replace(it, value=settings(rules)[it.name]) for it in rules.declared())
    return fields.form(type(rules), asdict(rules))


def changed(rules: HouseRules) -> list[str]:
    """Those that are not as usual, each as NAME=VALUE."""
    return [f"{name}={spell(value)}" for name, value in unusual(rules).items()]


def in_words(rules: HouseRules, names: Container[str]) -> tuple[tuple[str, str], ...]:
    """These rules as their form shows them: each one's label and its value."""
    return tuple(
        (each.label, worded(each.value, each)) for each in form(rules) if each.name in names
    )


def worded(value: object, field: Field | None = None) -> str:
    """
    >>> worded(True), worded("next_die"), worded(None)
    ('on', 'next die', 'none')
    """
    if isinstance(value, bool):
        return "on" if value else "off"
    labels = {str(each.value): each.label for each in field.options} if field else {}
    return labels.get(str(value), spell(value).replace("_", " "))


def values_of(rule: Field) -> str:
    """What a rule can be, in a sentence."""
    if rule.kind == "number":
        return f"From {rule.least} to {rule.most:,}{'' if rule.required else ', or none'}."
    values = [str(each.value) for each in rule.options] or ["true", "false"]
    return f"One of {listed(values, 'or')}." if rule.kind in ("choice", "flag") else ""


def label(rules: HouseRules) -> str:
    return ", ".join(changed(rules)) or "usual rules"


def spell(value: object) -> str:
    """A rule's value as people write it."""
    return "none" if value is None else str(value).lower()
