"""Fills in a prompt's form, as someone with no plan would."""

from collections.abc import Iterable
from random import Random
from typing import Any

from stakes.core.forms.prompts import Field, Prompt

_WORDS = ("Ash", "Birch", "Cedar", "Dace", "Elm", "Fen", "Gorse", "Holt", "Ivy", "Juniper")
_SPREAD = 10
"""Numbers stay this close to their least, since most bounds are far beyond any use."""


def usual(prompt: Prompt) -> dict[str, Any]:
    """The move with each field at its `value`."""
    values = {field.name: field.value for field in prompt.fields if field.value is not None}
    return {"move": prompt.move, **values, **prompt.given}


def at_random(prompt: Prompt, random: Random) -> dict[str, Any]:
    return {"move": prompt.move, **fill(prompt.fields, random), **prompt.given}


def fill(fields: Iterable[Field], random: Random) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in fields:
        if field.unless and values.get(field.unless) is not None:
            continue
        value = _random_value(field, values, random)
        if field.required or (
            value is not None and random.random() < (0.15 if field.extra else 0.7)
        ):
            values[field.name] = value
        elif field.value is not None:
            values[field.name] = field.value
    return values


def _random_value(field: Field, values: dict[str, Any], random: Random) -> Any:
    options = [
        option.value
        for option in field.options
        if all(values.get(name) in allowed for name, allowed in option.when.items())
    ]
    least, most = field.least or 0, field.most or 0
    match field.kind:
        case "line" | "text" | "file":
            return None if field.among else random.choice(_WORDS)
        case "number" | "slider":
            low = min(max(least, -2), most)
            return random.randint(low, min(most, low + _SPREAD))
        case "faces":
            return [random.randint(1, most) for _ in range(field.count or 0)]
        case "picture":
            return None
        case "flag":
            return random.random() < 0.3
        case "choice":
            return random.choice(options) if options else None
        case "choices":
            return random.sample(options, min(len(options), random.choice((0, 1, 1, 1, 2))))
        case "group":
            return fill(field.fields, random)
        case "list":
            rows = [fill(field.fields, random) for _ in range(random.randint(0, 2))]
            return rows if field.fields[0].name else [row.get("", "Plain") for row in rows]
    return [{"name": name} for name in random.sample(_WORDS, 2)]
