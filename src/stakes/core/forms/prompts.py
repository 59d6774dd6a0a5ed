"""Prompts: the moves that a seat has now, with their fields and bounds.

The browser builds every form from these, so it repeats no rule.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

from msgspec.structs import astuple

from stakes.core.data import NAME_LETTERS, Data, replace
from stakes.core.refusal import Refusal
from stakes.core.text.names import match
from stakes.core.text.words import listed

Place = Literal["now", "start", "play", "thread", "menu", "card", "aside"]
"""Where a prompt is shown: open at the foot of the page; there too, but as a large button that
opens its form; as a main button, which those with one `about` share; on its thread's card in the
story; in the menu; only where a card's shortcut opens it; or on a post or in the notebook."""


MenuSection = Literal["corrections", "game", "running", "safety", "you", "cast", "seats", "table"]
"""The first four are in the menu itself, "cast" is with the cast, and the rest are settings."""
HEADINGS: dict[MenuSection, str] = {
    "corrections": "Put things right",
    "game": "",
    "running": "Run the game",
    "safety": "Safety",
    "you": "You",
    "cast": "Characters",
    "seats": "Seats",
    "table": "The table",
}


_OPTION_VALUE = attrgetter("value")


class Option(Data, omit_defaults=True):
    value: str | int
    label: str
    note: str = ""
    when: dict[str, tuple[Any, ...]] = {}
    """The values that other fields must have for the option to be offered."""
    extra: bool = False
    """Whether the option is seldom wanted, and so folded away."""
    sets: dict[str, Any] = {}
    """The values that choosing the option gives other fields, which can then be changed."""
    preset: dict[str, tuple[Any, ...]] | None = None
    """The values of other fields with which a form starts with the option chosen."""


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
    """Whether the field is seldom needed, and so folded away."""
    among: str = ""
    """A list in the same form whose names are suggested, beside the options."""
    ordered: bool = False
    """Whether the order of the choices matters."""
    unless: str = ""
    """Another field's name. This field is left out while that one has a value."""
    otherwise: tuple[str, ...] = ()
    """What a page writes where nothing is typed: the first of these whose every `{field}` has a
    value."""
    bundles: dict[str, tuple[str, ...]] = {}
    """The options that a button chooses at once, by its label."""
    step: str = ""
    """The title of the step that it belongs to, in a form that shows one step at a time."""
    keeps_stale_choice: bool = False
    """Whether a choice that is no longer on offer stays chosen, so that the move is refused."""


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
    """Whether the move can say what would come of it, as the form is filled in."""
    setting: bool = False
    """Whether the fields show what is set now, so that an unsent change is thrown away."""
    waiting: bool = False
    """Whether others wait on the prompt."""
    default: bool = False
    """Whether the prompt is the usual answer, with each field at its `value`."""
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
        """Return the prompt with more fields settled."""
        return replace(self, given=self.given | values)

    def opening(self, form: Callable[[], Iterable[Field]] | None) -> "Prompt":
        """Return the prompt as a button, all of whose fields `form` gives once it is opened."""
        return replace(Unopened(*astuple(self)[:_PARTS]), cut=True, form=form)

    def opened(self) -> "Prompt":
        return self

    def having(self, name: str, **changes: Any) -> "Prompt":
        """Return the prompt with one field changed, such as its `most`."""
        if name not in [field.name for field in self.fields]:
            raise TypeError(f"“{self.label}” has no field “{name}” that is annotated with about.")
        fields = (
            replace(field, **changes) if field.name == name else field for field in self.fields
        )
        return replace(self, fields=tuple(fields))

    def choosing(self, name: str, among: Iterable[str]) -> "Prompt":
        """Return the prompt with one field as a choice of these names, preset to the first."""
        offered = tuple(Option(option, option) for option in among)
        return self.having(
            name, kind="choice", options=offered, value=offered[0].value if offered else None
        )

    def is_about(self, values: Mapping[str, Any]) -> bool:
        """Whether the values agree with all that is given. Any can be left out."""
        for name, given in self.given.items():
            sent = values.get(name)
            are_names = isinstance(sent, str) and isinstance(given, str)
            if not (match(str(sent), [given]) if are_names else sent in (None, given)):
                return False
        return True

    def admits(self, values: Mapping[str, Any]) -> bool:
        return not self.blocked and self.is_about(values) and not self._invalid_field(values)

    def refusal(self, values: Mapping[str, Any]) -> Refusal | None:
        """Why this prompt does not admit these values, or None if it does."""
        if self.admits(values):
            return None
        if self.blocked:
            return Refusal("not_now", self.blocked)
        if not self.is_about(values) or not (field := self._invalid_field(values)):
            return Refusal("overtaken", "Play has moved on since then. Look again.")
        wanted = f"must be from {field.least} to {field.most}"
        if field.kind in ("choice", "choices"):
            wanted = f"takes {listed((str(option.value) for option in field.options), 'or')}"
        return Refusal("not_offered", f"“{field.label}” {wanted}.")

    def _invalid_field(self, values: Mapping[str, Any]) -> Field | None:
        for field in self.fields:
            if (value := values.get(field.name)) is None:
                continue
            if field.kind in ("number", "slider") and not field.least <= value <= field.most:
                return field
            for chosen in {"choice": [value], "choices": value}.get(field.kind, ()):
                if chosen not in map(_OPTION_VALUE, field.options):
                    return field
        return None


class Unopened(Prompt, omit_defaults=True):
    """A prompt with only the fields that its button needs.

    Those are its lead, a choice that may be empty, and any that a card's shortcut must fit.
    """

    cut: bool = False
    form: Callable[[], Iterable[Field]] | None = None

    def opened(self) -> Prompt:
        assert self.form
        return replace(Prompt(*astuple(self)[:_PARTS]), fields=tuple(self.form()))


_PARTS = len(Prompt.__struct_fields__)


class Preview(Data, omit_defaults=True):
    """What would come of a move that is still being written."""

    lines: tuple[str, ...] = ()
    note: str | None = None
    """A note to take the place of the prompt's."""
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
    """Things to start each of these lists or groups from. Each `sets` all of its parts."""
    warnings: tuple[str, ...] = ()
    """Which of its lines, and of the lines of its notes, are to stand out."""
    drafts: dict[str, str] = {}
    """Words that each of these texts starts with. They are sent only if they are changed."""


@lru_cache(maxsize=4096)
def _plain_option(name: str) -> Option:
    return Option(name, name)


def choice(
    name: str, label: str, among: Iterable[Option | str], required: bool = True, **more: Any
) -> Field:
    """A field that takes one of these. `more` sets its other parts."""
    options = tuple(
        [_plain_option(option) if isinstance(option, str) else option for option in among]
    )
    return Field(name, label, more.pop("kind", "choice"), required, options=options, **more)


def choices(name: str, label: str, among: Iterable[Option | str], **more: Any) -> Field:
    """A field that takes any number of these."""
    return choice(name, label, among, required=False, kind="choices", **more)


def line(name: str, label: str, required: bool = True, **parts: Any) -> Field:
    return Field(name, label, "line", required, most=NAME_LETTERS, **parts)
