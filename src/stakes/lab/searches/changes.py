"""Changes to house rules: which are worth trying, and how large each is."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from stakes.core.data import replace
from stakes.core.forms import house_rules
from stakes.core.forms.house_rules import amend, settings, spell
from stakes.core.forms.prompts import Field
from stakes.core.refusal import Refusal
from stakes.lab.variants import Variant

Changes = Mapping[str, Any]

_A_FEW = 3
_FROM_NONE = (1, 2, 4, 7, 10, 14, 20)
"""The values to try for a number that is not set, such as a cap."""


def single_changes(
    base: Variant, steps: Sequence[int], among: Collection[str] = ()
) -> list[Changes]:
    """Return each other choice of each rule, and each number moved by these steps either way."""
    fields = (field for field in house_rules.form(base.rules) if not among or field.name in among)
    return [{field.name: value} for field in fields for value in _other_values(field, steps)]


def is_moderate(base: Variant, changes: Changes) -> bool:
    """Return whether each number stays within half and double what it is, or a few above."""
    was = settings(base.rules)
    pairs = ((was[name], now) for name, now in changes.items() if type(was[name]) is int)
    return all(
        max(1, was // 2) <= now <= max(2 * was, was + _A_FEW)
        if was > 0
        else abs(now - was) <= max(_A_FEW, -was)
        for was, now in pairs
    )


def _other_values(field: Field, steps: Sequence[int]) -> Iterable[Any]:
    if field.kind == "flag":
        return [not field.value]
    if field.kind == "choice":
        return [option.value for option in field.options if option.value != str(field.value)]
    if field.kind != "number":
        return []
    near: Iterable[int] = _FROM_NONE
    if field.value is not None:
        near = (field.value + way * step for step in steps for way in (-1, 1))
    within = (min(max(number, field.least or 0), field.most or 0) for number in near)
    return [number for number in dict.fromkeys(within) if number != field.value]


def milder(base: Variant, changes: Changes) -> Iterator[Changes]:
    """Yield the changes with one left out, or with one number less far from where it was."""
    for name, value in changes.items():
        yield {rule: setting for rule, setting in changes.items() if rule != name}
        if type(was := settings(base.rules)[name]) is int and type(value) is int:
            between = range(was, value, 1 if value > was else -1)[1:]
            yield from ({**changes, name: number} for number in between[:: -1 - len(between) // 8])


def nearby(base: Variant, changes: Changes) -> Iterator[Changes]:
    """Yield the changes with one number nudged, to fall between the steps that were tried."""
    for name, value in changes.items():
        if type(value) is int:
            far = abs(value - (settings(base.rules)[name] or 0))
            steps = {1, far // 4, far // 2} - {0}
            yield from ({**changes, name: value + step * way} for step in steps for way in (-1, 1))


def size(base: Variant, changes: Changes) -> tuple[int, float]:
    """Return how many rules change, and how far. A choice counts like doubling a number."""
    was = settings(base.rules)
    far = (
        abs(value - was[name]) / max(1, abs(was[name]))
        if type(value) is type(was[name]) is int
        else 1
        for name, value in changes.items()
    )
    return len(changes), round(sum(far), 9)


def label(changes: Changes) -> str:
    return ", ".join(f"{name}={spell(value)}" for name, value in changes.items()) or "as it is"


def playable_variants(
    base: Variant, candidates: Iterable[Changes], named: bool = False
) -> list[tuple[Changes, Variant]]:
    """Return the playable candidates with their variants.

    Unless the designer has `named` them, they are only those that a designer would consider.
    """
    playable = []
    for changes in candidates:
        try:
            rules = amend(base.rules, changes)
            base.playtest.check(rules)
        except Refusal:
            continue
        if (
            named
            or not changes
            or (is_moderate(base, changes) and base.playtest.worth_trying(rules))
        ):
            playable.append((changes, replace(base, label=label(changes), rules=rules)))
    return playable
