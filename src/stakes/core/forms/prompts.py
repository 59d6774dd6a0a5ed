"""Prompts: the moves that a seat has now, with their fields and bounds.

The browser builds every form from these, so it repeats no rule.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from stakes.core.data import NAME_LETTERS, Data, replace
from stakes.core.refusal import Refusal
from stakes.core.text.names import match
from stakes.core.text.words import listed

Place = Literal["now", "start", "play", "thread", "menu", "card", "aside"]
"""Where a prompt is shown: open at the foot of the page; there too, but as a large button that
opens its form; as a main button, which those with one `about` share; on its thread's card in the
story; in the menu; only where a card's shortcut opens it; or on a post or in the notebook."""


MenuSection = Literal["corrections", "game", "running", "safety", "you", "cast", "seats"]
HEADINGS: dict[MenuSection, str] = {
    "corrections": "Put things right",
    "game": "",
    "running": "Run the game",
    "safety": "Safety",
    "you": "You",
    "cast": "Characters",
    "seats": "Seats",
}


_VALUE = attrgetter("value")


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
    preset: dict[str, tuple[Any, ...]] | None = None
    """A form starts with it chosen while each of these fields has one of the values given."""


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
        "picture",
        "file",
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
    otherwise: tuple[str, ...] = ()
    """What a page writes where nothing is typed: the first of these whose every `{field}` has a
    value."""
    bundles: dict[str, tuple[str, ...]] = {}
    """By a button's label, several options that it chooses at once."""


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
    previewed: bool = False
    """Its move can say what would come of it, as the form is filled in."""
    setting: bool = False
    """Its fields show what is set now, so a change that is not sent is thrown away."""
    waiting: bool = False
    """Others wait on it."""
    default: bool = False
    """It is the usual answer, with each field at its `value`."""
    fallback: str = ""
    """The usual answer in a word or two, which everyone is shown. If none is given, the label."""
    section: MenuSection = "game"
    """Where in the menu its heading goes."""

    @property
    def can_be_filled(self) -> bool:
        for field in self.fields:
            if field.kind == "choice" and field.required and not field.options:
                return False
        return True

    def giving(self, **values: Any) -> "Prompt":
        """With more fields settled."""
        return replace(self, given=self.given | values)

    def having(self, name: str, **changes: Any) -> "Prompt":
        """With one field changed, such as its `most`."""
        if name not in [each.name for each in self.fields]:
            raise TypeError(f"“{self.label}” has no field “{name}” that is annotated with about.")
        fields = (replace(each, **changes) if each.name == name else each for each in self.fields)
        return replace(self, fields=tuple(fields))

    def choosing(self, name: str, among: Iterable[str]) -> "Prompt":
        """With one field as a choice of these names. The first is the usual one."""
        offered = tuple(Option(each, each) for each in among)
        return self.having(
            name, kind="choice", options=offered, value=offered[0].value if offered else None
        )

    def is_about(self, values: Mapping[str, Any]) -> bool:
        """Whether the values agree with all that is given. Any can be left out."""
        for name, given in self.given.items():
            sent = values.get(name)
            names = isinstance(sent, str) and isinstance(given, str)
            if not (match(str(sent), [given]) if names else sent in (None, given)):
                return False
        return True

    def admits(self, values: Mapping[str, Any]) -> bool:
        return not self.blocked and self.is_about(values) and not self._misfit(values)

    def refusal(self, values: Mapping[str, Any]) -> Refusal | None:
        """Why this prompt does not admit these values, or None if it does."""
        if self.admits(values):
            return None
        if self.blocked:
            return Refusal("not_now", self.blocked)
        if not self.is_about(values) or not (field := self._misfit(values)):
            return Refusal("overtaken", "Play has moved on since then. Look again.")
        wanted = f"must be from {field.least} to {field.most}"
        if field.kind in ("choice", "choices"):
            wanted = f"takes {listed((str(each.value) for each in field.options), 'or')}"
        return Refusal("not_offered", f"“{field.label}” {wanted}.")

    def _misfit(self, values: Mapping[str, Any]) -> Field | None:
        for field in self.fields:
            if (value := values.get(field.name)) is None:
                continue
            if field.kind in ("number", "slider") and not field.least <= value <= field.most:
                return field
            for chosen in {"choice": [value], "choices": value}.get(field.kind, ()):
                if chosen not in map(_VALUE, field.options):
                    return field
        return None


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
    options: dict[str, tuple[Option, ...]] = {}
    """For each of these lists or groups, things to start from. Each `sets` all of its parts."""
    warnings: tuple[str, ...] = ()
    """Which of its lines, and of the lines of its notes, are to stand out."""


@lru_cache(maxsize=4096)
def _plain(name: str) -> Option:
    return Option(name, name)


def choice(
    name: str, label: str, among: Iterable[Option | str], required: bool = True, **more: Any
) -> Field:
    """A field that takes one of these. `more` sets its other parts."""
    options = tuple([_plain(each) if isinstance(each, str) else each for each in among])
    return Field(name, label, more.pop("kind", "choice"), required, options=options, **more)


def choices(name: str, label: str, among: Iterable[Option | str], **more: Any) -> Field:
    """A field that takes any number of these."""
    return choice(name, label, among, required=False, kind="choices", **more)


def line(name: str, label: str, required: bool = True, **more: Any) -> Field:
    return Field(name, label, "line", required, most=NAME_LETTERS, **more)
