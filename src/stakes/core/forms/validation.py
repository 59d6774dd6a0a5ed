"""Turns plain data from outside into a typed record, or lists every fault in a player's words.

msgspec describes the types. Its own validation stops at the first fault and speaks to
programmers, so it is used only for what we stored ourselves.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from msgspec import inspect

from stakes.core.data import NAME_LETTERS, Data
from stakes.core.refusal import Malformed
from stakes.core.text.names import fold, match, suggest, tidy
from stakes.core.text.words import listed, quoted

T = TypeVar("T")
Path = tuple[str | int, ...]

_LARGEST = 10**9
_MOST_ITEMS = 1_000
_MOST_FAULTS_SHOWN = 20
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})([.,]0{1,2})?(?:e\+?0?(\d))?")
_FLAGS = dict.fromkeys(("true", "yes", "y", "x", "✓", "✔", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Fault(Data):
    path: Path
    cause: str
    """The rest of a sentence that starts with the place: "must be a whole number"."""

    def __str__(self) -> str:
        steps = (f"item {step + 1}" if isinstance(step, int) else step for step in self.path)
        return f"{quoted(', '.join(steps)) if self.path else 'This'} {self.cause}"


class Unreadable(Malformed):
    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(summary(faults))
        self.faults = faults


def summary(faults: Sequence[object]) -> str:
    remainder = (
        [f"There are {len(faults) - _MOST_FAULTS_SHOWN:,} more."]
        if len(faults) > _MOST_FAULTS_SHOWN
        else []
    )
    return " ".join([*map(str, faults[:_MOST_FAULTS_SHOWN]), *remainder])


def read(kind: type[T], raw: object, *, loose: bool = False) -> T:
    """Read `raw` as a `kind`. With `loose`, "3" and "yes" will do for a number and a flag.

    >>> class Bid(Data):
    ...     amount: int
    >>> read(Bid, {"Amount": 3.0})
    Bid(amount=3)
    >>> try:
    ...     read(Bid, {"amont": 3})
    ... except Malformed as refusal:
    ...     print(refusal)
    “amont” is not known here. Did you mean “amount”? “amount” is missing.
    """
    reader = _Reader(loose)
    value = reader.value(describe(cast(Any, kind)), raw, ())
    if reader.faults:
        raise Unreadable(reader.faults)
    return cast(T, value)


@lru_cache(maxsize=4096)
def describe(kind: Any) -> inspect.Type:
    return inspect.type_info(kind)


def bare(kind: inspect.Type) -> inspect.Type:
    """A type without its title and description."""
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def key_name(key: object) -> str:
    """Return the field name for a key as people write it: "Min strength" is `min_strength`."""
    return fold(str(key)[:NAME_LETTERS]).replace(" ", "_").replace("-", "_")


def _in_words(raw: object) -> str:
    if isinstance(raw, bool) or raw is None:
        return {True: "true", False: "false", None: "nothing"}[raw]
    if isinstance(raw, list | tuple | Mapping):
        return "a set of fields" if isinstance(raw, Mapping) else "a list"
    return "so large a number" if isinstance(raw, int) and abs(raw) > 10**18 else quoted(raw)


class _Reader:
    def __init__(self, loose: bool) -> None:
        self.loose = loose
        self.faults: list[Fault] = []

    def fault(self, path: Path, cause: str) -> None:
        self.faults.append(Fault(path, cause))

    def wrong(self, path: Path, wanted: str, raw: object) -> None:
        self.fault(path, f"must be {wanted}, not {_in_words(raw)}.")

    def value(self, kind: inspect.Type, raw: object, path: Path) -> Any:
        if isinstance(kind, inspect.Metadata) and kind.extra:
            raw = self.expand_aliases(kind.extra.get("aliases", {}), raw, path)
        match kind := bare(kind):
            case inspect.StrType():
                return self.text(kind, raw, path)
            case inspect.IntType():
                return self.number(kind, raw, path)
            case inspect.BoolType():
                return self.flag(raw, path)
            case inspect.LiteralType():
                return self.choice(kind, raw, path)
            case inspect.VarTupleType():
                return self.items(kind, raw, path)
            case inspect.StructType():
                return self.record(kind, raw, path)
            case inspect.UnionType():
                return self.union(kind, raw, path)
            case inspect.DictType():
                return raw if isinstance(raw, dict) else self.wrong(path, "a set of fields", raw)
        raise TypeError(f"A move, sheet or house rule cannot hold {kind}")

    def expand_aliases(self, aliases: Mapping[str, str], raw: object, path: Path) -> object:
        """A value, or the keys of a record, with short names written in full."""
        if not isinstance(raw, Mapping):
            return aliases.get(key_name(raw), raw) if isinstance(raw, str) else raw
        full: dict[object, object] = {}
        for key, item in raw.items():
            if (name := aliases.get(key_name(key), key)) in full:
                self.fault((*path, name), "is given twice.")
            full[name] = item
        return full

    def text(self, kind: inspect.StrType, raw: object, path: Path) -> str | None:
        if self.loose and isinstance(raw, int | float) and not isinstance(raw, bool):
            raw = str(raw)
        if not isinstance(raw, str):
            self.wrong(path, "text", raw)
            return None
        most = kind.max_length or NAME_LETTERS
        if len(raw) > 4 * most:  # too long to be worth tidying
            text = raw
        elif most <= NAME_LETTERS:
            text = tidy(raw)
        else:
            text = _UNPRINTABLE.sub("", re.sub("\r\n?", "\n", raw)).strip()
        if len(text) > most:
            self.fault(path, f"can have at most {most:,} letters, and has {len(text):,}.")
        elif kind.min_length and not text:
            self.fault(path, "cannot be empty.")
        return text

    def number(self, kind: inspect.IntType, raw: object, path: Path) -> int | None:
        if isinstance(raw, float) and raw.is_integer():
            raw = int(raw)
        elif self.loose and isinstance(raw, str):
            whole = _WHOLE_NUMBER.fullmatch(fold(raw[:NAME_LETTERS]).replace("−", "-"))
            raw = int(whole[1]) * 10 ** int(whole[3] or 0) if whole else raw
        if not isinstance(raw, int) or isinstance(raw, bool):
            self.wrong(path, "a whole number", raw)
            return None
        least = -_LARGEST if kind.ge is None else kind.ge
        most = _LARGEST if kind.le is None else kind.le
        if raw < least:
            self.wrong(path, f"{least:,} or more", raw)
        elif raw > most:
            self.wrong(path, f"at most {most:,}", raw)
        return raw

    def flag(self, raw: object, path: Path) -> object:
        if self.loose and isinstance(raw, str):
            raw = _FLAGS.get(key_name(raw), raw)
        if not isinstance(raw, bool):
            self.wrong(path, "true or false", raw)
        return raw

    def choice(self, kind: inspect.LiteralType, raw: object, path: Path) -> object:
        values = {str(value): value for value in kind.values}
        if isinstance(raw, str | int) and (name := match(key_name(raw), values)):
            return values[name]
        self.wrong(path, listed(values, "or"), raw)
        return None

    def items(self, kind: inspect.VarTupleType, raw: object, path: Path) -> tuple[Any, ...]:
        most = kind.max_length or _MOST_ITEMS
        if not isinstance(raw, list | tuple):
            self.wrong(path, "a list", raw)
        elif len(raw) > most:
            self.fault(path, f"can list at most {most:,}, and lists {len(raw):,}.")
        else:
            return tuple(
                self.value(kind.item_type, element, (*path, index))
                for index, element in enumerate(raw)
            )
        return ()

    def union(self, kind: inspect.UnionType, raw: object, path: Path) -> Any:
        kinds = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
        if kind.includes_none:
            # Where text is allowed, "none" may be somebody's name.
            says_none = isinstance(raw, str) and key_name(raw) in ("", "none")
            if raw is None or (
                self.loose and says_none and not isinstance(bare(kinds[0]), inspect.StrType)
            ):
                return None
        shapes: dict[type, Any] = {inspect.VarTupleType: list | tuple, inspect.StructType: Mapping}
        fitting = (
            member for member in kinds if isinstance(raw, shapes.get(type(bare(member)), str | int))
        )
        return self.value(next(fitting, kinds[0]), raw, path)

    def record(self, kind: inspect.StructType, raw: object, path: Path) -> Any:
        if not isinstance(raw, Mapping):
            self.wrong(path, "a set of named fields", raw)
            return None
        fields = {field.encode_name: field for field in kind.fields}
        faults_before = len(self.faults)
        values = {}
        for name, item in self.known_keys(raw, fields, path).items():
            field = fields[name]
            field_type = bare(field.type)
            nullable = isinstance(field_type, inspect.UnionType) and field_type.includes_none
            if item is not None or nullable:
                values[field.name] = self.value(field.type, item, (*path, name))
        for name, field in fields.items():
            if field.required and field.name not in values:
                self.fault((*path, name), "is missing.")
            elif field.required and values[field.name] == "" and not _needs_text(field.type):
                self.fault((*path, name), "cannot be empty.")
        return kind.cls(**values) if len(self.faults) == faults_before else None

    def known_keys(
        self, raw: Mapping[Any, Any], names: Iterable[str], path: Path
    ) -> dict[str, Any]:
        known = list(names)
        values = {}
        for key, item in raw.items():
            name = key if key in known else key_name(key)
            if name in values:
                self.fault((*path, name), "is given twice.")
            elif name in known:
                values[name] = item
            else:
                # Suggestions are slow, and only the first few faults are told.
                hint = suggest(name, known) if len(self.faults) < 5 * _MOST_FAULTS_SHOWN else ""
                self.fault((*path, str(key)), f"is not known here.{hint}")
        return values


def _needs_text(kind: inspect.Type) -> bool:
    return isinstance(kind := bare(kind), inspect.StrType) and bool(kind.min_length)
