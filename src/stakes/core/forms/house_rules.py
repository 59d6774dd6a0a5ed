"""House rules: a record whose annotations are all that forms, docs and checks need."""

from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import asdict

from stakes.core.data import Data, unusual
from stakes.core.forms import fields
from stakes.core.forms.prompts import Field
from stakes.core.forms.validation import key_name, read
from stakes.core.text.words import listed


class HouseRules(Data):
    """Each field is a number, a flag or a choice, with a default, annotated with `about`."""


class RuleSet(NamedTuple):
    """Some house rules that go together, and a sentence on what they are for."""

    rules: Mapping[str, Any]
    blurb: str


R = TypeVar("R", bound=HouseRules)


def settings(rules: HouseRules) -> dict[str, Any]:
    return asdict(rules)


def amend(rules: R, changes: Mapping[str, object]) -> R:
    """`rules` with these changes, which may be written as on a command line."""
    named = {key_name(name): value for name, value in changes.items()}
    return read(type(rules), asdict(rules) | named, loose=True)


@lru_cache(maxsize=256)
def form(rules: HouseRules) -> tuple[Field, ...]:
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
