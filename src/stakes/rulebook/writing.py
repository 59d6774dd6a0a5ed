"""Writing a sheet under a rulebook: reading one that is sent, and the limits on a new one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from stakes.rulebook.reading.written.schema import Grant, Group, Number
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import (
    MOST_THINGS,
    Flag,
    Kind,
    Part,
    Rating,
    Resource,
    Things,
    Words,
)
from stakes.rulebook.running.thing_names import free_name
from stakes.rulebook.running.world import Holder, World
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import Name, Text, count, listed, match, quoted, suggest
from stakes.rules.cast import Fault, Unreadable, pieces, read

_RATED = re.compile(r"(.+?)[ :(]+((?:1?[dD])?[-+−]?[0-9]{1,4})\)?")
_PLAIN = {"name": Name, "notes": Text, "secret_notes": Text}
_WRAPPERS = ("ratings", "traits", "words", "secret_values")
_WORDS_LETTERS = 1_000
_FOLLOWS = "follows from the rest of the sheet. Change what it follows from."
_FILLED_IN_PLAY = "is filled by play. For a list that a sheet fills, move it to [traits]."


def written_parts(kind: Kind) -> list[Rating | Things | Words]:
    """Return the parts that a sheet itself has, rather than play."""
    parts = kind.parts.values()
    return [
        part
        for part in parts
        if isinstance(part, Rating | Words) or (isinstance(part, Things) and part.is_written)
    ]


def most_written(things: Things) -> int:
    """Return how many things can be written in a list, whatever else the sheet says."""
    most = things.scale.most or "10"
    return min(int(most), MOST_THINGS) if most.isdecimal() and not things.size else MOST_THINGS


def sheet_from(book: Book, fields: Mapping[str, Any]) -> Sheet:
    """Read a form, a row of a file or a ready-made's line. What is left out is at its least."""
    kind = _kind_named(book, fields)
    parts = {part.key: part for part in written_parts(kind)}
    written: dict[str, Any] = {key: _blank(part) for key, part in parts.items()}
    plain, faults = dict[str, Any](), list[Fault]()
    for key, raw in _flattened(kind, fields):
        try:
            if key in _PLAIN:
                plain[key] = read(_PLAIN[key], raw, loose=True)
            elif key in parts:
                written[key] = _value(parts[key], raw)
            elif isinstance(kind.parts.get(key), Resource | Flag):
                written[key] = read(Number, int(raw) if isinstance(raw, bool) else raw, loose=True)
            elif key in kind.parts:
                raise _wrong(_FILLED_IN_PLAY if key in kind.lists else _FOLLOWS)
            elif key != "kind":
                raise _wrong(
                    f"is not on the sheet.{suggest(key, [part.label for part in parts.values()])}"
                )
        except Unreadable as unreadable:
            faults += (Fault((key,), fault.cause) for fault in unreadable.faults)
    if faults or "name" not in plain:
        raise Unreadable(faults[:20] or [Fault(("name",), "is missing.")])
    for grant in [*_grants(parts, written)]:
        _give(kind, parts, written, grant)
    return assembled(kind, written, **plain)


def own_starts(kind: Kind, written: Mapping[str, Any]) -> dict[str, int]:
    """Return by key the resources and flags that a sheet starts otherwise than its kind does."""
    parts = (part for part in kind.parts.values() if isinstance(part, Resource | Flag))
    return {part.key: own for part in parts if isinstance(own := written.get(part.key), int)}


def assembled(kind: Kind, written: Mapping[str, Any], **plain: Any) -> Sheet:
    """Return the sheet that has these values, by key, each in its place."""
    places: dict[str, Any] = {wrapper: {} for wrapper in _WRAPPERS}
    for part in (*written_parts(kind), *map(kind.parts.__getitem__, own_starts(kind, written))):
        usual = {Things: "traits", Words: "words"}.get(type(part), "ratings")
        place = places[usual if part.seen_by == "everyone" else "secret_values"]
        place[part.label] = written[part.key]
    return Sheet(kind=kind.label, **places, **plain)


def require_starts_to_fit(book: Book, sheet: Sheet) -> None:
    holder = alone(book, sheet, book.usual_rules)
    for key, start in own_starts(holder.kind, holder.written).items():
        part = holder.parts[key]
        least, most = part.limits(holder.frame) if isinstance(part, Resource) else (0, 1)
        if not least <= start <= most:
            raise Unreadable([Fault((key,), f"must be from {least} to {most:,}, not {start}.")])


