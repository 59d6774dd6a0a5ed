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

_FROM_NONE = (1, 2, 4, 7, 10, 14, 20)
"""For a number that is not set, such as a cap, there is nowhere to step from."""


def single_changes(
    base: Variant, steps: Sequence[int], among: Collection[str] = ()
) -> list[Changes]:
    """Each other choice of each rule, and each number moved by these steps either way."""
    fields = (it for it in house_rules.form(base.rules) if not among or it.name in among)
    return [{it.name: value} for it in fields for value in _others(it, steps)]


def _others(field: Field, steps: Sequence[int]) -> Iterable[Any]:
    if field.kind == "flag":
        return [not field.value]
    if field.kind == "choice":
        return [each.value for each in field.options if each.value != str(field.value)]
    if field.kind != "number":
        return []
    near: Iterable[int] = _FROM_NONE
    if field.value is not None:
        near = (field.value + way * step for step in steps for way in (-1, 1))
    within = (min(max(each, field.least or 0), field.most or 0) for each in near)
    return [each for each in dict.fromkeys(within) if each != field.value]


def milder(base: Variant, changes: Changes) -> Iterator[Changes]:
    """The same with one change left out, or with one number less far from where it was."""
    for name, value in changes.items():
        yield {other: it for other, it in changes.items() if other != name}
        if type(was := settings(base.rules)[name]) is int and type(value) is int:
            between = range(was, value, 1 if value > was else -1)[1:]
            yield from ({**changes, name: it} for it in between[:: -1 - len(between) // 8])


def around(base: Variant, changes: Changes) -> Iterator[Changes]:
    """The same with one number a little more or less, to fall between the steps that were tried."""
    for name, value in changes.items():
        if type(value) is int:
            far = abs(value - (settings(base.rules)[name] or 0))
            steps = {1, far // 4, far // 2} - {0}
            yield from ({**changes, name: value + it * way} for it in steps for way in (-1, 1))


def size(base: Variant, changes: Changes) -> tuple[int, float]:
    """How many rules change, and then how far. A choice counts as much as doubling a number."""
    was = settings(base.rules)
    far = (
        abs(value - was[name]) / max(1, abs(was[name]))
        if type(value) is type(was[name]) is int
        else 1
        for name, value in changes.items()
    )
    return len(changes), round(sum(far), 9)


def label(changes: Changes) -> str:
    return ", ".join(f"{name}={spell(it)}" for name, it in changes.items()) or "as it is"


def under(
    base: Variant, candidates: Iterable[Changes], named: bool = False
) -> list[tuple[Changes, Variant]]:
    """Those that can be played, each with its variant. Unless `named`, those worth trying."""
    found = []
    for changes in candidates:
        try:
            base.playtest.check(rules := amend(base.rules, changes))
        except Refusal:
            continue
        if named or not changes or base.playtest.worth_trying(rules):
            found.append((changes, replace(base, label=label(changes), rules=rules)))
    return found
