"""A form from a record's annotations, for moves, sheets, house rules and studies."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from msgspec import NODEFAULT, Meta, inspect

from stakes.core.data import NAME_LETTERS, Data, replace
from stakes.core.forms.prompts import Field, Option, line
from stakes.core.forms.validation import bare, describe

UNASKED = Meta(extra={"unasked": True})
"""Marks a field that `form` leaves out."""
_LONGEST_SLIDER = 20


def about(title: str, description: str = "", **shown: Any) -> Meta:
    """Marks a field as one to ask for, with its label and its hint.

    `shown` sets other parts of its `Field`, such as `extra=True`. With `labels`, a dictionary
    gives a choice's values their words, and `item` labels each line of a list.
    """
    return Meta(title=title, description=description, extra={"shown": shown} if shown else None)


def form(record: Any, values: Mapping[str, Any] | None = None) -> tuple[Field, ...]:
    """A field for each of the record type's, holding its value from `values` or its default."""
    values_by_name = values or {}
    fields = (field for field in _fields_of(record) if "unasked" not in _unwrap_type(field.type)[2])
    return tuple(
        _field(record, field, values_by_name.get(field.name, field.default)) for field in fields
    )


@cache
def asked(move: Any) -> dict[str, Field]:
    """Return a move's fields that have a title, by name. A short range is a slider."""
    titled = (field for field in _fields_of(move) if "title" in _unwrap_type(field.type)[1])
    return {field.name: _as_slider_if_short(_field(move, field, field.default)) for field in titled}


def _fields_of(record: Any) -> tuple[inspect.Field, ...]:
    described = describe(record)
    assert isinstance(described, inspect.StructType)
    return described.fields


def _as_slider_if_short(field: Field) -> Field:
    least, most = field.least or 0, field.most or 0
    if field.kind == "number" and field.required and most - least <= _LONGEST_SLIDER:
        return replace(field, kind="slider", value=least if field.value is None else field.value)
    return field


def _unwrap_type(kind: inspect.Type) -> tuple[inspect.Type, dict[str, Any], dict[str, Any]]:
    """The type itself, its title and description, and our own marks on it."""
    words: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        if isinstance(kind, inspect.Metadata):
            words, extra = (kind.extra_json_schema or {}) | words, (kind.extra or {}) | extra
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    return kind, words, extra


def _field(record: Any, field: inspect.Field, value: Any) -> Field:
    kind, words, marks = _unwrap_type(field.type)
    shown = dict(marks.get("shown", {}))
    label = words.get("title", field.name.replace("_", " ").capitalize())
    value = None if value is NODEFAULT or isinstance(value, Data) or value == () else value
    plain = Field(field.name, label, "line", field.required, value, words.get("description", ""))
    outer = bare(field.type)
    optional = isinstance(outer, inspect.UnionType) and outer.includes_none
    item = _unwrap_type(kind.item_type)[0] if isinstance(kind, inspect.VarTupleType) else None
    parts: dict[str, Any]
    match item or kind:
        case _ if "sheet" in marks:
            ready_made = tuple(Option(name, name) for name in marks["sheet"])
            parts = {"kind": "cast", "value": ()} if item else {"kind": "sheet", "required": True}
            parts["options"] = ready_made
        case inspect.LiteralType():
            labels = shown.pop("labels", {})
            literals = _literal_values(_hints(record)[field.name])
            options = (
                Option(str(literal), labels.get(literal, str(literal).replace("_", " ")))
                for literal in literals
            )
            parts = {"kind": "choices" if item else "choice", "required": not (item or optional)}
            parts["options"] = tuple(options)
        case inspect.StructType(cls=inner):
            parts = {"kind": "list" if item else "group", "required": False, "fields": form(inner)}
        case inspect.StrType(max_length=most) if item:
            row = line("", shown.pop("item", label), required=False)
            if (most or 0) > NAME_LETTERS:
                row = replace(row, kind="text", most=most)
            parts = {"kind": "list", "required": False, "fields": (row,)}
        case inspect.StrType(max_length=most):
            long = (most or 0) > NAME_LETTERS
            parts = {"kind": "text" if long else "line", "most": most or NAME_LETTERS}
        case inspect.BoolType() if not item:
            parts = {"kind": "flag", "required": False}
        case inspect.IntType(ge=int(least), le=most) if not item and (most or "most" in shown):
            parts = {"kind": "number", "required": not optional, "least": least, "most": most}
        case inspect.IntType() if not item:
            raise TypeError(f"No form can ask for {field.name}. A number needs both bounds.")
        case _:
            raise TypeError(
                f"No form can ask for {field.name}. Use text, a whole number, a flag, a Literal, "
                "a record, or a tuple of text, of a Literal or of records. For a dictionary, use "
                "a record, or a tuple of records that each have a name."
            )
    if isinstance(kind, inspect.VarTupleType) and "sheet" not in marks:
        parts["most"] = kind.max_length
    return replace(plain, **parts | shown)


@cache
def _hints(record: Any) -> dict[str, Any]:
    return get_type_hints(record)


def _literal_values(hint: Any) -> Sequence[Any]:
    """Return a Literal's values in the order written, which msgspec does not keep."""
    if get_origin(hint) is Literal:
        return get_args(hint)
    return [value for part in get_args(hint) for value in _literal_values(part)]