def settled(book: Book, sheet: Sheet) -> Sheet:
    return sheet_from(
        book,
        {name: getattr(sheet, name) for name in sheet.__struct_fields__ if name != "kind"}
        | ({"kind": sheet.kind} if sheet.kind else {}),
    )


def alone(book: Book, sheet: Sheet, rules: dict[str, int]) -> Holder:
    """Return a character with this sheet, at a table of their own."""
    return World(book, rules).add(1, sheet, {}, npc=False)


def creation_problems(
    book: Book, sheet: Sheet, rules: dict[str, int], is_rolled: bool = False
) -> Iterator[str]:
    holder = alone(book, sheet, rules)
    kind, written = holder.kind, sheet.by_label
    if kind is not book.main:
        yield f"Only the GM can make a {kind.label}."
    for part in written_parts(kind):
        if (
            isinstance(part, Words)
            and not (part.takes_own or part.is_rolled)
            and not written.get(part.label)
            and part.seen_by == "everyone"
        ):
            yield f"Pick {sheet.name}’s {part.label}."
        if isinstance(part, Things):
            held = written.get(part.label, {})
            if part.is_overfull(holder):
                room, load = part.room(holder), part.load(holder)
                yield f"{part.label} has room for {room}, and {sheet.name} has {load}."
            yield from _over_the_limits(holder, part.label, part.scale, held)
    for key, start in own_starts(kind, holder.written).items():
        if all(kind.slots_of(ready).get(key) != start for ready in book.characters):
            yield f"{kind.parts[key].label} is set by play. Leave it out."
    for label, budget in book.points_left.items():
        if (left := budget(holder.frame)) < 0:
            yield f"{label}: {sheet.name} has {-left} too many."
    yield from (reason for holds, reason in book.of_a_new_sheet if not holds(holder.frame))
    for label, scale in kind.groups.items():
        ratings = {name: written.get(name, scale.usual) for name in scale.names}
        if scale.start and any(rating != scale.usual for rating in ratings.values()):
            if not is_rolled and sheet not in book.characters:
                yield f"{label} are rolled as {sheet.name} comes in. Leave them at {scale.usual}."
        else:
            yield from _over_the_limits(holder, label, scale, ratings)


def points_left(holder: Holder) -> Iterator[tuple[str, int]]:
    """Yield what a new character has yet to spend of each budget."""
    written, frame = holder.sheet.by_label, holder.frame
    yield from ((label, left(frame)) for label, left in holder.world.book.points_left.items())
    for label, budget in holder.kind.budgets.items():
        things = holder.kind.lists.get(key_of(label))
        scale = things.scale if things else holder.kind.groups[label]
        ratings = written[label] if things else {name: written[name] for name in scale.names}
        yield label, budget(frame) - spent(scale, ratings)


def spent(scale: Group, ratings: Mapping[str, int]) -> int:
    """Return the points that some ratings take. A trait costs one for being there at all."""
    steps = scale.steps
    return sum(steps.index(scale.fitted(rating)) + (not scale.names) for rating in ratings.values())


def spread_in_words(scale: Group) -> str:
    return listed(map(scale.spelt, scale.spread))


def _over_the_limits(
    holder: Holder, label: str, scale: Group, ratings: Mapping[str, int]
) -> Iterator[str]:
    most = scale.start_max
    if over := [name for name, rating in ratings.items() if most is not None and rating > most]:
        yield f"{listed(over)} can start at {scale.spelt(most or 0)} at most."
    if budget := holder.kind.budgets.get(label):
        points, taken = budget(holder.frame), spent(scale, ratings)
        if taken > points:
            yield f"{label} can take {count(points, 'point')}, and {holder.name} spends {taken}."
    allowed = [*sorted(scale.spread, reverse=True), *[scale.usual] * len(ratings)]
    ranked = zip(sorted(ratings.values(), reverse=True), allowed, strict=False)
    if scale.spread and any(has > may for has, may in ranked):
        yield f"{label} can be {spread_in_words(scale)} at most. Lower some."


