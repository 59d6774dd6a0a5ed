"""Prompts: the moves that a seat has now, with their fields and bounds.

The browser builds every form from these, so it repeats no rule.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from stakes.core.data import NAME_LETTERS, TEXT_LETTERS, Data, replace
from stakes.core.refusal import Refusal
from stakes.core.words import listed

Place = Literal["now", "start", "play", "thread", "menu", "card"]
"""Where a prompt is shown: open at the foot of the page; there too, but as a large button that
opens its form; as a main button, which those with one `about` share; on its thread's card in the
story; in the menu; or only where a card's shortcut opens it."""


class Option(Data, omit_defaults=True):
    value: str | int
    label: str
    note: str = ""
    when: dict[str, tuple[Any, ...]] = {}
    """Offered only while each of these fields has one of the values given."""
    extra: bool = False
    """Seldom wanted, so folded away."""
    sets: dict[str, Any] = {}
    """Choosing it gives other fields these values, which can then be changed."""


class Field(Data, omit_defaults=True):
    name: str
    label: str
    kind: Literal[
        "line",
        "text",
        "number",
        "slider",
        "faces",
        "flag",
        "choice",
        "choices",
        "group",
        "list",
        "sheets",
        "sheet",
        "cast",
    ]
    required: bool = False
    value: Any = None
    hint: str = ""
    least: int | None = None
    most: int | None = None
    """The highest number or face, or the most letters, choices or items."""
    count: int | None = None
    options: tuple[Option, ...] = ()
    fields: "tuple[Field, ...]" = ()
    """The parts of a group, or of each item of a list. A lone part with no name is the item."""
    extra: bool = False
    """Seldom needed, so folded away."""
    among: str = ""
    """A list in the same form whose names are suggested, beside the options."""
    ordered: bool = False
    """The order of the choices matters."""
    unless: str = ""
    """It is left out while this other field has a value."""

    def require_allowed(self, value: Any) -> None:
        offered = [each.value for each in self.options]
        chosen = {"choice": [value], "choices": value}.get(self.kind, ())
        if self.kind in ("number", "slider") and not self.least <= value <= self.most:
            raise Refusal(
                "not_offered", f"“{self.label}” must be from {self.least} to {self.most}."
            )
        if any(each not in offered for each in chosen):
            raise Refusal("not_offered", f"“{self.label}” takes {listed(map(str, offered), 'or')}.")


class Prompt(Data, omit_defaults=True):
    move: str
    label: str
    place: Place
    fields: tuple[Field, ...] = ()
    given: dict[str, Any] = {}
    """Fields that are already settled. Send them with the move."""
    about: str = ""
    """The heading that it stands under, with any others that share it."""
    quote: str = ""
    note: str = ""
    """What it costs or does, in a few words."""
    blocked: str = ""
    """Why it cannot be used now. It is shown all the same."""
    caution: str = ""
    """Something grave that it would do, so the page asks first."""
    thread: str = ""
    lead: str = ""
    """A field whose options are shown as the button, to save a tap."""
    foreseen: bool = False
    """Its move can say what would come of it, as the form is filled in."""
    setting: bool = False
    """Its fields show what is set now, so a change that is not sent is thrown away."""
    waiting: bool = False
    """Others wait on it."""
    default: bool = False
    """It is the usual answer, with each field at its `value`."""
    fallback: str = ""
    """The usual answer in a word or two, which everyone is shown. If none is given, the label."""

    def having(self, name: str, **changes: Any) -> "Prompt":
        """With one field changed, such as its `most`."""
        if name not in [each.name for each in self.fields]:
            raise TypeError(f"“{self.label}” has no field “{name}” that is annotated with about.")
        fields = (replace(each, **changes) if each.name == name else each for each in self.fields)
        return replace(self, fields=tuple(fields))

    def choosing(self, name: str, among: Iterable[str]) -> "Prompt":
        """With one field as a choice of these names. The first is the usual one."""
        offered = options(among)
        return self.having(
            name, kind="choice", options=offered, value=offered[0].value if offered else None
        )

    def require_kept_to(self, values: Mapping[str, Any]) -> None:
        if self.blocked:
            raise Refusal("not_now", self.blocked)
        if any(values.get(name) not in (None, value) for name, value in self.given.items()):
            raise Refusal("overtaken", "Play has moved on since then. Look again.")
        for field in self.fields:
            if (value := values.get(field.name)) is not None:
                field.require_allowed(value)


class Preview(Data, omit_defaults=True):
    """What would come of a move that is still being written."""

    lines: tuple[str, ...] = ()
    note: str | None = None
    """Takes the place of the prompt's note."""
    notes: dict[str, str] = {}
    """A remark beside each of these fields."""
    faults: dict[str, tuple[str, ...]] = {}
    """What is wrong with each of these fields."""
    most: dict[str, int] = {}
    """The highest that each of these fields can be, given the others."""
    refusal: str = ""
    cautions: tuple[str, ...] = ()
    """What it would give away, or something grave that it would bring about."""


def options(values: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(value, value) for value in values)


def line(name: str, label: str, required: bool = True, **more: Any) -> Field:
    return Field(name, label, "line", required, most=NAME_LETTERS, **more)


def text(name: str, label: str, required: bool = True, **more: Any) -> Field:
    return Field(name, label, "text", required, most=TEXT_LETTERS, **more)


def number(name: str, label: str, least: int, most: int, **more: Any) -> Field:
    return Field(name, label, "number", least=least, most=most, **more)


def slider(name: str, label: str, least: int, most: int, value: int) -> Field:
    return Field(name, label, "slider", True, max(least, min(value, most)), least=least, most=most)


def flag(name: str, label: str, **more: Any) -> Field:
    return Field(name, label, "flag", **more)


def choice(
    name: str, label: str, among: Iterable[Option], required: bool = True, **more: Any
) -> Field:
    return Field(name, label, "choice", required, options=tuple(among), **more)


def choices(name: str, label: str, among: Iterable[Option], **more: Any) -> Field:
    return Field(name, label, "choices", options=tuple(among), **more)


def group(name: str, label: str, *parts: Field, **more: Any) -> Field:
    return Field(name, label, "group", fields=parts, **more)


def items(name: str, label: str, *parts: Field, **more: Any) -> Field:
    return Field(name, label, "list", fields=parts, **more)