def _kind_named(book: Book, fields: Mapping[str, Any]) -> Kind:
    named = next((raw for key, raw in [*fields.items()][:200] if key_of(key[:200]) == "kind"), "")
    if not named or "kind" in book.main.parts:
        return book.main
    if (kind := book.kinds.get(key_of(str(named)[:200]))) is None:
        raise Unreadable(
            [Fault(("kind",), f"is no kind of sheet.{suggest(str(named), book.kinds)}")]
        )
    return kind


def _flattened(kind: Kind, fields: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
    groups = (*_WRAPPERS, *map(key_of, kind.groups))
    for name, raw in [*fields.items()][:200]:
        key = key_of(name[:200])
        # A list may have a wrapper's name, as Traits does.
        holds_parts = isinstance(raw, Mapping) and (
            key not in kind.lists or (not depth and {*map(key_of, raw)} <= kind.parts.keys())
        )
        if key in groups and holds_parts and depth < 2:
            yield from _flattened(kind, raw, depth + 1)
        elif raw is not None:
            yield key, raw


def _blank(part: Part) -> Any:
    return part.scale.usual if isinstance(part, Rating) else {} if isinstance(part, Things) else ""


def _value(part: Rating | Things | Words, raw: Any) -> Any:
    if isinstance(part, Rating):
        return _rating(part.scale, raw)
    if isinstance(part, Things):
        return _things(part, raw)
    words = read(Text, raw, loose=True)
    if len(words) > _WORDS_LETTERS:
        raise _wrong(f"can have at most {_WORDS_LETTERS:,} letters.")
    return _among(words, part.options, part.takes_own) if words else ""


def _among(name: str, options: Mapping[str, Grant], takes_own: bool) -> str:
    if not (named := match(name, options)) and options and not takes_own:
        raise _wrong(f"has no option {quoted(name)}.{suggest(name, options)}")
    return named or name


def _grants(parts: Mapping[str, Part], written: Mapping[str, Any]) -> Iterator[Grant]:
    for key, part in parts.items():
        if isinstance(part, Words | Things):
            chosen = written[key] if isinstance(part, Things) else [written[key]]
            yield from (part.options[label] for label in chosen if label in part.options)


def _give(kind: Kind, parts: Mapping[str, Any], written: dict[str, Any], grant: Grant) -> None:
    """Raise a sheet to at least what an option gives."""
    for key, raw in _flattened(kind, grant.gives):
        if key not in parts:
            raise Unreadable([Fault((key,), f"is not on the sheet.{suggest(key, parts)}")])
        given, had = _value(parts[key], raw), written[key]
        if isinstance(given, dict):
            written[key] = had | {
                match(name, had) or name: max(rating, had.get(match(name, had), rating))
                for name, rating in given.items()
            }
        else:
            written[key] = max(had, given) if isinstance(given, int) else had or given


def _rating(scale: Group, raw: Any) -> int:
    bare = re.sub("^1?[dD]", "", raw) if isinstance(raw, str) else raw
    rating: int = read(Number, bare, loose=True)
    if rating not in scale.steps:
        low, high = map(scale.spelt, (scale.steps[0], scale.steps[-1]))
        raise _wrong(f"must be from {low} to {high}, not {quoted(raw)}.")
    return rating


def _things(part: Things, raw: Any) -> dict[str, int]:
    scale = part.scale
    if isinstance(raw, Mapping):
        raw = [{"name": name, "rating": rating} for name, rating in raw.items()]
    items = pieces(raw) if isinstance(raw, str) else raw
    if not isinstance(items, list | tuple) or len(items) > most_written(part):
        raise _wrong(f"must be a list of at most {most_written(part)}.")
    things: dict[str, int] = {}
    for item in items:
        name, rating = item, None
        if isinstance(item, Mapping):
            name, rating = item.get("name"), item.get("rating")
        elif scale.max is not None and (written := _RATED.fullmatch(str(item)[:300])):
            name, rating = written.groups()
        if scale.max is not None and isinstance(item, str) and re.search(r"\d\)? *,", item):
            raise _wrong(f"has a comma in {quoted(item)}. Put a semicolon between two of them.")
        name = read(Name, name, loose=True)
        name = name if part.option_for(name) else _among(name, part.options, scale.own)
        name = free_name(name, things) if part.keeps_copies else name
        usual = option.numbers.get("rating") if (option := part.option_for(name)) else None
        things[name] = scale.rating_for(
            usual if rating is None or scale.max is None else _rating(scale, rating)
        )
    return things


def _wrong(cause: str) -> Unreadable:
    return Unreadable([Fault((), cause)])
